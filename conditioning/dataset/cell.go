package dataset

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

type cell struct {
	text   string
	row    int
	column string
}

func (c cell) errorf(cause string) error {
	return fmt.Errorf("row %d, column %q: %s", c.row, c.column, cause)
}

func (c cell) missing() bool {
	switch strings.ToLower(c.text) {
	case "", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "missing", ".", "-", "–", "—", "?":
		return true
	}
	return false
}

func (c cell) checkText() error {
	if strings.ContainsRune(c.text, unicode.ReplacementChar) {
		return c.errorf("the text is not UTF-8; save the file as CSV UTF-8")
	}
	return nil
}

// numbers reads a file's numbers, and keeps track of its decimal mark.
type numbers struct {
	semicolons bool  // which go with decimal commas
	comma      *cell // a number that shows the mark to be a comma
	point      *cell // one that has a point
	doubtful   *cell // one such as 1,234
}

var (
	thousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)
	truth     = map[string]float64{"true": 1, "yes": 1, "false": 0, "no": 0}
)

// narrow is width.Narrow for strings.Map, which spares an allocation for each cell.
func narrow(r rune) rune { return cmp.Or(width.LookupRune(r).Narrow(), r) }

func parse(text string) (x float64, ok bool) {
	text = strings.Replace(strings.Replace(strings.Map(narrow, text), "−", "-", 1), ",", ".", 1)
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		x, ok = truth[strings.ToLower(text)]
		return x, ok
	}
	return x, !math.IsNaN(x) && !math.IsInf(x, 0)
}

func (n *numbers) read(c cell) (float64, error) {
	x, ok := parse(c.text)
	note := func(first **cell) {
		if *first == nil {
			*first = &cell{strings.Clone(c.text), c.row, c.column}
		}
	}
	switch {
	case c.missing():
		return 0, c.errorf(fmt.Sprintf("%q is a missing value, and only a response may be missing", c.text))
	case !ok:
		return 0, c.errorf(fmt.Sprintf("%.40q is not a plain number", c.text))
	case strings.Contains(c.text, "."):
		note(&n.point)
	case !strings.Contains(c.text, ","):
	case !n.semicolons && thousands.MatchString(c.text):
		note(&n.doubtful)
	default:
		note(&n.comma)
	}
	return x, nil
}

// settle reports numbers whose meaning the whole file leaves in doubt.
func (n *numbers) settle() error {
	switch {
	case n.comma != nil && n.point != nil:
		return n.point.errorf(fmt.Sprintf("%q has a point, but %q in row %d has a decimal comma: use one mark, and no thousands separators",
			n.point.text, n.comma.text, n.comma.row))
	case n.doubtful != nil && n.comma == nil:
		return n.doubtful.errorf(fmt.Sprintf("the comma in %q could mark decimals or thousands: write it with a point, or with no comma", n.doubtful.text))
	}
	return nil
}

// sameValue compares as numbers if it can, so that 0, 0.0 and FALSE match.
func sameValue(a, b string) bool {
	x, aIsNumber := parse(a)
	y, bIsNumber := parse(trim(b))
	return aIsNumber && bIsNumber && x == y || strings.EqualFold(a, trim(b))
}
