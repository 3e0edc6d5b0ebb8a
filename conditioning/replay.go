package conditioning

import "slices"

// Replay takes a model through one subject's trials, as [Data.Predict] does, and
// records all its variables. Subjects count from 1.
func (d Data) Replay(m Model, subject int, options ...Option) (*Result, error) {
	if err := checkSubject(subject, len(d.Subjects)); err != nil {
		return nil, err
	}
	one := d.Subjects[subject-1]
	if err := (Data{Cues: d.Cues, Subjects: []Subject{one}}).Check(); err != nil {
		return nil, err
	}
	sim, err := newSimulation(one.labels(d.Cues), m, append(slices.Clip(options), Subjects(1)))
	if err != nil {
		return nil, err
	}
	sim.firstSubject = one.index(subject - 1)
	sim.ownSeed = new(seedOfID(one.ID))
	sim.extent = extent{trials: one.Trials}

	// The model meets the subject's own trials, and none that are drawn from the labels.
	var trials []*Presentation
	for _, t := range one.Trials {
		trials = append(trials, new(t.kept()))
	}
	sim.schedules[0].dealt = &dealt{seed: sim.seed, subjects: [][]*Presentation{trials}}
	sim.schedules[0].replayed = true
	return sim.run()
}

// labels returns a design with a type for each of the subject's trials, by which
// a result names its phases and stimuli.
func (s *Subject) labels(cues []string) Design {
	byPhase := make([][]trialType, 1)
	for _, t := range s.Trials {
		for len(byPhase) <= t.Position.Phase {
			byPhase = append(byPhase, nil)
		}
		last := len(byPhase) - 1
		byPhase[last] = append(byPhase[last], t.trialType(cues))
	}
	group := Group{Name: s.Group}
	for _, types := range byPhase {
		group.Phases = append(group.Phases, newPhase(blocked, types))
	}
	return Design{groups: []Group{group}, cues: cues}
}

// trialType returns the trial as a design would hold it.
func (t *Presentation) trialType(cues []string) trialType {
	one := trialType{count: 1, probe: t.Probe, Timing: t.Timing}
	for _, c := range t.Cues {
		shown := stimulus{name: cues[c.Index], intensity: c.Intensity}
		if t.Timing.Steps > 0 {
			shown.Span = t.Timing.During(c)
		}
		one.stimuli = append(one.stimuli, shown)
	}
	if !t.Probe {
		one.outcomes = []reinforcer{{name: defaultOutcome, value: t.Outcome, percent: 100, at: t.Timing.OutcomeAt}}
	}
	return one
}
