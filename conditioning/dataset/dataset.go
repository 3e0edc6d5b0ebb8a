// Package dataset reads trial-by-trial data from CSV, TSV and xlsx files.
//
// A file has a row for each trial. It may have a title above the header, blank
// rows, other columns, semicolons with decimal commas, and missing responses.
// What could be read in two ways is an error that names the row, the column and
// the option that settles it. Whatever is left out is counted in the data's Notes.
package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-pavlov/pavlov/conditioning"
)

const (
	maxFileBytes = 2 << 30
	maxRows      = 20_000_000
)

var errTooManyRows = fmt.Errorf("it has more than the limit of %d rows", maxRows)

// Columns says where things are in a file, and how to read them. Names match
// whatever their case and padding.
//
// Each field is the option of the same name in the command pavlov fit, which is
// how errors spell it: --cue-names whole is CueNames: "whole".
type Columns struct {
	// Subject is a column, or several as in "group,ID". It may be left out if
	// the file is one subject's. Here and elsewhere, "file" is each file's own
	// name, unless the header has such a column.
	Subject  string
	Cues     []string // a column of intensities for each cue, or columns of names
	Outcome  string
	Response string

	// Group is a column that gives each subject's group, such as patients or controls.
	Group string

	// Trial is a column of numbers to sort each subject's rows by, or several as
	// in "block,trial". Without it the rows must be in order, and a file whose
	// own trial column says otherwise is refused; "none" turns that check off.
	Trial string

	// Rows whose Probe column holds ProbeValue are scored, but not learned from.
	// Probes marks further kinds of row in that way, each as COL=VALUE.
	Probe, ProbeValue string
	Probes            []string

	// Where keeps only some rows. Each entry is COL=VALUE or COL!=VALUE, and all
	// must hold, except that several values for one column are alternatives. An
	// empty VALUE stands for any missing one.
	Where []string

	// Missing lists the file's own codes for a missing response, such as "-999".
	Missing []string

	// CueNames says how to read a single column of cues, if its values do not:
	// "letters" (AB+ is A and B), "words" (tone+light is two cues), "whole" (each
	// value is one cue) or "numbers" (the intensities of one cue). Several columns
	// can be "whole" or "numbers".
	CueNames string

	// SubjectNames says whether IDs such as P01 and p1 are two subjects
	// ("exact") or one ("loose"). Without it, such a pair is refused.
	SubjectNames string

	// Decimal is "point" or "comma". The other mark may then separate thousands.
	Decimal string

	// Encoding is a text file's, such as "windows-1252", if it is not UTF-8.
	Encoding string

	// Sheet chooses among a workbook's sheets, if several have the columns.
	Sheet string
}

func (c Columns) check() error {
	switch {
	case len(c.Cues) == 0 || slices.Contains(c.Cues, "") || c.Outcome == "" || c.Response == "":
		return errors.New("name the columns of the cues, the outcome and the response")
	case len(c.Cues) > 1 && (c.CueNames == "letters" || c.CueNames == "words"):
		return fmt.Errorf("--cue-names %s reads one column of cues; several columns are whole or numbers", c.CueNames)
	}
	_, whereErr := parseFilters("--where", c.Where)
	_, probeErr := parseFilters("--probe", c.probes())
	return errors.Join(whereErr, probeErr,
		checkChoice("--cue-names", c.CueNames, "letters", "words", "whole", "numbers"),
		checkChoice("--subject-names", c.SubjectNames, "exact", "loose"),
		checkChoice("--decimal", c.Decimal, "point", "comma"))
}

func (c Columns) probes() []string {
	switch {
	case c.Probe == "":
		return c.Probes
	case c.ProbeValue == "" && strings.Contains(c.Probe, "="): // as the flag has it
		return append([]string{c.Probe}, c.Probes...)
	}
	return append([]string{c.Probe + "=" + c.ProbeValue}, c.Probes...)
}

func checkChoice(option, value string, choices ...string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s is one of %q, not %q", option, choices, value)
}

// Load reads a file, as a workbook if its name ends in .xlsx and as text
// otherwise. [conditioning.Data.Overview] says what was read.
func Load(path string, columns Columns) (conditioning.Data, error) {
	return LoadAll([]string{path}, columns)
}

// LoadAll reads several files as one study. Each needs the columns named, in any
// order. An ID that is in two files could be one subject or two, so it is
// refused unless [Columns.Trial] says how its rows follow each other.
func LoadAll(paths []string, columns Columns) (conditioning.Data, error) {
	if err := errors.Join(columns.check(), checkFiles(paths, columns)); err != nil {
		return conditioning.Data{}, err
	}
	data, err := load(paths, columns)
	switch {
	case err == nil:
		return data, data.Check()
	case len(paths) == 1:
		err = fmt.Errorf("%s: %w", paths[0], err)
	}
	return conditioning.Data{}, err
}

func load(paths []string, columns Columns) (conditioning.Data, error) {
	r := newReader(columns)
	err := eachTable(paths, columns, r.readTable)
	if err == nil {
		err = r.order.arrange(r.people.all)
	}
	if err != nil {
		return conditioning.Data{}, suggestFilter(err, paths, columns)
	}
	return r.finish()
}
