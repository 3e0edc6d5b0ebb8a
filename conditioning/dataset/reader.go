package dataset

import (
	"errors"
	"fmt"
	"hash/crc64"
	"math"
	"slices"
	"strings"

	"github.com/go-pavlov/pavlov/conditioning"
)

// A reader turns the rows of one table after another into subjects' trials.
type reader struct {
	Columns
	*layout
	codes       []value // for a missing response
	people      people
	order       order
	stimuli     stimuli
	intensities levels // if each cue has a column

	table   *table
	header  []string // the latest, in a file that is several joined
	numbers numbers
	own     counts

	rows, trials int
	tally        tallies
	earlier      map[counts]string // the path of each table so far
	notes        []string          // about the tables
}

// counts are of one table's rows.
type counts struct {
	labels, trials, probes int
	digest                 uint64 // of the trials' rows, if there are other tables to compare them with
}

func newReader(columns Columns) *reader {
	r := &reader{Columns: columns, stimuli: newStimuli(columns.CueNames), earlier: map[counts]string{}}
	for _, code := range columns.Missing {
		r.codes = append(r.codes, newValue(code))
	}
	return r
}

func (r *reader) readTable(t *table) error {
	if err := r.begin(t); err != nil {
		return err
	}
	if err := t.eachRow(r.readRow); err != nil {
		return err
	}
	twin := r.earlier[r.own]
	r.earlier[r.own] = t.path
	switch {
	case t.header.file == "": // it is the only one, and finish will refuse these
	case r.own.trials == 0:
		r.notes = append(r.notes, fmt.Sprintf("No trial came from %s.", t.path))
	case twin != "":
		return fmt.Errorf("%s has the very same rows as %s: give only one of them", t.path, twin)
	case r.own.probes == 0 && len(r.layout.probes) > 0:
		r.notes = append(r.notes, fmt.Sprintf("No probe came from %s: does it spell them in another way?", t.path))
	}
	return nil
}

// begin makes ready for a table's rows. Each table has its own decimal mark.
func (r *reader) begin(t *table) error {
	if r.table == nil {
		r.layout = newLayout(r.Columns, t.header.cells)
		r.locate(t.header.cells)
		r.people = newPeople(r.layout, r.SubjectNames)
		r.order = newOrder(r.layout, t.header.cells, r.Trial)
	} else if err := r.numbers.settle(); err != nil {
		return err
	}
	r.table, r.own = t, counts{}
	r.numbers = newNumbers(r.Decimal, t.separator)
	r.notes = append(r.notes, t.notes...)
	return r.follow(t.header)
}

// follow takes the rows that come next to be laid out as this header says.
func (r *reader) follow(header row) error {
	r.header = slices.Clone(header.cells)
	r.locate(r.header)
	r.nameFile(r.table.name)
	return r.layout.check(header)
}

func (r *reader) readRow(row row) error {
	if !slices.ContainsFunc(row.cells, filled) && len(row.odd) == 0 {
		return nil
	}
	if r.isHeader(row) {
		r.tally.headers.add(row.location)
		return r.follow(row)
	}
	r.rows++
	if r.rows > maxRows {
		return errTooManyRows
	}
	// In a row that is too long, the cell that a filter looks at may be the wrong one.
	if r.table.separator != 0 && len(row.cells) > len(r.header) && slices.ContainsFunc(row.cells[len(r.header):], filled) {
		return fmt.Errorf("%v has %d cells and the header %d: is there a decimal comma, a separator outside quotes, or a column of R's row names?",
			row.location, len(row.cells), len(r.header))
	}
	keep, err := r.keeps(row)
	switch {
	case err != nil:
		return err
	case !keep:
		r.leaveOut(row)
	case r.isLabels(row):
		r.own.labels++
		r.tally.labels.add(row.location)
	case r.isEmpty(row):
		r.tally.empty.add(row.location)
	case r.table.separator != 0 && len(row.cells) < len(r.header) && slices.ContainsFunc(r.header[len(row.cells):], filled):
		return notATrial{fmt.Errorf("%v has %d cells and the header %d: it may be cut short", row.location, len(row.cells), len(r.header))}
	default:
		err = r.readTrial(row)
	}
	if err != nil && r.isResponse(row) {
		return errors.New(err.Error()) // never a [notATrial], since a filter that mended it would drop a response
	}
	return err
}

func (r *reader) keeps(row row) (bool, error) {
	count, err := passed(r.filters, row)
	return count == len(r.filters), err
}

// isHeader finds where one file was pasted under another, whose columns may be in another order.
func (r *reader) isHeader(row row) bool {
	hasName := func(c *column) bool {
		return c.place >= 0 && slices.ContainsFunc(row.cells, func(cell string) bool { return strings.EqualFold(cell, r.header[c.place]) })
	}
	if !hasName(r.outcome) || !hasName(r.response) {
		return false // the quick way, for nearly every row
	}
	return len(newLayout(r.Columns, r.table.header.cells).locate(row.cells)) == 0
}

// isLabels recognises the header's further rows, such as the question's text
// and the ImportId that Qualtrics writes.
func (r *reader) isLabels(row row) bool {
	const most = 2
	isText := func(c cell) bool { return !c.missing() && !isNumber(c.text) && c.odd != unsaved }
	return r.own.trials == 0 && r.own.labels < most && isText(row.cell(r.outcome)) && isText(row.cell(r.response))
}

// isEmpty recognises a row that has nothing of a trial in it, such as one for
// PsychoPy's instructions or Gorilla's END OF FILE.
func (r *reader) isEmpty(row row) bool {
	return row.cell(r.response).missing() && !r.hasCueOrOutcome(row)
}

