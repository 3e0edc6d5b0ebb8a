package conditioning

import "math"

// A recorder writes down one subject of a simulation. It checks all the
// subject's numbers on every trial, recorded or not, so that what is recorded
// has no bearing on when a subject diverges.
type recorder struct {
	*record
	blank  []float64 // the subject's rows that are still to be written
	row    []float64 // that of the trial in hand, or nil if it is not recorded
	next   int       // how many trials come before the next one to record
	totals []float64 // the mean prediction for each probe, so far
	tests  []int     // how often each probe has been given
}

// start turns to a subject whose record is to go in rows.
func (r *recorder) start(rows []float64) {
	r.blank = rows
	r.next = 0
	if r.sim.finalOnly {
		r.next = r.trials
	}
	clear(r.totals)
	clear(r.tests)
}

func (r *recorder) before(s *subject) {
	for _, v := range s.observed {
		v.values[0] = v.observe(s.trial.Trial)
	}
	r.row = nil
	if s.met == r.next {
		r.next += r.sim.every
		r.openRow(s)
	}
}

// openRow takes the next row, and writes the state in it.
func (r *recorder) openRow(s *subject) {
	r.row = r.blank[:r.sim.width]
	r.blank = r.blank[r.sim.width:]
	for i := range r.sim.columns {
		if c := &r.sim.columns[i]; c.State {
			copy(r.row[c.offset:], s.variables[c.declared].values)
		}
	}
}

func (r *recorder) after(s *subject) bool {
	t := s.trial
	if r.row != nil {
		for i := range r.sim.columns {
			c := &r.sim.columns[i]
			switch {
			case c.State:
			case c.Steps:
				steps := s.Timing().Steps
				copy(r.row[c.offset:], s.variables[c.declared].values[:steps])
				markMissing(r.row[c.offset:][steps:c.size])
			case t.Probe && !c.onProbes:
				markMissing(r.row[c.offset:][:c.size])
			default:
				copy(r.row[c.offset:], s.variables[c.declared].values)
			}
		}
		r.row[r.sim.originAt] = float64(r.originOf(t, s.met).index)
	}
	if !s.sound() {
		return false
	}
	if t.Probe {
		probe := r.originOf(t, s.met).probe
		r.totals[probe] += *s.prediction / float64(r.probes[probe].count)
		r.tests[probe]++
	}
	return true
}

// finish writes the final state.
func (r *recorder) finish(s *subject) {
	r.openRow(s)
	markMissing(r.row[r.sim.stateWidth:])
}

// abandon marks all that a diverged subject lacks.
func (r *recorder) abandon() {
	for i, x := range r.row {
		if !finite(x) {
			r.row[i] = math.NaN()
		}
	}
	markMissing(r.blank)
	for i, p := range r.probes {
		if r.tests[i] < p.count {
			r.totals[i] = math.NaN()
		}
	}
}

func markMissing(numbers []float64) {
	for i := range numbers {
		numbers[i] = math.NaN()
	}
}
