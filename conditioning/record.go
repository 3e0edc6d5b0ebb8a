package conditioning

import (
	"iter"
	"runtime"
	"slices"
	"sync"
)

// A run is what one group's subjects learned about one outcome. NaN marks what
// does not exist, such as a probe's outcome; it never leaves the package.
type run struct {
	*schedule
	dealt       []int32   // steps by subject and trial, if they were dealt in advance
	rows        int       // for each subject: the recorded trials, then the final state
	record      []float64 // by subject, row and column; nil if it was too large to keep, or is in the ledger
	ledger      *ledger
	predictions []float64 // by subject and probe

	summarise sync.Once
	summaries []moments // by row and column, once [simulation.summariseAll] has been needed
}

// A block is some of a run's subjects, and where their numbers go.
type block struct {
	*run
	from, to    int
	record      []float64 // from the subject "from" on; nil to record nothing
	predictions []float64 // likewise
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

// blocks yields the record of some subjects: whole if it was kept, and
// otherwise a few at a time in one buffer.
func (sim *simulation) blocks(r *run, from, to int) iter.Seq[block] {
	each := r.rows * sim.width
	return func(yield func(block) bool) {
		if r.record != nil {
			yield(block{run: r, from: from, to: to, record: r.record[from*each : to*each]})
			return
		}
		size := min(to-from, max(1, blockNumbers/max(1, each)))
		buffer := make([]float64, size*each)
		for ; from < to; from += size {
			b := block{run: r, from: from, to: min(to, from+size)}
			b.record = buffer[:(b.to-b.from)*each]
			if sim.refill(b); !yield(b) {
				return
			}
		}
	}
}

// refill makes a block's record from the ledger or, with none, by running its subjects again.
func (sim *simulation) refill(b block) {
	if b.ledger == nil {
		if _, err := sim.runAll(b); err != nil {
			panic("conditioning: a simulation that succeeded failed when run again, so the model is not repeatable: " + err.Error())
		}
		return
	}
	for offset := range sim.width {
		at := offset
		for history := range sim.fromLedger(b.run, offset, b.rows, b.from, b.to) {
			for _, x := range history {
				b.record[at], at = x, at+sim.width
			}
		}
	}
}

// histories yields, for each of some subjects, one number of each of their last
// rows. They lie a stride apart.
func (sim *simulation) histories(r *run, offset, rows, from, to int) iter.Seq2[[]float64, int] {
	if r.ledger != nil {
		return sim.fromLedger(r, offset, rows, from, to)
	}
	each := r.rows * sim.width
	return func(yield func(numbers []float64, stride int) bool) {
		for b := range sim.blocks(r, from, to) {
			for record := range slices.Chunk(b.record, each) {
				if !yield(record[each-rows*sim.width+offset:], sim.width) {
					return
				}
			}
		}
	}
}

// From manySubjects on, the moments of a whole record are much smaller than it
// is, and reading it once in order is far quicker than once for each series.
const manySubjects = 16

// summaries returns the moments over subjects of one number of each of the last rows.
func (sim *simulation) summaries(r *run, offset, rows int) []moments {
	summaries := make([]moments, rows)
	if r.ledger != nil || r.record != nil && (rows == 1 || sim.subjects < manySubjects) {
		for numbers, stride := range sim.histories(r, offset, rows, 0, sim.subjects) {
			accumulate(summaries, numbers, stride)
		}
		return summaries
	}
	r.summarise.Do(func() { r.summaries = sim.summariseAll(r) })
	for i := range summaries {
		summaries[i] = r.summaries[(r.rows-rows+i)*sim.width+offset]
	}
	return summaries
}

// summariseAll returns the moments over subjects of every number of every row.
func (sim *simulation) summariseAll(r *run) []moments {
	each := r.rows * sim.width
	all := make([]moments, each)
	for b := range sim.blocks(r, 0, sim.subjects) {
		parts := min(runtime.GOMAXPROCS(0), 1+len(b.record)>>16)
		together(parts, func(part int) {
			from, to := each*part/parts, each*(part+1)/parts
			for record := range slices.Chunk(b.record, each) {
				accumulate(all[from:to], record[from:], 1)
			}
		})
	}
	return all
}
