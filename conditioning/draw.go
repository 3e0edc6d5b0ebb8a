package conditioning

import (
	"iter"
	"math/rand/v2"
	"slices"
)

// A drawer draws subjects' trials from a schedule. It keeps its buffers from
// one subject to the next.
type drawer struct {
	*schedule
	trialSource, probeSource rand.PCG
	trialRand, probeRand     *rand.Rand
	order                    []int32
	drawn                    history
}

// A history identifies the trials that generators have made for a subject, by
// which they can be recognised when they are made again.
type history struct {
	trials int
	sum    checksum
}

func newDrawer(sc *schedule) *drawer {
	d := &drawer{schedule: sc}
	d.trialRand = rand.New(&d.trialSource)
	d.probeRand = rand.New(&d.probeSource)
	return d
}

// trials yields one subject's trials. Every outcome's schedule gets the same
// draws. A generated trial is overwritten by the next: see [Presentation.kept].
func (d *drawer) trials(seed uint64, subject int) iter.Seq[*Presentation] {
	d.drawn = history{}
	if trials, ok := d.dealt.of(seed, subject); ok {
		return slices.Values(trials)
	}
	return func(yield func(*Presentation) bool) {
		own := newSubjectSeed(seed, d.index, subject)
		d.trialSource.Seed(own.stream(trialStream))
		d.probeSource.Seed(own.stream(probeStream))
		for i := range d.phases {
			p := &d.phases[i]
			if p.generator != nil && !d.generate(p, yield) {
				return
			}
			for _, index := range d.arrange(p) {
				if !yield(d.settle(d.origins[index])) {
					return
				}
			}
		}
	}
}

// arrange returns one subject's order of a phase's trial types.
func (d *drawer) arrange(p *scheduledPhase) []int32 {
	learning := p.learning
	if p.shuffled {
		d.order = shuffle(d.trialRand, d.order, learning)
		learning = d.order
	}
	if len(p.probes) == 0 {
		return learning
	}
	// Each place goes to a probe with the chance that spreads them evenly.
	probes := shuffle(d.probeRand, nil, p.probes)
	merged := make([]int32, len(learning)+len(probes))
	for i := range merged {
		if d.probeRand.IntN(len(merged)-i) < len(probes) {
			merged[i] = probes[0]
			probes = probes[1:]
		} else {
			merged[i] = learning[0]
			learning = learning[1:]
		}
	}
	return merged
}

// shuffle returns trials in a random order, in the storage of buffer.
func shuffle(rng *rand.Rand, buffer, trials []int32) []int32 {
	order := slices.Grow(buffer[:0], len(trials))[:len(trials)]
	for i, t := range trials {
		j := rng.IntN(i + 1)
		order[i] = order[j]
		order[j] = t
	}
	return order
}

// settle draws the outcomes that a trial type leaves to chance.
func (d *drawer) settle(o *origin) *Presentation {
	t := &o.delivered
	for _, c := range o.chances {
		if d.trialRand.Float64()*100 < c.percent {
			continue
		}
		if c.other == ownOutcome && t == &o.delivered {
			t = &o.omitted // by far the commonest case, so the schedule has it ready
		} else {
			t = t.without(c.other)
		}
	}
	return t
}

// without returns a copy of the trial that lacks one outcome.
func (t *Presentation) without(other int) *Presentation {
	less := *t
	if other == ownOutcome {
		less.Outcome = 0
		return &less
	}
	less.Others = slices.Clone(t.Others)
	less.Others[other] = 0
	return &less
}

// generate yields a generated phase's trials, and reports whether more are wanted.
func (d *drawer) generate(p *scheduledPhase, yield func(*Presentation) bool) bool {
	next := p.generator.subject(d.trialRand)
	x := make([]float64, len(p.cues))
	t := new(d.origins[p.first].delivered.kept())
	for range p.generator.trials {
		clear(x)
		t.Outcome = next(x)
		d.drawn.sum.add(t.Outcome)
		if us := slices.Index(d.others, defaultOutcome); us >= 0 {
			t.Others[us] = t.Outcome
			t.Outcome = 0
		}
		t.Cues = t.Cues[:0]
		for i, intensity := range x {
			if intensity != 0 {
				t.Cues = append(t.Cues, Cue{Index: p.cues[i], Intensity: intensity})
			}
			d.drawn.sum.add(intensity)
		}
		d.drawn.trials++
		if !yield(t) {
			return false
		}
	}
	return true
}

// kept returns a copy of the trial that shares no memory with it.
func (t *Presentation) kept() Presentation {
	own := *t
	own.Cues = slices.Clone(t.Cues)
	own.Others = slices.Clone(t.Others)
	return own
}
