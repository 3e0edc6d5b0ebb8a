package conditioning

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-pavlov/pavlov/conditioning/internal/limit"
)

// Timing is the course of a trial in time. Step t runs from time t to t+1. The
// zero Timing is that of an untimed trial: one step, with the outcome at its end.
// The times of the cues are in each [Cue].
type Timing struct {
	Steps     int // how long the trial lasts
	OutcomeAt int // when the outcome comes, or would have come
}

// A Span is the time for which a cue is on: steps On to Off − 1.
type Span struct{ On, Off int }

// Timing tells a Learner the timing of the trial in hand. For an untimed trial
// both numbers are 1. Package realtime is the easier way to write a rule that uses it.
func (s *State) Timing() Timing {
	return Timing{Steps: max(1, s.trial.Timing.Steps), OutcomeAt: max(1, s.trial.Timing.OutcomeAt)}
}

// Longest returns the steps of the longest trial that the subject could meet,
// and the most steps for which each cue is on.
func (s *State) Longest() (trial int, cues []int) {
	e := s.measured()
	return e.steps, slices.Clone(e.durations)
}

// During returns the time for which a cue is on in a trial of this timing.
func (t Timing) During(c Cue) Span {
	if c.Off == 0 {
		return Span{0, max(1, t.Steps)}
	}
	return Span{c.On, c.Off}
}

var errTooManySteps = fmt.Errorf("the limit is %d steps in a trial", limit.Steps)

func (s Span) check() error {
	switch {
	case s.On < 0:
		return fmt.Errorf("a cue cannot come on at time %d: a trial starts at 0", s.On)
	case s.Off <= s.On:
		return fmt.Errorf("a cue must go off after it comes on, but these times are %d and %d; one step from %d is [%d-%d]", s.On, s.Off, s.On, s.On, s.On+1)
	case s.Off > limit.Steps:
		return errTooManySteps
	}
	return nil
}

var errOutcomeAtZero = errors.New("an outcome comes at the end of a step, so its time is at least 1")

// checkTiming reports whether the times of a trial that was built by hand fit together.
func (t *Presentation) checkTiming() error {
	steps := max(1, t.Timing.Steps)
	if steps > limit.Steps {
		return errTooManySteps
	}
	if t.Timing != (Timing{}) && (t.Timing.OutcomeAt < 1 || t.Timing.OutcomeAt > t.Timing.Steps) {
		return fmt.Errorf("the outcome's time is %d, in a trial of %d steps", t.Timing.OutcomeAt, t.Timing.Steps)
	}
	for _, c := range t.Cues {
		span := t.Timing.During(c)
		if err := span.check(); err != nil {
			return err
		}
		if span.Off > steps {
			return fmt.Errorf("a cue is on until time %d, in a trial of %d steps", span.Off, steps)
		}
	}
	return nil
}

// settleTimes works out the times that a trial type leaves unsaid, given the
// steps that follow its last event. A type that comes to a single step is left untimed.
func (t *trialType) settleTimes(gap int) error {
	untimed := func(c stimulus) bool { return c.Off == 0 }
	timed := func(c stimulus) bool { return c.Off > 0 }
	if i := slices.IndexFunc(t.stimuli, untimed); i >= 0 && slices.ContainsFunc(t.stimuli, timed) {
		return fmt.Errorf("cue %q has no times, though another in its trial has: give times to all of a trial's cues or to none", t.stimuli[i].name)
	}
	for i := range t.stimuli {
		t.stimuli[i].Off = max(1, t.stimuli[i].Off)
	}
	t.OutcomeAt = cmp.Or(t.OutcomeAt, t.lastOffset())
	for i := range t.outcomes {
		t.outcomes[i].at = cmp.Or(t.outcomes[i].at, t.OutcomeAt)
	}
	if len(t.outcomes) > 0 {
		t.OutcomeAt = t.outcomes[0].at // the learner of an outcome that the trial lacks expects it then
	}
	if gap > limit.Steps-t.lastEvent() {
		return errTooManySteps
	}
	t.Steps = t.lastEvent() + gap
	if t.Steps > 1 {
		return nil
	}
	t.Timing = Timing{}
	for i := range t.stimuli {
		t.stimuli[i].Span = Span{}
	}
	for i := range t.outcomes {
		t.outcomes[i].at = 0
	}
	return nil
}

// lastOffset is when the outcome comes unless the trial says otherwise.
func (t trialType) lastOffset() int {
	last := 1
	for _, c := range t.stimuli {
		last = max(last, c.Off)
	}
	return last
}

func (t trialType) lastEvent() int {
	last := max(t.lastOffset(), t.OutcomeAt)
	for _, r := range t.outcomes {
		last = max(last, r.at)
	}
	return last
}

// An Interval is one block of a timing diagram: in the diagram of a Trial that
// lasts until End, a Row is on between two times. An outcome is an instant.
// It is an alias so that a package that draws it need not import this one.
type Interval = struct {
	Trial, Row    string
	From, To, End float64
}

// Intervals returns the timing diagram of each distinct kind of trial, or
// nothing if no trial is timed.
func (d Design) Intervals() []Interval {
	var all []Interval
	timed := false
	seen := map[string]bool{}
	for _, g := range d.groups {
		for _, p := range g.Phases {
			for _, t := range p.types {
				timed = timed || t.Steps > 0
				if kind := t.asTyped().kind(); !seen[kind] {
					seen[kind] = true
					all = append(all, t.intervals(kind)...)
				}
			}
		}
	}
	if !timed {
		return nil
	}
	return all
}

func (t trialType) intervals(kind string) []Interval {
	var all []Interval
	add := func(row string, from, to int) {
		all = append(all, Interval{Trial: kind, Row: row, From: float64(from), To: float64(to), End: float64(max(1, t.Steps))})
	}
	for _, c := range t.stimuli {
		if c.intensity != 0 {
			add(c.name, c.On, max(1, c.Off))
		}
	}
	for _, r := range t.outcomes {
		if r.value != 0 {
			add(r.name, max(1, r.at), max(1, r.at))
		}
	}
	return all
}
