package conditioning

import (
	"math/rand/v2"
	"slices"
)

// batch is the most trials that a dealer hands over at once.
const batch = 1024

// A dealer draws subjects' trials. It keeps its buffers from one to the next.
type dealer struct {
	trialSource, probeSource rand.PCG
	trials, probes           *rand.Rand
	shuffled, spare          []int32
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
		for order := range slices.Chunk(d.arrange(p), batch) {
			if !play(sc.steps, d.withhold(p, order)) {
				return
			}
		}
	}
}

// order appends all one subject's trials, as indices into the steps of a
// schedule that has no generated phase.
func (d *dealer) order(to []int32, sc *schedule, seed subjectSeed) []int32 {
	d.deal(sc, seed, func(_ []step, order []int32) bool {
		to = append(to, order...)
		return true
	})
	return to
}

// arrange returns one subject's order of trial types.
func (d *dealer) arrange(p *scheduledPhase) []int32 {
	learning := p.learning
	if p.shuffled {
		d.shuffled = shuffle(d.trials, d.shuffled, learning)
		learning = d.shuffled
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
func (d *dealer) withhold(p *scheduledPhase, order []int32) []int32 {
	if p.chances == nil {
		return order
	}
	d.spare = append(d.spare[:0], order...)
	for t, i := range order {
		for _, c := range p.chances[i-p.first] {
			skip := c.skip
			if d.trials.Float64()*100 < c.percent {
				skip = 0 // not a branch, which could not be predicted
			}
			d.spare[t] += skip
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
