package conditioning

import (
	"iter"
	"math"
	"sync"
)

// A run is what one group's subjects learned about one outcome. Its record is
// kept, or is in a ledger, or was too large for either. NaN marks what does not
// exist, such as a probe's outcome; it never leaves the package.
type run struct {
	*schedule
	dealt       []int32 // steps by subject and trial, if they were dealt in advance
	rows        int     // for each subject: the recorded trials, then the final state
	kept        []block
	ledger      *ledger
	predictions []float64 // by subject and probe

	summarising sync.Mutex
	summaries   map[int][]moments // by the offset of their first number
}

// A block is some of a run's subjects.
type block struct {
	*run
	from, to int
	record   []float64 // by subject, row and column
}

// part returns those of b's subjects that are in a range.
func (sim *simulation) part(b block, from, to int) block {
	part := block{run: b.run, from: max(from, b.from), to: min(to, b.to)}
	if each := b.rows * sim.width; b.record != nil {
		part.record = b.record[(part.from-b.from)*each : (part.to-b.from)*each]
	}
	return part
}

// ofSubject returns one subject's part of a slice that has as much for each.
func ofSubject[T int32 | float64](all []T, subject, each int) []T {
	return all[subject*each:][:each:each]
}

// trialAt returns the trial that a row of r records.
func (sim *simulation) trialAt(r *run, row int) int {
	if row == r.rows-1 {
		return r.trials + 1
	}
	return row*sim.every + 1
}

// blocks yields the record of some subjects. If it was not kept, they come a
// few at a time in one buffer.
func (sim *simulation) blocks(r *run, from, to int) iter.Seq[block] {
	return func(yield func(block) bool) {
		for _, b := range r.kept {
			if b.from < to && from < b.to && !yield(sim.part(b, from, to)) {
				return
			}
		}
		if r.kept != nil {
			return
		}
		each := r.rows * sim.width
		size := min(to-from, max(1, blockNumbers/max(1, each)))
		buffer := make([]float64, size*each)
		for ; from < to; from += size {
			b := sim.part(block{r, from, from + size, buffer}, from, to)
			if sim.refill(b); !yield(b) {
				return
			}
		}
	}
}

// refill makes a block's record from the ledger or, with none, by running its subjects again.
func (sim *simulation) refill(b block) {
	if b.ledger == nil {
		if err := sim.runShares(sim.split(nil, b, 1)); err != nil {
			panic("conditioning: a simulation that succeeded failed when run again, so the model is not repeatable: " + err.Error())
		}
		return
	}
	for offset := range sim.width {
		at := offset
		for s := range sim.fromLedger(b.run, offset, b.rows, b.from, b.to) {
			for _, x := range s.numbers {
				b.record[at], at = x, at+sim.width
			}
		}
	}
}

// A strip holds one number of each row for some subjects.
type strip struct {
	numbers                []float64
	subjects, each, stride int
}

func (s strip) at(subject, row int) float64 { return s.numbers[subject*s.each+row*s.stride] }

// gather appends the subjects' numbers in one row, but for those that are missing.
func (s strip) gather(to Sample, row int) Sample {
	for subject := range s.subjects {
		if x := s.at(subject, row); !math.IsNaN(x) {
			to = append(to, x)
		}
	}
	return to
}

// strips yields the number at an offset in each of the last rows, for some subjects.
func (sim *simulation) strips(r *run, offset, rows, from, to int) iter.Seq[strip] {
	if r.ledger != nil {
		return sim.fromLedger(r, offset, rows, from, to)
	}
	each := r.rows * sim.width
	return func(yield func(strip) bool) {
		for b := range sim.blocks(r, from, to) {
			if !yield(strip{b.record[each-rows*sim.width+offset:], b.to - b.from, each, sim.width}) {
				return
			}
		}
	}
}
