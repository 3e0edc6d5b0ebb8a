package conditioning

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
)

// batch is the most trials that a dealer hands over at once.
const batch = 1024

// A dealer draws subjects' trials. It keeps its buffers from one to the next.
type dealer struct {
	trialSource, probeSource rand.PCG
	trials, probes           *rand.Rand
	order, spare             []int32
	steps                    []step
	cues                     []Cue
}

// deal calls play with one subject's trials, which are steps[i] for each i in
// order, a batch at a time and for as long as it returns true. Every outcome's
// schedule gets the same draws.
func (d *dealer) deal(sc *schedule, seed subjectSeed, play func(steps []step, order []int32) bool) {
	if d.trials == nil {
		d.trials, d.probes = rand.New(&d.trialSource), rand.New(&d.probeSource)
	}
	d.trialSource.Seed(seed.stream(trialStream))
	d.probeSource.Seed(seed.stream(probeStream))
	for i := range sc.phases {
		p := &sc.phases[i]
		if p.generator != nil && !d.generate(sc, int32(i), play) {
			return
		}
		for order := d.arrange(p); len(order) > 0; order = order[min(batch, len(order)):] {
			if !play(p.steps, d.withhold(p, order[:min(batch, len(order))], sc.outcome)) {
				return
			}
		}
	}
}

// arrange returns one subject's order of trial types.
func (d *dealer) arrange(p *scheduledPhase) []int32 {
	learning := p.learning
	if p.shuffled {
		d.order = shuffle(d.trials, d.order, learning)
		learning = d.order
	}
	if len(p.probes) == 0 {
		return learning
	}
	probes := shuffle(d.probes, nil, p.probes)
	merged := make([]int32, len(learning)+len(probes))
	for i := range merged {
		if d.probes.IntN(len(merged)-i) < len(probes) {
			merged[i], probes = probes[0], probes[1:]
		} else {
			merged[i], learning = learning[0], learning[1:]
		}
	}
	return merged
}

func shuffle(rng *rand.Rand, buffer, trials []int32) []int32 {
	order := slices.Grow(buffer[:0], len(trials))[:len(trials)]
	for i, t := range trials {
		j := rng.IntN(i + 1)
		order[i] = order[j]
		order[j] = t
	}
	return order
}

// withhold settles the outcomes that are left to chance.
func (d *dealer) withhold(p *scheduledPhase, order []int32, outcome string) []int32 {
	if p.outcomes == nil {
		return order
	}
	d.spare = append(d.spare[:0], order...)
	for t, kind := range order {
		for i := range p.outcomes[kind] {
			if r := &p.outcomes[kind][i]; r.percent != 100 && d.trials.Float64()*100 >= r.percent && r.name == outcome {
				d.spare[t] += int32(len(p.outcomes))
			}
		}
	}
	return d.spare
}

func (d *dealer) generate(sc *schedule, phase int32, play func([]step, []int32) bool) bool {
	p := &sc.phases[phase]
	next, x := p.generator.subject(d.trials), make([]float64, len(p.generated))
	for left := p.generator.trials; left > 0; left -= len(d.steps) {
		d.steps, d.spare, d.cues = d.steps[:0], d.spare[:0], d.cues[:0]
		for t := range min(left, 64) {
			clear(x)
			st, first := step{Trial: Trial{Outcome: next(x)}, probe: notProbe, phase: phase}, len(d.cues)
			if sc.outcome != defaultOutcome {
				st.Outcome = 0
			}
			for i, intensity := range x {
				if intensity != 0 {
					d.cues = append(d.cues, Cue{p.generated[i], intensity})
				}
			}
			st.Cues = slices.Clip(d.cues[first:])
			d.steps, d.spare = append(d.steps, st), append(d.spare, int32(t))
		}
		if !play(d.steps, d.spare) {
			return false
		}
	}
	return true
}

// dealt holds the trials of a design's first subjects, drawn in advance.
type dealt struct {
	seed      uint64
	schedules []*schedule
	hands     [][][]hand // by schedule, subject and batch
}

type hand struct {
	steps []step
	order []int32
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
	d.dealt = &dealt{seed: set.seed, schedules: newSchedules(d)}
	for _, sc := range d.dealt.schedules {
		if slices.ContainsFunc(sc.Phases, func(p Phase) bool { return p.generator != nil }) {
			return Design{}, errors.New("a generated phase cannot be dealt in advance")
		}
		var dealer dealer
		hands := make([][]hand, set.subjects)
		for subject := range hands {
			dealer.deal(sc, newSubjectSeed(set.seed, sc.index, subject), func(steps []step, order []int32) bool {
				hands[subject] = append(hands[subject], hand{steps, slices.Clone(order)})
				return true
			})
		}
		d.dealt.hands = append(d.dealt.hands, hands)
	}
	return d, nil
}
