package dataset

import (
	"fmt"
	"slices"
	"strings"
)

// A filter is all that [Columns.Where], or [Columns.Probes], asks of one column.
type filter struct {
	name     string
	column   *column
	labels   *labels      // if the column names subjects or groups
	wanted   []*condition // one of these must hold, if there are any
	unwanted []*condition // and none of these
}

type condition struct {
	value
	typed string // with its option
	met   bool   // by some row
}

func parseFilters(option string, texts []string) ([]*filter, error) {
	var filters []*filter
	for _, text := range texts {
		typed := option + " " + quoted(text)
		name, wanted, found := strings.Cut(text, "=")
		name, negated := strings.CutSuffix(name, "!")
		if !found || trim(name) == "" {
			return nil, fmt.Errorf("%s: expected a column and a value, as in phase=test or phase!=practice", typed)
		}
		i := slices.IndexFunc(filters, func(f *filter) bool { return f.name == trim(name) })
		if i < 0 {
			i = len(filters)
			filters = append(filters, &filter{name: trim(name)})
		}
		// People who know R or Python type ==.
		c := &condition{value: newValue(strings.TrimPrefix(wanted, "=")), typed: typed}
		if negated {
			filters[i].unwanted = append(filters[i].unwanted, c)
		} else {
			filters[i].wanted = append(filters[i].wanted, c)
		}
	}
	return filters, nil
}

// passed counts the filters that a row passes. It tries them all, so that each learns whether its values occur.
func passed(filters []*filter, r row) (int, error) {
	count := 0
	for _, f := range filters {
		c := r.cell(f.column)
		wanted, err := f.meets(f.wanted, c)
		if err != nil {
			return 0, err
		}
		unwanted, err := f.meets(f.unwanted, c)
		if err != nil {
			return 0, err
		}
		if !unwanted && (wanted || len(f.wanted) == 0) {
			count++
		}
	}
	return count, nil
}

func (f *filter) meets(conditions []*condition, c cell) (bool, error) {
	met := false
	for _, condition := range conditions {
		matches, err := f.matches(condition.value, c)
		if err != nil {
			return false, err
		}
		if matches {
			condition.met = true
			met = true
		}
	}
	return met, nil
}

func (f *filter) matches(v value, c cell) (bool, error) {
	if err := v.checkAgainst(c); err != nil {
		return false, err
	}
	if f.labels != nil && v.text != "" && !c.missing() {
		return f.labels.is(c, v.text)
	}
	return v.matches(c), nil
}

// checkFilters refuses a wanted value that no row has, since it is likely
// misspelt. An unwanted one may well be absent from some of a study's files.
func checkFilters(filters []*filter) (notes []string, err error) {
	for _, f := range filters {
		for _, c := range f.wanted {
			if !c.met {
				return nil, fmt.Errorf("%s: no row has %q in column %q", c.typed, c.text, f.name)
			}
		}
		for _, c := range f.unwanted {
			if !c.met {
				notes = append(notes, fmt.Sprintf("No row has %q in column %q, so %s left nothing out.", c.text, f.name, c.typed))
			}
		}
	}
	return notes, nil
}
