package conditioning

import (
	"runtime"
	"slices"
)

// From manySubjects on, a variable's moments are much smaller than its record,
// and reading that once in order is far quicker than once for each cue.
const manySubjects = 16

// summaries returns the moments over subjects of one number of each of the last rows.
func (sim *simulation) summaries(r *run, offset, rows int) []moments {
	summaries := make([]moments, rows)
	if r.ledger != nil || r.kept != nil && (rows == 1 || sim.subjects < manySubjects) {
		for s := range sim.strips(r, offset, rows, 0, sim.subjects) {
			accumulate(summaries, s, 1)
		}
		return summaries
	}
	first, size := 0, sim.width // all at once, if the subjects must be run again
	if r.kept != nil {
		c := sim.columnAt(offset)
		first, size = c.offset, c.size(len(sim.design.cues))
	}
	all := sim.summarise(r, first, size)[(r.rows-rows)*size:]
	for i := range summaries {
		summaries[i] = all[i*size+offset-first]
	}
	return summaries
}

// summarise returns, and remembers, the moments of size numbers of every row.
func (sim *simulation) summarise(r *run, first, size int) []moments {
	r.summarising.Lock()
	defer r.summarising.Unlock()
	if all, ok := r.summaries[first]; ok {
		return all
	}
	all := make([]moments, r.rows*size)
	// The threads divide the rows and not the subjects, so that every sum keeps its order.
	add := func(blocks ...block) {
		subjects := blocks[len(blocks)-1].to - blocks[0].from
		parts := min(runtime.GOMAXPROCS(0), r.rows, 1+len(all)/64, 1+subjects*len(all)>>16)
		together(parts, func(part int) {
			from, to := r.rows*part/parts, r.rows*(part+1)/parts
			for _, b := range blocks {
				accumulate(all[from*size:to*size], strip{b.record[from*sim.width+first:], b.to - b.from, r.rows * sim.width, sim.width}, size)
			}
		})
	}
	if r.kept != nil {
		add(r.kept...)
	} else {
		for b := range sim.blocks(r, 0, sim.subjects) {
			add(b)
		}
	}
	r.summaries[first] = all
	return all
}

// abreast is how many subjects are read side by side: enough to keep a sum in
// registers for a while, and few enough for the processor to fetch them ahead.
const abreast = 16

// accumulate adds size numbers from each row of s to their moments.
func accumulate(all []moments, s strip, size int) {
	for first := 0; first < s.subjects; first += abreast {
		at, span := first*s.each, (min(abreast, s.subjects-first)-1)*s.each+1
		for row := range slices.Chunk(all, size) {
			for i := range row {
				row[i].add(s.numbers[at+i:][:span], s.each)
			}
			at += s.stride
		}
	}
}
