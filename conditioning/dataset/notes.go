package dataset

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-pavlov/pavlov/conditioning"
)

// A tally counts rows of one kind.
type tally struct {
	count int
	first location
}

func (t *tally) add(at location) {
	if t.count == 0 {
		t.first = at
	}
	t.count++
}

func (t tally) String() string {
	if t.count == 1 {
		return fmt.Sprintf("1 row (%v)", t.first)
	}
	return fmt.Sprintf("%d rows (the first is %v)", t.count, t.first)
}

// tallies count the rows that are not simply trials.
type tallies struct {
	headers, labels, empty, filtered, hidden, merged tally
	filteredResponses                                int
}

func (t tallies) notes() (notes []string) {
	note := func(rows tally, text string) {
		if rows.count > 0 {
			notes = append(notes, text)
		}
	}
	note(t.labels, fmt.Sprintf("Skipped %v of labels under the header.", t.labels))
	note(t.headers, fmt.Sprintf("Skipped %v with the header again.", t.headers))
	note(t.empty, fmt.Sprintf("Skipped %v with no cue, outcome or response.", t.empty))
	note(t.filtered, fmt.Sprintf("Left out %v by --where, %d with a response.", t.filtered, t.filteredResponses))
	note(t.hidden, fmt.Sprintf("Read %v hidden in the sheet. To leave rows out, use --where.", t.hidden))
	note(t.merged, fmt.Sprintf("Read %v with merged cells, which repeat their value.", t.merged))
	return notes
}

// usualCodes are the numbers that people write for a missing value.
var usualCodes = []float64{-9, 99, -99, 999, -999, 9999, -9999, 99999, -99999}

// codeNotes points out responses that look like such a code, and are over twice
// the size of any other, so that a rating of 99 out of 100 passes.
func codeNotes(data conditioning.Data) (notes []string) {
	counts := make([]int, len(usualCodes))
	largest := 0.0
	for _, s := range data.Subjects {
		for _, x := range s.Responses {
			if i := slices.Index(usualCodes, x); i >= 0 {
				counts[i]++
			} else if !math.IsNaN(x) {
				largest = max(largest, math.Abs(x))
			}
		}
	}
	for i, code := range usualCodes {
		if counts[i] > 0 && math.Abs(code) > 2*largest {
			notes = append(notes, fmt.Sprintf("The response is %g in %d of the rows. If that stands for no response, give --missing=%g.", code, counts[i], code))
		}
	}
	return notes
}
