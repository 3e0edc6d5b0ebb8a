package conditioning

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/go-pavlov/pavlov/conditioning/internal/limit"
)

// Data is what some subjects met and how they responded. Package dataset reads
// it from a file, and package fit fits models to it.
type Data struct {
	Cues     []string // in the order of [Cue.Index]
	Subjects []Subject
	Notes    []string // what the reader of a file skipped, hid or reordered
}

// A Subject is one person's or animal's trials, in order.
type Subject struct {
	ID        string
	Group     string   // such as patients or controls; a rule reads it with [State.Group]
	Rows      []int    // the file's row for each trial, if the data came from one
	Files     []string // the file for each trial, if the data came from several
	Trials    []Presentation
	Responses []float64 // one for each trial; NaN if it is missing
}

// Predict starts the model afresh for each subject, takes it through their
// trials, and appends its prediction for every trial to into. A prediction
// that is not finite is a [*Divergence].
//
// A rule that uses [State.Rand] gets a stream for each subject's ID. It is the
// same on every call, so that a fit searches a surface that holds still.
func (d Data) Predict(m Model, into []float64) ([]float64, error) {
	if err := checkParameters(m); err != nil {
		return nil, err
	}
	s := idleSubjects.Get().(*subject)
	defer idleSubjects.Put(s)
	s.cues = d.Cues
	predictions := &predictionList{into}
	for i := range d.Subjects {
		one := &d.Subjects[i]
		s.extent = extent{trials: one.Trials}
		if err := s.start(m, one.Group, i, seedOfID(one.ID)); err != nil {
			return nil, err
		}
		if err := s.run(context.Background(), one.trials, predictions); err != nil {
			return nil, one.explain(s, err)
		}
	}
	return predictions.all, nil
}

// idleSubjects saves setting one up for each of a fit's thousands of calls to Predict.
var idleSubjects = sync.Pool{New: func() any { return new(subject) }}

func (s *Subject) trials(yield func(*Presentation) bool) {
	for i := range s.Trials {
		if !yield(&s.Trials[i]) {
			return
		}
	}
}

// explain adds the place to an error, calling the subject by its own name.
func (s *Subject) explain(running *subject, err error) error {
	if errors.Is(err, errDiverged) {
		return running.explain(err, "data", defaultOutcome)
	}
	return fmt.Errorf("subject %q, trial %d: %w", s.ID, running.met, err)
}

// A predictionList is the witness of a fit, which reads nothing else.
type predictionList struct{ all []float64 }

func (*predictionList) before(*subject) {}

func (l *predictionList) after(s *subject) bool {
	l.all = append(l.all, *s.prediction)
	return finite(*s.prediction)
}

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
	types := make([]trialType, len(one.Trials))
	for i, t := range one.Trials {
		types[i] = t.trialType(d.Cues)
	}
	group := Group{Name: one.Group, Phases: []Phase{newPhase(blocked, types)}}
	thisSubject := func(s *settings) {
		s.subjects = 1
		s.firstSubject = subject - 1
		s.ownSeed = new(seedOfID(one.ID))
	}
	return Simulate(Design{groups: []Group{group}, cues: d.Cues}, m, append(slices.Clip(options), thisSubject)...)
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

// Check reports whether data built by hand is well formed.
func (d Data) Check() error {
	if len(d.Cues) > limit.Cues {
		return fmt.Errorf("the data has %d cues; the limit is %d", len(d.Cues), limit.Cues)
	}
	if len(d.Subjects) == 0 {
		return errors.New("the data has no subjects")
	}
	badCue := func(c Cue) bool { return c.Index < 0 || c.Index >= len(d.Cues) || !finite(c.Intensity) }
	for _, s := range d.Subjects {
		if len(s.Responses) != len(s.Trials) {
			return fmt.Errorf("subject %q has %d trials and %d responses", s.ID, len(s.Trials), len(s.Responses))
		}
		for n, t := range s.Trials {
			if !finite(t.Outcome) || math.IsInf(s.Responses[n], 0) || slices.ContainsFunc(t.Cues, badCue) {
				return fmt.Errorf("subject %q, trial %d: a cue is unknown, or a number is not finite", s.ID, n+1)
			}
			if err := t.checkTiming(); err != nil {
				return fmt.Errorf("subject %q, trial %d: %w", s.ID, n+1, err)
			}
		}
	}
	return nil
}
