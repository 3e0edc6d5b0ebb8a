package dataset

import (
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-pavlov/pavlov/internal/spelling"
)

type cell struct {
	text   string // trimmed
	row    location
	column *column
	odd    oddity
}

func (r row) cell(in *column) cell {
	c := cell{text: in.always, row: r.location, column: in, odd: r.odd[in.place]}
	if in.place >= 0 && in.place < len(r.cells) {
		c.text = trim(r.cells[in.place])
	}
	return c
}

// keep returns a copy that does not hold its whole line in memory.
func (c cell) keep() *cell {
	c.text = strings.Clone(c.text)
	return &c
}

func (c cell) errorf(format string, args ...any) error {
	return fmt.Errorf("%v, column %q: %s", c.row, c.column.name, fmt.Sprintf(format, args...))
}

// missing knows how people, R, SPSS, Excel, Python and JavaScript write that there is no value.
func (c cell) missing() bool {
	switch strings.ToLower(c.text) {
	case "", "na", "n/a", "#n/a", "<na>", "nan", "null", "#null!", "none", "undefined", "missing", ".", "-", "--", "–", "—", "?", "[]":
		return c.odd != unsaved
	}
	return false
}

const notUTF8 = "the text is not UTF-8: give its encoding, which for Excel's plain CSV in western Europe and America is " +
	"--encoding windows-1252, or save the file as CSV UTF-8"

// checkText refuses text that is not what its writer saw.
func (c cell) checkText() error {
	switch {
	case c.odd == unsaved:
		return c.errorf("cell %s is a formula with no saved value: open the workbook in Excel or LibreOffice, and save it", c.name())
	case strings.ContainsRune(c.text, unicode.ReplacementChar):
		return c.errorf(notUTF8)
	}
	return nil
}

// checkValue is checkText for a cell that must not be a date either.
func (c cell) checkValue() error {
	if c.odd == date {
		return c.errorf("cell %s is a date or a time, which Excel makes of entries such as 1.5 and 3/4: type its value again", c.name())
	}
	return c.checkText()
}

func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r)
	})
}

// plain is [spelling.Plain], without its cost for the great majority of cells.
func plain(text string) string {
	if utf8.RuneCountInString(text) == len(text) {
		return text
	}
	return spelling.Plain(text)
}

// exactDigits is how many digits of a whole number a float64 is sure to keep, and a spreadsheet does keep.
const exactDigits = 15

// A value is what an option says to look for in a column.
type value struct {
	text     string
	number   float64
	isNumber bool
}

func newValue(text string) value {
	v := value{text: plain(trim(text))}
	v.number, v.isNumber = parse(v.text)
	if math.Abs(v.number) >= math.Pow10(exactDigits) { // it is a code, and its neighbours would round to it
		v.isNumber = false
	}
	return v
}

// matches compares as numbers if it can, so that 0, 0.0 and FALSE are the same.
func (v value) matches(c cell) bool {
	if v.text == "" {
		return c.missing()
	}
	if !v.isNumber {
		return strings.EqualFold(plain(c.text), v.text)
	}
	x, ok := parse(c.text)
	return ok && x == v.number
}

// checkAgainst refuses a cell that might match if it had been read as it was meant.
func (v value) checkAgainst(c cell) error {
	if c.odd == unsaved || utf8.RuneCountInString(v.text) < len(v.text) {
		return c.checkText()
	}
	return nil
}
