package conditioning

import "slices"

// A schedule is a group's trials as they bear on one outcome, with names
// turned into indices.
type schedule struct {
	Group
	index   int // the group's place in the design
	outcome string
	trials  int    // of each subject
	steps   []step // for each phase, its trial types and then, if left to chance, each without its outcome
	phases  []scheduledPhase
	probes  []scheduledProbe
}

type scheduledPhase struct {
	first    int32      // where its steps begin
	chances  [][]chance // by type, if any has one
	shuffled bool       // whether learning has types to shuffle
	learning []int32    // indices into steps, one for each trial
	probes   []int32    // in a random phase, the probes, kept apart from learning

	generator *generator
	generated []int // the index of each of the generator's cues
}

// A chance is the draw for one outcome of a trial type. If it fails, the trial
// is skip steps further on. That is 0 for an outcome other than the schedule's.
type chance struct {
	percent float64
	skip    int32
}

// A step is a trial with what the simulator knows about it.
type step struct {
	Trial
	probe       int32 // an index into schedule.probes, or notProbe
	phase, kind int32
}

const notProbe = -1

// A scheduledProbe stands for all tests of one stimulus in one phase.
type scheduledProbe struct {
	phase    int
	stimulus string
	count    int
}

// newSchedules returns a schedule for each group and outcome.
func newSchedules(d Design) []*schedule {
	index := make(map[string]int, len(d.cues))
	for i, name := range d.cues {
		index[name] = i
	}
	var all []*schedule
	for i, g := range d.groups {
		for _, outcome := range d.Outcomes() {
			sc := &schedule{Group: g, index: i, outcome: outcome, trials: g.Len()}
			for _, p := range g.Phases {
				sc.addPhase(p, index)
			}
			all = append(all, sc)
		}
	}
	return all
}

func (sc *schedule) addPhase(p Phase, index map[string]int) {
	sp, steps := scheduledPhase{generator: p.generator, first: int32(len(sc.steps))}, make([]step, 2*len(p.types))
	if p.generator != nil {
		for _, name := range p.generator.cues {
			sp.generated = append(sp.generated, index[name])
		}
	}
	probes, learningTypes := map[string]int{}, 0
	for i, t := range p.types {
		st := step{probe: notProbe, phase: int32(len(sc.phases)), kind: int32(i)}
		for _, c := range t.stimuli {
			if c.intensity != 0 {
				st.Cues = append(st.Cues, Cue{index[c.name], c.intensity})
			}
		}
		if !t.probe {
			learningTypes++
		} else if t.count > 0 {
			st.probe = int32(sc.addProbe(probes, len(sc.phases)+1, t))
		}
		steps[len(p.types)+i] = st
		for _, r := range t.outcomes {
			c := chance{percent: r.percent}
			if r.name == sc.outcome {
				st.Outcome, c.skip = r.value, int32(len(p.types))
			}
			if r.percent == 100 {
				continue
			}
			if sp.chances == nil {
				sp.chances = make([][]chance, len(p.types))
			}
			sp.chances[i] = append(sp.chances[i], c)
		}
		steps[i] = st
	}
	if sp.chances == nil {
		steps = steps[:len(p.types)]
	}
	sc.steps = append(sc.steps, steps...)
	sp.shuffled = p.order == shuffled && learningTypes > 1
	for _, i := range p.listed() {
		if p.order == shuffled && len(p.types) > 1 && p.types[i].probe {
			sp.probes = append(sp.probes, sp.first+i)
		} else {
			sp.learning = append(sp.learning, sp.first+i)
		}
	}
	sc.phases = append(sc.phases, sp)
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