// isResponse recognises a row that a fit would score: a response to something.
func (r *reader) isResponse(row row) bool {
	return isNumber(row.cell(r.response).text) && r.hasCueOrOutcome(row)
}

func (r *reader) hasCueOrOutcome(row row) bool {
	hasValue := func(c *column) bool { return !row.cell(c).missing() }
	return hasValue(r.outcome) || slices.ContainsFunc(r.cues, hasValue)
}

func (r *reader) leaveOut(row row) {
	r.tally.filtered.add(row.location)
	if isNumber(row.cell(r.response).text) {
		r.tally.filteredResponses++
	}
}

func (r *reader) readTrial(row row) error {
	var t conditioning.Presentation
	var shown *stimulus
	var err error
	if r.hasIntensities() {
		t.Cues, err = r.readIntensities(row)
	} else {
		shown, err = r.stimuli.findAll(row, r.cues)
	}
	if err != nil {
		return err
	}
	if t.Probe, err = r.isProbe(row, shown); err != nil {
		return err
	}
	if t.Outcome, err = r.readOutcome(row, t.Probe); err != nil {
		return err
	}
	response, err := r.readResponse(row.cell(r.response))
	if err != nil {
		return err
	}
	p, err := r.people.find(row)
	if err != nil {
		return err
	}
	if err := r.order.note(p, row); err != nil {
		return err
	}
	p.add(row.location, t, shown, response)
	r.trials++
	r.own.trials++
	if row.file != "" {
		r.own.digest = crc64.Update(r.own.digest, crc64.MakeTable(crc64.ECMA), []byte(strings.Join(row.cells, "\x00")))
	}
	if t.Probe {
		r.own.probes++
	}
	if row.hidden {
		r.tally.hidden.add(row.location)
	}
	if len(row.odd) > 0 && slices.ContainsFunc(r.required, func(c *column) bool { return row.cell(c).odd == merged }) {
		r.tally.merged.add(row.location)
	}
	return nil
}

// hasIntensities reports whether each cue has a column of its own.
func (r *reader) hasIntensities() bool { return len(r.cues) > 1 && r.CueNames != "whole" }

func (r *reader) readIntensities(row row) (cues []conditioning.Cue, err error) {
	for index, in := range r.cues {
		c := row.cell(in)
		x, err := r.numbers.read(c)
		if _, isText := errors.AsType[notATrial](err); isText {
			return nil, fmt.Errorf("%w; if the columns name stimuli, give --cue-names whole", err)
		}
		if err != nil {
			return nil, err
		}
		if x != 0 {
			cues = append(cues, conditioning.Cue{Index: index, Intensity: x})
			r.intensities.add(x, c)
		}
	}
	return cues, nil
}

func (r *reader) isProbe(row row, shown *stimulus) (bool, error) {
	count, err := passed(r.layout.probes, row)
	return count > 0 || shown != nil && shown.probe, err
}

func (r *reader) readOutcome(row row, probe bool) (float64, error) {
	c := row.cell(r.outcome)
	// A 0 or a −1 that stands for no response is still an ordinary outcome.
	coded := slices.ContainsFunc(r.codes, func(code value) bool { return code.matches(c) && (!code.isNumber || math.Abs(code.number) > 1) })
	switch {
	case !coded && !c.missing():
		return r.numbers.read(c)
	case probe:
		return 0, nil
	case r.isResponse(row): // a blank is the commonest way to write that no shock came
		return 0, c.errorf("%q is a missing value, and only a response may be missing. If no outcome came, write 0 in such cells. "+
			"If it was kept from the subject, as on a test, mark such trials with --probe. "+
			`If the row is no trial at all, see "Rows that are not trials" in docs/data.md`, c.text)
	}
	return 0, notATrial{c.errorf("%q is a missing value, and only a response may be missing", c.text)}
}

func (r *reader) readResponse(c cell) (float64, error) {
	switch {
	case c.odd == merged:
		return 0, c.errorf("cell %s is merged with another, so one response would count twice: give each trial its own cell", c.name())
	case c.missing() || slices.ContainsFunc(r.codes, func(code value) bool { return code.matches(c) }):
		return math.NaN(), nil
	}
	x, err := r.numbers.read(c)
	if _, isText := errors.AsType[notATrial](err); isText {
		return 0, fmt.Errorf("%w; if it stands for no response, give --missing %s", err, quoted(fmt.Sprintf("%.40s", c.text)))
	}
	return x, err
}

// finish settles what only all the rows show.
func (r *reader) finish() (conditioning.Data, error) {
	unmet, err := checkFilters(slices.Concat(r.filters, r.layout.probes))
	switch {
	case r.rows == 0:
		return conditioning.Data{}, errors.New("there are no rows under the header")
	case err != nil:
		return conditioning.Data{}, err
	case r.trials == 0:
		return conditioning.Data{}, fmt.Errorf("no row is left as a trial. %s", strings.Join(r.tally.notes(), " "))
	}
	data := conditioning.Data{Cues: slices.Clone(r.Cues)}
	if !r.hasIntensities() {
		data.Cues, err = r.stimuli.resolve(&r.numbers)
	} else if r.CueNames == "" && len(r.intensities.distinct) > 1 { // one alone says that a cue is there
		err = r.intensities.checkNotCodes()
	}
	if err != nil {
		return conditioning.Data{}, err
	}
	data.Subjects = r.people.subjects()
	data.Notes = slices.Concat(r.notes, r.tally.notes(), unmet, r.people.notes(), r.order.notes(), r.stimuli.notes, codeNotes(data))
	return data, errors.Join(r.numbers.settle(), r.people.checkIDs())
}
