package conditioning

import (
	"iter"
	"math"
	"sync"
)

// A run is what one group's subjects learned about one outcome. NaN marks what
// does not exist, such as a probe's outcome; it never leaves the package.
type run struct {
	*schedule
	hands       [][]hand  // by subject, if they were dealt in advance
	rows        int       // for each subject: the recorded trials, then the final state
	record      []float64 // by subject, row and column; nil if it was too large to keep
	predictions []float64 // by subject and probe

	summarise sync.Once
	summaries []moments // by row and column, for a record that was not kept
}

// A block is some of a run's subjects, and where their numbers go.
type block struct {
	*run
	from, to    int
	record      []float64 // from the subject "from" on; nil to record nothing
	predictions []float64 // likewise
}

// trialAt returns the trial that a row of r records.
func (sim *simulation) trialAt(r *run, row int) int {
	if row == r.rows-1 {
		return r.Len() + 1
	}
	return row*sim.every + 1
}

// blocks yields the record of some subjects: whole if it was kept, and
// otherwise by running a few at a time into one buffer.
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
			if _, err := sim.runAll(b); err != nil {
				panic("conditioning: a simulation that succeeded failed when run again, so the model is not repeatable: " + err.Error())
			}
			if !yield(b) {
				return
			}
		}
	}
}

// gather appends every stride'th number from first on, but for the missing ones.
func gather(to Sample, numbers []float64, first, stride int) Sample {
	for i := first; i < len(numbers); i += stride {
		if !math.IsNaN(numbers[i]) {
			to = append(to, numbers[i])
		}
	}
	return to
}

// summary returns the moments over subjects of one number of one row.
func (sim *simulation) summary(r *run, row, offset int, scratch *Sample) moments {
	each := r.rows * sim.width
	if r.record != nil {
		*scratch = gather((*scratch)[:0], r.record, row*sim.width+offset, each)
		return scratch.moments()
	}
	r.summarise.Do(func() {
		r.summaries = make([]moments, each)
		for b := range sim.blocks(r, 0, sim.subjects) {
			for i := range r.summaries {
				*scratch = gather((*scratch)[:0], b.record, i, each)
				r.summaries[i] = r.summaries[i].with(scratch.moments())
			}
		}
	})
	return r.summaries[row*sim.width+offset]
}
