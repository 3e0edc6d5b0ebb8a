package dataset

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/go-pavlov/pavlov/internal/spelling"
)

// A column is one that is read.
type column struct {
	name  string
	place int  // in the header, from 0; -1 if it is not there
	twin  int  // another place that has the same name, or -1
	large bool // it has had a whole number of three digits; see [numbers.settle]
	named bool // it has had a block's name, which cannot be sorted by

	always string // every row's text, for [fileColumn]
}

// fileColumn can be asked for though no header has it. It holds the table's name.
const fileColumn = "file"

// A layout is where a header has each of the columns asked for.
type layout struct {
	subject, cues, trial []*column
	outcome, response    *column
	group                *column // nil if not asked for
	filters, probes      []*filter

	required []*column // all of the above
	optional []*column // found by their names alone
}

// newLayout lists the columns, yet to be located. It needs the header only to
// tell a list of names from one name with a comma.
func newLayout(c Columns, header []string) *layout {
	l := &layout{}
	l.subject = l.requireAll(splitNames(c.Subject, header))
	l.cues = l.requireAll(c.Cues)
	l.outcome = l.require(c.Outcome)
	l.response = l.require(c.Response)
	l.group = l.require(c.Group)
	if c.Trial != noTrialColumn {
		l.trial = l.requireAll(splitNames(c.Trial, header))
	}
	l.filters, _ = parseFilters("--where", c.Where) // Load has checked these and the next
	l.probes, _ = parseFilters("--probe", c.probes())
	for _, f := range slices.Concat(l.filters, l.probes) {
		f.column = l.require(f.name)
	}
	return l
}

func splitNames(list string, header []string) []string {
	if len(places(header, list)) > 0 {
		return []string{list}
	}
	return strings.Split(list, ",")
}

func (l *layout) require(name string) *column {
	if name == "" {
		return nil
	}
	c := &column{name: name}
	l.required = append(l.required, c)
	return c
}

func (l *layout) requireAll(names []string) (columns []*column) {
	for _, name := range names {
		if c := l.require(name); c != nil {
			columns = append(columns, c)
		}
	}
	return columns
}

// recognise returns the header's columns whose loose names pass a test.
func (l *layout) recognise(header []string, is func(name string) bool) (columns []*column) {
	for place, name := range header {
		if is(loose(name)) {
			columns = append(columns, &column{name: trim(name), place: place})
		}
	}
	l.optional = append(l.optional, columns...)
	return columns
}

// locate finds each column in a header, and returns the required ones that are not there.
func (l *layout) locate(header []string) (missing []string) {
	for i, c := range slices.Concat(l.required, l.optional) {
		at := append(places(header, c.name), -1, -1)
		c.place, c.twin = at[0], at[1]
		if c.place < 0 && i < len(l.required) && loose(c.name) != fileColumn {
			missing = append(missing, c.name)
		}
	}
	return missing
}

// nameFile fills the [fileColumn], if that is the only one that the header lacks.
func (l *layout) nameFile(name string) {
	for _, c := range l.required {
		c.always = ""
		if c.place < 0 {
			c.always = name
		}
	}
}

// check refuses a header in which a name has two columns, or a column two jobs.
func (l *layout) check(header row) error {
	for _, c := range l.required {
		if c.twin >= 0 {
			return fmt.Errorf("%v: columns %d and %d could both be %q", header.location, c.place+1, c.twin+1, c.name)
		}
	}
	taken := map[int]bool{}
	for _, c := range slices.Concat(l.subject, l.cues, []*column{l.outcome, l.response}) {
		if taken[c.place] {
			return fmt.Errorf("%v: column %q is asked for twice", header.location, c.name)
		}
		taken[c.place] = true
	}
	return nil
}

// places returns where a header has a name: as it was typed or, failing that, loosely.
func places(header []string, name string) (at []int) {
	for _, form := range []func(string) string{trim, loose} {
		wanted := form(name)
		for i, cell := range header {
			if wanted != "" && form(cell) == wanted {
				at = append(at, i)
			}
		}
		if len(at) > 0 {
			break
		}
	}
	return at
}

// loose is a column's name in lower case, with single spaces for its spaces and underscores.
func loose(name string) string {
	words := strings.FieldsFunc(spelling.Plain(name), func(r rune) bool { return unicode.IsSpace(r) || r == '_' })
	return strings.ToLower(strings.Join(words, " "))
}

// names gives columns as an option lists them.
func names(columns ...*column) string {
	list := make([]string, len(columns))
	for i, c := range columns {
		list[i] = c.name
	}
	return strings.Join(list, ",")
}
