package conditioning

import "slices"

// A schedule is a group's trials as they bear on one outcome, with names
// turned into indices. A [drawer] makes each subject's trials from it.
type schedule struct {
	Group
	index   int // the group's place in the design
	outcome string
	others  []string // the design's other outcomes
	trials  int      // of each subject

	origins []*origin
	phases  []scheduledPhase
	probes  []scheduledProbe
	dealt   *dealt

	replayed bool // whether it is a subject of some data, each of whose trials is its own origin
}

// An origin is where in a group's design a trial comes from: one of a phase's
// trial types, or a generated phase as a whole.
type origin struct {
	index          int // in schedule.origins
	phase, inPhase int
	probe          int // an index into schedule.probes, if it is a probe

	chances            []chance
	delivered, omitted Presentation // the trial with the schedule's outcome, and without
}

// A chance is an outcome that comes on only some trials of a type.
type chance struct {
	other   int // an index into schedule.others, or ownOutcome
	percent float64
}

const ownOutcome = -1

type scheduledPhase struct {
	first    int     // the index of its first origin
	learning []int32 // an index into schedule.origins for each trial, before any shuffling
	probes   []int32 // in a shuffled phase the probes are kept apart, so that they cannot alter the order of the rest
	shuffled bool

	generator *generator
	cues      []int // the index of each of the generator's cues
}

// A scheduledProbe stands for all tests of one stimulus in one phase.
type scheduledProbe struct {
	phase    int
	stimulus string
	count    int
}

// schedules returns a schedule for each group and outcome.
func (d Design) schedules() []*schedule {
	if d.dealt != nil {
		return d.dealt
	}
	cueIndex := d.cueIndex()
	var all []*schedule
	for group := range d.groups {
		for _, outcome := range d.Outcomes() {
			all = append(all, newSchedule(d, group, outcome, cueIndex))
		}
	}
	return all
}

func (d Design) cueIndex() map[string]int {
	index := make(map[string]int, len(d.cues))
	for i, name := range d.cues {
		index[name] = i
	}
	return index
}

func newSchedule(d Design, group int, outcome string, cueIndex map[string]int) *schedule {
	g := d.groups[group]
	sc := &schedule{Group: g, index: group, outcome: outcome, trials: g.Len()}
	sc.others = slices.DeleteFunc(d.Outcomes(), func(name string) bool { return name == outcome })
	for _, p := range g.Phases {
		if p.generator != nil {
			sc.addGenerated(p.generator, cueIndex)
		} else {
			sc.addListed(p, cueIndex)
		}
	}
	return sc
}

func (sc *schedule) generated() bool {
	return slices.ContainsFunc(sc.Phases, func(p Phase) bool { return p.generator != nil })
}

func (sc *schedule) newOrigin(inPhase int) *origin {
	o := &origin{index: len(sc.origins), phase: len(sc.phases), inPhase: inPhase}
	o.omitted = Presentation{Position: Position{Phase: o.phase, Type: inPhase}, Others: make([]float64, len(sc.others))}
	o.delivered = o.omitted
	sc.origins = append(sc.origins, o)
	return o
}

// originOf returns the origin of a subject's nth trial, counting from 1.
func (sc *schedule) originOf(t *Presentation, n int) *origin {
	if sc.replayed {
		return sc.origins[n-1]
	}
	return sc.origins[sc.phases[t.Position.Phase].first+t.Position.Type]
}

func (sc *schedule) addGenerated(g *generator, cueIndex map[string]int) {
	o := sc.newOrigin(0)
	sp := scheduledPhase{first: o.index, generator: g}
	for _, name := range g.cues {
		sp.cues = append(sp.cues, cueIndex[name])
	}
	sc.phases = append(sc.phases, sp)
}

func (sc *schedule) addListed(p Phase, cueIndex map[string]int) {
	first := int32(len(sc.origins))
	probeOf := map[string]int{}
	learningTypes := 0
	for i, t := range p.types {
		o := sc.newOrigin(i)
		sc.describe(o, t, cueIndex)
		switch {
		case !t.probe:
			learningTypes++
		case t.count > 0:
			o.probe = sc.addProbe(probeOf, t)
		}
	}

	sp := scheduledPhase{first: int(first), shuffled: p.order == shuffled && learningTypes > 1}
	for _, i := range p.listed() {
		if p.order == shuffled && len(p.types) > 1 && p.types[i].probe {
			sp.probes = append(sp.probes, first+i)
		} else {
			sp.learning = append(sp.learning, first+i)
		}
	}
	sc.phases = append(sc.phases, sp)
}

// describe fills in the trials that a type gives to the learner of the schedule's outcome.
func (sc *schedule) describe(o *origin, t trialType, cueIndex map[string]int) {
	o.omitted.Probe = t.probe
	o.omitted.Timing = t.Timing
	for _, c := range t.stimuli {
		if c.intensity != 0 {
			o.omitted.Cues = append(o.omitted.Cues, Cue{Index: cueIndex[c.name], Intensity: c.intensity, On: c.On, Off: c.Off})
		}
	}
	size := 0.0
	for _, r := range t.outcomes {
		other := slices.Index(sc.others, r.name)
		if other == ownOutcome {
			size = r.value
			o.omitted.Timing.OutcomeAt = r.at
		} else {
			o.omitted.Others[other] = r.value
		}
		if r.percent != 100 {
			o.chances = append(o.chances, chance{other, r.percent})
		}
	}
	o.delivered = o.omitted
	o.delivered.Outcome = size
}

// addProbe returns the index of a probe of the phase that is being added.
func (sc *schedule) addProbe(probeOf map[string]int, t trialType) int {
	name := t.asTyped().compound()
	i, known := probeOf[name]
	if !known {
		i = len(sc.probes)
		probeOf[name] = i
		sc.probes = append(sc.probes, scheduledProbe{phase: len(sc.phases), stimulus: name})
	}
	sc.probes[i].count += t.count
	return i
}

// trialType returns the type that an origin stands for, as it was typed. A generated phase has none.
func (sc *schedule) trialType(o *origin) (t trialType, ok bool) {
	p := sc.Phases[o.phase]
	if p.generator != nil {
		return trialType{}, false
	}
	return p.types[o.inPhase].asTyped(), true
}

// listed returns the type of each trial, before any shuffling.
func (p Phase) listed() []int32 {
	var trials []int32
	var left []int32 // the types that still take turns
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
