package dataset

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

// notATrial marks an error that would be no fault if the row were a fixation
// cross, an instruction screen or the like, as most rows of an online task are.
type notATrial struct{ error }

// suggestFilter adds a --where to the error with which reading failed, if one could mend it.
func suggestFilter(err error, paths []string, columns Columns) error {
	if _, ok := errors.AsType[notATrial](err); !ok {
		return err
	}
	if where, ok := bestFilter(paths, columns); ok {
		return fmt.Errorf("%w. If only some rows are trials, give --where %s", err, quoted(where))
	}
	return fmt.Errorf("%w. If such rows are not trials, choose those that are with --where, by a column that says what each row is", err)
}

// bestFilter returns the filter that keeps the most rows, of those with which
// the start of the data can be read and no response in all of it is lost.
func bestFilter(paths []string, columns Columns) (where string, ok bool) {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return "", false // a pipe cannot be read again
		}
	}
	s := &survey{reader: newReader(columns), shared: map[*column]string{}}
	if eachTable(paths, columns, s.readTable) != nil || s.trials(columns) > 0 {
		return "", false // there is another fault, or this one is further down
	}
	most := 0
	for _, candidate := range s.candidates() {
		filtered := columns
		filtered.Where = append(slices.Clip(columns.Where), candidate)
		if trials := s.trials(filtered); trials > most {
			where, most = candidate, trials
		}
	}
	return where, most > 0
}

// sampleRows is enough to get past the instructions and through a whole session.
const sampleRows = 2000

// A survey finds what all the rows with a response have in common. It keeps the
// first table's first rows, to try filters on.
type survey struct {
	reader  *reader
	first   *table
	sample  []row
	columns []*column // all of the first header's

	responses      int
	shared         map[*column]string // the value that every one of them has
	withoutOutcome bool               // is one of them
}

func (s *survey) readTable(t *table) error {
	if err := s.reader.begin(t); err != nil {
		return err
	}
	if s.first == nil {
		s.first = t
		s.columns = s.reader.recognise(t.header.cells, filled)
	}
	return t.eachRow(s.readRow)
}

func (s *survey) readRow(r row) error {
	if s.reader.table == s.first && len(s.sample) < sampleRows {
		s.sample = append(s.sample, r.clone())
	}
	if s.reader.isHeader(r) {
		return s.reader.follow(r)
	}
	keep, err := s.reader.keeps(r)
	if err != nil || !keep || !s.reader.isResponse(r) {
		return err
	}
	if s.responses == 0 {
		for _, c := range s.columns {
			s.shared[c] = r.cell(c).text
		}
	}
	s.responses++
	maps.DeleteFunc(s.shared, func(c *column, text string) bool { return r.cell(c).text != text })
	s.withoutOutcome = s.withoutOutcome || r.cell(s.reader.outcome).missing()
	return nil
}

// candidates lists filters that every row with a response passes.
func (s *survey) candidates() (where []string) {
	for _, c := range s.columns {
		if text := s.shared[c]; filled(text) {
			where = append(where, c.name+"="+text)
		}
	}
	if s.responses > 0 && !s.withoutOutcome {
		where = append(where, s.reader.Outcome+"!=")
	}
	return where
}

// trials returns how many trials the sample has, or 0 if it cannot be read.
func (s *survey) trials(columns Columns) int {
	rest := s.sample
	t := *s.first
	t.rows = func() (row, error) {
		if len(rest) == 0 {
			return row{}, io.EOF
		}
		r := rest[0]
		rest = rest[1:]
		return r, nil
	}
	r := newReader(columns)
	if r.readTable(&t) != nil || r.order.arrange(r.people.all) != nil {
		return 0
	}
	return r.trials
}

var needsNoQuotes = regexp.MustCompile(`^[\w.,=:/+-]+$`)

// quoted writes an option's value so that it can be pasted into a shell.
func quoted(text string) string {
	if needsNoQuotes.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
