package conditioning

import "runtime"

// From manySubjects on, the moments of a whole record are much smaller than it
// is, and reading it once in order is far quicker than once for each series.
const manySubjects = 16

// summaries returns the moments over subjects of one number of each of the last rows.
func (sim *simulation) summaries(r *run, offset, rows int) []moments {
	summaries := make([]moments, rows)
	if r.ledger != nil || r.kept != nil && (rows == 1 || sim.subjects < manySubjects) {
		for s := range sim.strips(r, offset, rows, 0, sim.subjects) {
			accumulate(summaries, s)
		}
		return summaries
	}
	r.summarise.Do(func() {
		r.summaries = make([]moments, r.rows*sim.width)
		if r.kept != nil {
			accumulateBlocks(r.summaries, r.kept...)
			return
		}
		for b := range sim.blocks(r, 0, sim.subjects) {
			accumulateBlocks(r.summaries, b)
		}
	})
	for i := range summaries {
		summaries[i] = r.summaries[(r.rows-rows+i)*sim.width+offset]
	}
	return summaries
}

// abreast is how many subjects are read side by side: enough to keep a sum in
// registers for a while, and few enough for the processor to fetch them ahead.
const abreast = 16

// accumulate adds each row of s to its moments.
func accumulate(rows []moments, s strip) {
	for first := 0; first < s.subjects; first += abreast {
		numbers, span := s.numbers[first*s.each:], (min(abreast, s.subjects-first)-1)*s.each+1
		for i := range rows {
			rows[i].add(numbers[i*s.stride:][:span], s.each)
		}
	}
}

// accumulateBlocks adds each subject's record to all. The threads divide the
// record and not the subjects, so that every sum keeps its order.
func accumulateBlocks(all []moments, blocks ...block) {
	parts := min(runtime.GOMAXPROCS(0), 1+len(all)/64, 1+len(blocks)*len(blocks[0].record)>>16)
	together(parts, func(part int) {
		from, to := len(all)*part/parts, len(all)*(part+1)/parts
		for _, b := range blocks {
			accumulate(all[from:to], strip{b.record[from:], b.to - b.from, len(all), 1})
		}
	})
}
