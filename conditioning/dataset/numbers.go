package dataset

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var truth = map[string]float64{"true": 1, "yes": 1, "false": 0, "no": 0}

// parse reads a number with either decimal mark.
func parse(text string) (x float64, ok bool) {
	x, err := strconv.ParseFloat(strings.Replace(plain(text), ",", ".", 1), 64)
	if err != nil {
		x, ok = truth[strings.ToLower(text)]
		return x, ok
	}
	return x, !math.IsNaN(x) && !math.IsInf(x, 0)
}

func isNumber(text string) bool {
	_, ok := parse(text)
	return ok
}

// A mark is the point or the comma, with what a file has shown of its use.
type mark struct {
	name, sign string
	thousands  *regexp.Regexp // a number in which it could separate thousands
	decimal    *cell          // the first number in which it could not, such as 0.5
	doubtful   *cell          // the first before that in which it could, such as 1.400
}

var (
	pointThousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$`)
	commaThousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$`)
)

// numbers reads a file's numbers, and keeps track of its decimal mark.
type numbers struct {
	usual, other mark // the usual one is the likelier to mark decimals
	given        bool // or is known to
}

func newNumbers(decimal string, separator rune) numbers {
	point := mark{name: "point", sign: ".", thousands: pointThousands}
	comma := mark{name: "comma", sign: ",", thousands: commaThousands}
	if decimal == comma.name || decimal == "" && separator == ';' {
		return numbers{usual: comma, other: point, given: decimal != ""}
	}
	return numbers{usual: point, other: comma, given: decimal != ""}
}

func (n *numbers) read(c cell) (float64, error) {
	if err := c.checkValue(); err != nil {
		return 0, err
	}
	text := plain(c.text)
	if n.given && strings.Contains(text, n.other.sign) && n.other.thousands.MatchString(text) {
		text = strings.ReplaceAll(text, n.other.sign, "")
	}
	x, ok := parse(text)
	switch {
	case !ok:
		return 0, n.refuse(c)
	case strings.Contains(text, n.usual.sign):
		n.usual.note(c)
	case strings.Contains(text, n.other.sign) && n.given:
		return 0, c.errorf("%q has a %s, but --decimal is %s", c.text, n.other.name, n.usual.name)
	case strings.Contains(text, n.other.sign):
		n.other.note(c)
	case math.Abs(x) >= 100:
		c.column.large = true
	}
	return x, nil
}

func (n *numbers) refuse(c cell) error {
	switch {
	case c.missing():
		return notATrial{c.errorf("%q is a missing value, and only a response may be missing", c.text)}
	case n.other.thousands.MatchString(c.text):
		return c.errorf("if the %s in %q separates thousands, give --decimal %s", n.other.name, c.text, n.usual.name)
	case n.usual.thousands.MatchString(c.text):
		return c.errorf("if the %s in %q separates thousands, give --decimal %s", n.usual.name, c.text, n.other.name)
	}
	return notATrial{c.errorf("%.40q is not a plain number", c.text)}
}

func (m *mark) note(c cell) {
	switch {
	case m.decimal != nil:
	case !m.thousands.MatchString(plain(c.text)):
		m.decimal = c.keep()
	case m.doubtful == nil:
		m.doubtful = c.keep()
	}
}

// settle reports numbers whose meaning the whole file leaves in doubt. The
// usual mark is doubted only if 1.400 stands in a column with the like of 950.
func (n *numbers) settle() error {
	usual := cmp.Or(n.usual.decimal, n.usual.doubtful)
	other := cmp.Or(n.other.decimal, n.other.doubtful)
	switch {
	case n.given:
		return nil
	case other != nil && n.other.decimal == nil:
		return n.other.doubt(n.usual)
	case usual != nil && n.usual.decimal == nil && (other != nil || usual.column.large):
		return n.usual.doubt(n.other)
	case usual != nil && other != nil:
		return usual.errorf("%q has a %s, but %q in %v has a decimal %s: use one mark", usual.text, n.usual.name, other.text, other.row, n.other.name)
	}
	return nil
}

func (m *mark) doubt(other mark) error {
	return m.doubtful.errorf("the %s in %q could mark decimals or thousands: give --decimal %s if it marks decimals, and --decimal %s if the number is %s",
		m.name, m.doubtful.text, m.name, other.name, strings.ReplaceAll(m.doubtful.text, m.sign, ""))
}
