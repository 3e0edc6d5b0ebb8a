package conditioning

import (
	"errors"
	"fmt"
	"slices"
)

// dealt holds the trials of a design's first subjects, drawn in advance.
type dealt struct {
	seed      uint64
	schedules []*schedule
	subjects  int
	orders    [][]int32 // for each schedule, by subject and trial
}

// Dealt returns the design with each subject's trials drawn now, for the
// [Subjects] and [Seed] given. Results are unchanged, but running many models
// on it no longer repeats the shuffling. It cannot have a generated phase.
func (d Design) Dealt(options ...Option) (Design, error) {
	set, err := newSettings(options)
	if err != nil {
		return Design{}, err
	}
	if trials := d.trials() * float64(set.subjects); trials > maxRecorded {
		return Design{}, fmt.Errorf("cannot deal %.3g trials in advance: the limit is %.3g", trials, float64(maxRecorded))
	}
	d.dealt = &dealt{seed: set.seed, subjects: set.subjects, schedules: newSchedules(d)}
	for _, sc := range d.dealt.schedules {
		if slices.ContainsFunc(sc.Phases, func(p Phase) bool { return p.generator != nil }) {
			return Design{}, errors.New("a generated phase cannot be dealt in advance")
		}
		var dealer dealer
		order := make([]int32, 0, set.subjects*sc.trials)
		for subject := range set.subjects {
			order = dealer.order(order, sc, newSubjectSeed(set.seed, sc.index, subject))
		}
		d.dealt.orders = append(d.dealt.orders, order)
	}
	return d, nil
}

// redeal calls play with an order drawn in advance, in the batches of [dealer.deal].
func (sc *schedule) redeal(order []int32, play func(steps []step, order []int32) bool) {
	for _, p := range sc.phases {
		trials := len(p.learning) + len(p.probes)
		for order := range slices.Chunk(order[:trials], batch) {
			if !play(sc.steps, order) {
				return
			}
		}
		order = order[trials:]
	}
}
