package dataset

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// labels reads a column that names subjects or groups, and notices one name spelt
// in two ways. A label is text even if it is all digits: 1.1 and 1.10 are two people.
type labels struct {
	column  *column
	kind    string            // subject or group
	how     string            // [Columns.SubjectNames]
	meant   map[string]string // by spelling
	first   map[string]*cell  // by looseID
	keys    map[string]string // the looseID of each spelling that a filter has met
	joined  int
	example string
}

func newLabels(c *column, kind, how string) *labels {
	return &labels{column: c, kind: kind, how: how, meant: map[string]string{}, first: map[string]*cell{}, keys: map[string]string{}}
}

var summaryWords = []string{"total", "totals", "grand total", "sum", "mean", "average"}

func (l *labels) read(r row) (string, error) {
	c := r.cell(l.column)
	if err := c.checkText(); err != nil {
		return "", err
	}
	if label, known := l.meant[c.text]; known {
		return label, nil
	}
	switch {
	case c.text == "":
		return "", notATrial{c.errorf("the %s is blank; every row needs one", l.kind)}
	case c.missing() && (l.kind == "subject" || !strings.EqualFold(c.text, "none")): // a control group may be called none
		return "", notATrial{c.errorf("the %s is %q, which is a missing value; every row needs one", l.kind, c.text)}
	case l.kind == "subject" && slices.Contains(summaryWords, strings.ToLower(c.text)):
		return "", c.errorf("%q looks like a summary, not a subject: leave it out with --where %s", c.text, quoted(l.column.name+"!="+c.text))
	case l.kind == "subject" && l.how != "exact" && scientific.MatchString(c.text):
		return "", roundedID(c)
	}
	return l.identify(c)
}

// identify returns the label that a cell's spelling stands for.
func (l *labels) identify(c cell) (string, error) {
	if label, known := l.meant[c.text]; known {
		return label, nil
	}
	kept, key := c.keep(), looseID(c.text)
	label := kept.text
	switch twin := l.first[key]; {
	case twin == nil || l.how == "exact":
		l.first[key] = kept
	case l.how == "loose":
		label = twin.text
		l.joined++
		l.example = fmt.Sprintf("%q as %q", c.text, twin.text)
	default:
		return "", c.errorf("%q here and %q in %v could be one %s or two: give --subject-names loose if they are one, and --subject-names exact if they are two",
			c.text, twin.text, twin.row, l.kind)
	}
	l.meant[kept.text] = label
	return label, nil
}

// is reports whether a cell holds the label that someone typed. They may spell it
// in another way, but that must not take in two of the file's spellings unnoticed.
func (l *labels) is(c cell, typed string) (bool, error) {
	if l.how == "exact" {
		return plain(c.text) == typed, nil
	}
	if l.key(c.text) != l.key(typed) {
		return false, nil
	}
	_, err := l.identify(c)
	return true, err
}

// key is [looseID], which is too slow to work out for every row.
func (l *labels) key(text string) string {
	key, known := l.keys[text]
	if !known {
		text = strings.Clone(text)
		key = looseID(text)
		l.keys[text] = key
	}
	return key
}

var (
	idPart     = regexp.MustCompile(`\pL+|\d+|[^\pL\d\s_.-]|-$`)
	zeroPlaces = regexp.MustCompile(`^(\d+)[.,]0+$`)
)

// looseID is the same for IDs that differ only as typing, Excel and pandas make
// them differ: in case, leading zeros, a dash or space before the number, or a final .0.
func looseID(id string) string {
	parts := idPart.FindAllString(zeroPlaces.ReplaceAllString(strings.ToLower(plain(id)), "$1"), -1)
	for i, part := range parts {
		parts[i] = strings.TrimLeft(part, "0")
	}
	return strings.Join(parts, " ")
}

// A spreadsheet takes a long ID for a number. It then saves it as 2.02403E+13
// or, if told to show every digit, with zeros for those that it has lost.
var (
	scientific = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d+$`)
	longID     = regexp.MustCompile(fmt.Sprintf(`^[1-9]\d{%d}(\d+)([.,]0+)?$`, exactDigits-1))
)

// checkDigits refuses a column whose long IDs all end in such zeros. One alone may do so by chance.
func (l *labels) checkDigits() error {
	var earliest *cell
	for _, c := range l.first {
		match := longID.FindStringSubmatch(c.text)
		switch {
		case match == nil:
		case strings.Trim(match[1], "0") != "":
			return nil
		case earliest == nil || c.text < earliest.text:
			earliest = c
		}
	}
	if earliest == nil || l.how == "exact" {
		return nil
	}
	return roundedID(*earliest)
}

func roundedID(c cell) error {
	return c.errorf("the ID %q looks as if a spreadsheet has rounded it, so several people may now share it: go back to the original export, "+
		"and do not save it from a spreadsheet. If you are sure that no two people share an ID, give --subject-names exact", c.text)
}
