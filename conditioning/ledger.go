package conditioning

import (
	"errors"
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
		if err != nil || !s.sound() || !s.declares(sim.declared) || !s.keepsPromise(sim.model) || r.generated() {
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

func (sim *simulation) suitsLedgers() bool {
	d := sim.design
	numbers := float64(len(d.groups) * len(d.Outcomes()) * len(d.cues))
	if !sim.finalOnly {
		numbers += 1.5 * d.trials()
	}
	return (sim.finalOnly || sim.every == 1) && numbers*float64(sim.subjects) <= float64(ledgerNumbers)
}

// A clerk fills in a ledger, two subjects at a time.
type clerk struct {
	_ padding
	*simulation
	*run
	dealer dealer
	lanes  [2]lane
	_      padding
}

func newClerk(sim *simulation, r *run) *clerk {
	c := &clerk{simulation: sim, run: r}
	for i := range c.lanes {
		c.lanes[i].weights = unshared(len(sim.design.cues) + 1)
		if sim.finalOnly {
			c.lanes[i].predictions = make([]float64, r.trials)
		}
	}
	return c
}

var errNotFinite = errors.New("a weight is not finite")

func (c *clerk) runBlock(b *block) ([]Divergence, error) {
	for first := b.from; first < b.to; first += 2 {
		subjects := [2]int{first, min(first+1, b.to-1)} // an odd one out runs beside itself
		for i, subject := range subjects {
			c.prepare(&c.lanes[i], subject)
		}
		c.ledger.table.learn(c.lanes[0], c.lanes[1])
		for i, subject := range subjects {
			if !c.enter(&c.lanes[i], subject) {
				return nil, errNotFinite
			}
		}
	}
	return nil, nil
}

func (c *clerk) prepare(l *lane, subject int) {
	copy(l.weights, c.ledger.start.V)
	trials := c.trials
	if !c.finalOnly {
		l.order, l.predictions = ofSubject(c.ledger.order, subject, trials), ofSubject(c.ledger.predictions, subject, trials)
	}
	if c.dealt != nil {
		l.order = ofSubject(c.dealt, subject, trials)
	} else {
		l.order = c.dealer.order(l.order[:0], c.schedule, newSubjectSeed(c.seed, c.index, subject))
	}
}

// enter keeps a subject's final weights and probes, and reports whether they are
// finite. A prediction or a weight that was ever not has left a weight that is not.
func (c *clerk) enter(l *lane, subject int) bool {
	copy(ofSubject(c.ledger.final, subject, len(c.design.cues)), l.weights)
	probes := ofSubject(c.predictions, subject, len(c.probes))
	clear(probes)
	for t := 0; len(probes) > 0 && t < len(l.order); t++ {
		if i := c.steps[l.order[t]].probe; i != notProbe {
			probes[i] += l.predictions[t] / float64(c.probes[i].count)
		}
	}
	return allFinite(l.weights) && allFinite(probes)
}

// fromLedger is [simulation.histories] for a run with a ledger.
func (sim *simulation) fromLedger(r *run, offset, rows, from, to int) iter.Seq2[[]float64, int] {
	l, trials := r.ledger, r.trials
	c := sim.columns[slices.IndexFunc(sim.columns, func(c column) bool { return offset < c.offset+c.size(len(l.start.V)) })]
	cue := offset - c.offset
	return func(yield func([]float64, int) bool) {
		history := slices.Repeat([]float64{math.NaN()}, rows)
		var gains []float64
		if c.declared == weightVariable && rows > 1 {
			gains = l.table.of(cue)
		} else if c.State {
			history = slices.Repeat(l.start.variables[c.declared].values[cue:cue+1], rows)
		}
		for subject := from; subject < to; subject++ {
			var order []int32
			var predictions []float64
			if rows > 1 {
				order, predictions = ofSubject(l.order, subject, trials), ofSubject(l.predictions, subject, trials)
			}
			switch c.declared {
			case outcomeVariable:
				for t, i := range order {
					if history[t] = r.steps[i].Outcome; r.steps[i].probe != notProbe {
						history[t] = math.NaN()
					}
				}
			case predictionVariable:
				for t, p := range predictions {
					history[t] = 0 + p // a sum starts from 0, so it is never −0
				}
			case weightVariable:
				v := l.start.V[cue]
				for t, i := range order {
					history[t] = v
					v += gains[i] * (l.table[i].outcome - predictions[t])
				}
				history[rows-1] = l.final[subject*len(l.start.V)+cue]
			}
			if !yield(history, 1) {
				return
			}
		}
	}
}
