package conditioning

import (
	"iter"
	"math"
	"slices"
)

// A ledger is the record of a rule with a [State.FixedGain]. It holds each
// trial's type and prediction, whatever the number of cues: the outcome follows
// from the type, and a cue's weight is the running sum of its gain·(λ − V̄).
type ledger struct {
	table       gainTable
	start       *State    // before the first trial; only the weights change
	final       []float64 // the weights, by subject and cue
	order       []int32   // by subject and trial; nil if only the final state is kept
	predictions []float64 // likewise
}

// runLedgers returns the simulation's runs, each with a ledger, or nil if it
// needs the Learner. It does if a subject diverges, to find where.
func (sim *simulation) runLedgers() []*run {
	if !sim.suitsLedgers() {
		return nil
	}
	runs := sim.newRuns()
	for _, r := range runs {
		s := &State{cues: sim.design.cues}
		_, err := s.start(sim.model, r.Name, newSubjectSeed(sim.seed, r.index, 0))
		if err != nil || !s.sound() || !s.declares(sim.declared) || !s.keepsPromise(sim.model) {
			return nil
		}
		r.ledger = &ledger{table: newGainTable(r.steps, s), start: s, final: make([]float64, sim.subjects*len(s.V))}
		if trials := sim.subjects * r.trials; !sim.finalOnly {
			if r.ledger.order, r.ledger.predictions = r.dealt, make([]float64, trials); r.dealt == nil {
				r.ledger.order = make([]int32, trials)
			}
		}
	}
	if _, err := sim.runAll(runs); err != nil {
		return nil
	}
	return runs
}

// suitsLedgers reports whether all trials have types, none is to be left out of
// a history, and the ledgers would be small.
func (sim *simulation) suitsLedgers() bool {
	numbers := 0.0 // for one outcome; a step's index is half a number, and its gains are eight
	for _, g := range sim.design.groups {
		for _, p := range g.Phases {
			if p.generator != nil {
				return false
			}
			numbers += 8 * float64(len(p.types))
		}
		histories := sim.subjects
		if sim.finalOnly {
			histories = len(clerk{}.lanes)
		}
		numbers += 1.5*float64(g.Len())*float64(histories) + float64(len(sim.design.cues))*float64(sim.subjects)
	}
	return (sim.finalOnly || sim.every == 1) && numbers*float64(len(sim.design.Outcomes())) <= float64(ledgerNumbers)
}

// fromLedger is [simulation.strips] for a run with a ledger.
func (sim *simulation) fromLedger(r *run, offset, rows, from, to int) iter.Seq[strip] {
	l := r.ledger
	c := sim.columnAt(offset)
	cue, constant := offset-c.offset, math.NaN()
	if c.State {
		constant = l.start.variables[c.declared].values[cue]
	}
	var gains []float64
	if c.declared == weightVariable && rows > 1 {
		gains = l.table.of(cue)
	}
	return func(yield func(strip) bool) {
		size := min(to-from, abreast, max(1, blockNumbers/rows))
		buffer := slices.Repeat([]float64{constant}, size*rows)
		for first := from; first < to; first += size {
			subjects := min(size, to-first)
			for i := range subjects {
				r.history(ofSubject(buffer, i, rows), first+i, c.declared, cue, gains)
			}
			if !yield(strip{buffer[:subjects*rows], subjects, rows, 1}) {
				return
			}
		}
	}
}

// history writes what differs between subjects: a variable's value on every
// trial and at the end or, if there is room for only one, at the end.
func (r *run) history(into []float64, subject, variable, cue int, gains []float64) {
	l, trials := r.ledger, len(into)-1
	order, predictions := ofSubject(l.order, subject, trials), ofSubject(l.predictions, subject, trials)
	switch variable {
	case outcomeVariable:
		for t, i := range order {
			if into[t] = r.steps[i].Outcome; r.steps[i].probe != notProbe {
				into[t] = math.NaN()
			}
		}
	case predictionVariable:
		for t, p := range predictions {
			into[t] = 0 + p // a sum starts from 0, so it is never −0
		}
	case weightVariable:
		v, table := l.start.V[cue], l.table
		for t, i := range order {
			into[t] = v
			v += gains[i] * (table[i].outcome - predictions[t])
		}
		into[trials] = l.final[subject*len(l.start.V)+cue]
	}
}
