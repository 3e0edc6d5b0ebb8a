// Package dataset reads trial-by-trial data from CSV, TSV and xlsx files.
//
// A file has a row for each trial, with each subject's rows in the order they
// were run. It may have a title above the header, blank rows, other columns,
// semicolons with decimal commas, and missing responses. What could be read in
// two ways is an error that names the row and the column.
package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-pavlov/pavlov/conditioning"
)

const maxRows = 20_000_000

// Columns says where things are in a file. Names match whatever their case and padding.
type Columns struct {
	Subject  string   // may be left out if the file is one subject's
	Cues     []string // a column of intensities for each cue, or one column of names
	Outcome  string
	Response string

	// Rows whose Probe column holds ProbeValue are scored, but not learned from.
	Probe, ProbeValue string

	// CueNames says how to read a single column of cues, if its values do not:
	// "letters" (AB is A and B), "words" (AB is one cue) or "numbers" (intensities).
	CueNames string
}

func (c Columns) wanted() []string {
	names := slices.Concat([]string{c.Subject}, c.Cues, []string{c.Outcome, c.Response, c.Probe})
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// Load reads a file, as a workbook if its name ends in .xlsx and as text otherwise.
func Load(path string, columns Columns) (conditioning.Data, error) {
	switch {
	case len(columns.Cues) == 0 || slices.Contains(columns.Cues, "") || columns.Outcome == "" || columns.Response == "":
		return conditioning.Data{}, errors.New("name the columns of the cues, the outcome and the response")
	case !slices.Contains([]string{"", "letters", "words", "numbers"}, columns.CueNames):
		return conditioning.Data{}, fmt.Errorf("cue names are letters, words or numbers, not %q", columns.CueNames)
	}
	data, err := load(path, columns)
	if err != nil {
		return conditioning.Data{}, fmt.Errorf("%s: %w", path, err)
	}
	return data, data.Check()
}

func load(path string, columns Columns) (conditioning.Data, error) {
	t, err := openTable(path, columns.wanted())
	if err != nil {
		return conditioning.Data{}, err
	}
	defer t.close()
	r := &reader{Columns: columns, table: t, subjects: map[string]int{}, stimuli: map[string]*stimulus{}}
	r.numbers.semicolons = t.semicolons
	for t.next() {
		if err := r.readRow(); err != nil {
			return conditioning.Data{}, err
		}
	}
	switch {
	case t.err != nil:
		return r.data, t.err
	case r.rows == 0:
		return r.data, errors.New("there are no rows under the header")
	case r.Probe != "" && r.probes == 0:
		return r.data, fmt.Errorf("no row has %q in column %q, so there would be no probes", r.ProbeValue, r.Probe)
	}
	if len(r.Cues) > 1 {
		r.data.Cues = r.Cues
	} else if err := r.resolveStimuli(); err != nil {
		return r.data, err
	}
	return r.data, r.numbers.settle()
}

type reader struct {
	Columns
	*table
	numbers      numbers
	data         conditioning.Data
	subjects     map[string]int       // places in data, by ID
	stimuli      map[string]*stimulus // the values of a single column of cues
	shown        [][]*stimulus        // by subject and trial
	rows, probes int
}

func (r *reader) readRow() error {
	if r.rows++; r.rows > maxRows {
		return fmt.Errorf("it has more than the limit of %d rows", maxRows)
	}
	i, err := r.subject()
	if err != nil {
		return err
	}
	var t conditioning.Presentation
	if t.Probe = r.Probe != "" && sameValue(r.cell(r.Probe).text, r.ProbeValue); t.Probe {
		r.probes++
	}
	if outcome := r.cell(r.Outcome); !t.Probe || !outcome.missing() {
		if t.Outcome, err = r.numbers.read(outcome); err != nil {
			return err
		}
	}
	response := math.NaN()
	if c := r.cell(r.Response); !c.missing() {
		if response, err = r.numbers.read(c); err != nil {
			return err
		}
	}
	if len(r.Cues) == 1 {
		r.shown[i] = append(r.shown[i], r.stimulus(r.cell(r.Cues[0])))
	}
	for index := 0; len(r.Cues) > 1 && index < len(r.Cues); index++ {
		x, err := r.numbers.read(r.cell(r.Cues[index]))
		if err != nil {
			return err
		}
		if x != 0 {
			t.Cues = append(t.Cues, conditioning.Cue{Index: index, Intensity: x})
		}
	}
	s := &r.data.Subjects[i]
	s.Trials, s.Responses = append(s.Trials, t), append(s.Responses, response)
	return nil
}

// subject returns the place of the row's subject, adding them if they are new.
func (r *reader) subject() (int, error) {
	id := "1"
	if r.Subject != "" {
		c := r.cell(r.Subject)
		if id = c.text; id == "" {
			return 0, c.errorf("the subject is blank; every row needs one")
		}
		if err := c.checkText(); err != nil {
			return 0, err
		}
	}
	i, known := r.subjects[id]
	if !known {
		if slices.Contains([]string{"total", "totals", "grand total", "sum", "mean", "average"}, strings.ToLower(id)) {
			return 0, r.cell(r.Subject).errorf(fmt.Sprintf("%q looks like a summary, not a subject: remove the row", id))
		}
		i, id = len(r.data.Subjects), strings.Clone(id)
		r.subjects[id], r.shown = i, append(r.shown, nil)
		r.data.Subjects = append(r.data.Subjects, conditioning.Subject{ID: id})
	}
	return i, nil
}
