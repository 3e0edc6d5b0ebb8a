package conditioning

import (
	"iter"
	"math/rand/v2"
	"slices"
)

// A schedule is a group made ready to run, with its names turned into indices.
type schedule struct {
	Group
	index  int // the group's place in the design
	phases []scheduledPhase
	probes []scheduledProbe
}

type scheduledPhase struct {
	random    bool
	types     []scheduledType
	learning  []int32 // indices into types, one for each trial
	probes    []int32 // in a random phase, the probes, kept apart from learning
	generator *generator
	generated []int // the index of each of the generator's cues
}

type scheduledType struct {
	cues     []Cue
	outcomes []reinforcer
	probe    int // an index into schedule.probes, or notProbe
}

const notProbe = -1

// A scheduledProbe stands for all tests of one stimulus in one phase.
type scheduledProbe struct {
	phase    int
	stimulus string
	count    int
}

func newSchedule(d Design, group int) *schedule {
	index := make(map[string]int, len(d.cues))
	for i, name := range d.cues {
		index[name] = i
	}
	sc := &schedule{Group: d.groups[group], index: group}
	for n, p := range sc.Phases {
		sp := scheduledPhase{random: p.order == shuffled && len(p.types) > 1, generator: p.generator}
		if p.generator != nil {
			for _, name := range p.generator.cues {
				sp.generated = append(sp.generated, index[name])
			}
		}
		probes := map[string]int{}
		for _, t := range p.types {
			st := scheduledType{outcomes: t.outcomes, probe: notProbe}
			for _, c := range t.stimuli {
				if c.intensity != 0 {
					st.cues = append(st.cues, Cue{index[c.name], c.intensity})
				}
			}
			if t.probe && t.count > 0 {
				st.probe = sc.addProbe(probes, n+1, t)
			}
			sp.types = append(sp.types, st)
		}
		for _, i := range p.listed() {
			if sp.random && p.types[i].probe {
				sp.probes = append(sp.probes, i)
			} else {
				sp.learning = append(sp.learning, i)
			}
		}
		sc.phases = append(sc.phases, sp)
	}
	return sc
}

func (sc *schedule) addProbe(inPhase map[string]int, phase int, t trialType) int {
	name := t.compound()
	i, known := inPhase[name]
	if !known {
		i = len(sc.probes)
		inPhase[name] = i
		sc.probes = append(sc.probes, scheduledProbe{phase: phase, stimulus: name})
	}
	sc.probes[i].count += t.count
	return i
}

// listed returns the type of each trial, before any shuffling.
func (p Phase) listed() []int32 {
	var trials, left []int32
	for i, t := range p.types {
		if p.order != alternating {
			trials = append(trials, slices.Repeat([]int32{int32(i)}, t.count)...)
		} else if t.count > 0 {
			left = append(left, int32(i))
		}
	}
	for round := 1; len(left) > 0; round++ {
		trials = append(trials, left...)
		left = slices.DeleteFunc(left, func(i int32) bool { return p.types[i].count == round })
	}
	return trials
}

// trials yields one subject's trials as they bear on one outcome, each with
// its index in sc.probes. Every outcome sees the same draws.
func (sc *schedule) trials(seed subjectSeed, outcome string) iter.Seq2[Trial, int] {
	return func(yield func(Trial, int) bool) {
		rng, probeRNG := seed.stream(trialStream), seed.stream(probeStream)
		for i := range sc.phases {
			p := &sc.phases[i]
			if p.generator != nil && !p.generate(rng, int32(i), outcome, yield) {
				return
			}
			for _, j := range p.arrange(rng, probeRNG) {
				t := &p.types[j]
				if !yield(Trial{t.cues, t.draw(rng, outcome), t.probe != notProbe, int32(i), j}, t.probe) {
					return
				}
			}
		}
	}
}

// arrange returns one subject's order of trial types.
func (p *scheduledPhase) arrange(rng, probeRNG *rand.Rand) []int32 {
	if !p.random {
		return p.learning
	}
	learning := permuted(rng, p.learning)
	if len(p.probes) == 0 {
		return learning
	}
	probes := permuted(probeRNG, p.probes)
	merged := make([]int32, len(learning)+len(probes))
	for i := range merged {
		if probeRNG.IntN(len(merged)-i) < len(probes) {
			merged[i], probes = probes[0], probes[1:]
		} else {
			merged[i], learning = learning[0], learning[1:]
		}
	}
	return merged
}

func permuted(rng *rand.Rand, trials []int32) []int32 {
	order := make([]int32, len(trials))
	for i, t := range trials {
		j := rng.IntN(i + 1)
		order[i] = order[j]
		order[j] = t
	}
	return order
}

func (t *scheduledType) draw(rng *rand.Rand, outcome string) float64 {
	value := 0.0
	for i := range t.outcomes {
		r := &t.outcomes[i]
		if (r.percent == 100 || rng.Float64()*100 < r.percent) && r.name == outcome {
			value = r.value
		}
	}
	return value
}

func (p *scheduledPhase) generate(rng *rand.Rand, phase int32, outcome string, yield func(Trial, int) bool) bool {
	next := p.generator.subject(rng)
	x, cues := make([]float64, len(p.generated)), make([]Cue, 0, len(p.generated))
	for range p.generator.trials {
		clear(x)
		t := Trial{Cues: cues, Outcome: next(x), Phase: phase}
		if outcome != defaultOutcome {
			t.Outcome = 0
		}
		for i, intensity := range x {
			if intensity != 0 {
				t.Cues = append(t.Cues, Cue{p.generated[i], intensity})
			}
		}
		if !yield(t, notProbe) {
			return false
		}
	}
	return true
}
