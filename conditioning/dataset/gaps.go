package dataset

import (
	"fmt"
	"math"
)

// gaps counts the trials that subjects' numbering skips. A model learns nothing
// from a trial that has no row, though the subject did, so its estimates are off.
type gaps struct {
	subjects int
	trials   float64
	first    location // the row after the first gap
}

func (g *gaps) find(n numbering) {
	skipped, first := 0.0, 0
	counts := trialName.MatchString(loose(n.counter.name)) // or it may be a clock
	for i := 1; i < len(n.numbers); i++ {
		step := n.numbers[i] - n.numbers[i-1]
		switch {
		case step != math.Trunc(step):
			return
		case step == 1:
			counts = true
		case step > 1:
			if skipped == 0 {
				first = n.trials[i]
			}
			skipped += step - 1
		}
	}
	if skipped == 0 || !counts || !countsTrials(n.counter) {
		return
	}
	if g.subjects == 0 {
		g.first = n.person.at(first)
	}
	g.subjects++
	g.trials += skipped
}

func (g gaps) String() string {
	return fmt.Sprintf("The trial numbers of %d of the subjects have gaps, which skip %.0f in all (the first is before %v). "+
		"Nothing is learned from a trial that has no row: if it took place, keep its row and leave only the response blank.", g.subjects, g.trials, g.first)
}
