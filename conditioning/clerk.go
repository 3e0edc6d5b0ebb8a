package conditioning

import "errors"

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

// enter keeps a subject's final weights and probes, and reports whether it stayed
// finite. The last weights tell: an infinity or a NaN on any trial never leaves them.
func (c *clerk) enter(l *lane, subject int) bool {
	copy(ofSubject(c.ledger.final, subject, len(c.design.cues)), l.weights)
	probes := ofSubject(c.predictions, subject, len(c.probes))
	clear(probes)
	for t := 0; len(probes) > 0 && t < len(l.order); t++ {
		if i := c.steps[l.order[t]].probe; i != notProbe {
			probes[i] += l.predictions[t] / float64(c.probes[i].count)
		}
	}
	return allFinite(l.weights)
}
