package conditioning

import (
	"errors"
	"fmt"
	"slices"
)

// Stepped says how long a timed model's step is, in the units that the trials'
// times are written in. With a Step of 200, A[0-800]+ is A[0-4]+ to the model.
// [Set] wraps any model in it when given the parameter "step".
//
// A cue is on in every step that it touches, and an outcome comes at the end of
// the step in which it falls. What is recorded for each step is for the model's steps.
// A Step of 1 insists on the times as they are: see [State.Bridges].
type Stepped struct {
	Model Model
	Step  int `max:"100000" min:"1"`
}

// Start implements [Model].
func (m Stepped) Start(s *State) Learner {
	s.step = m.Step
	s.insisted = s.insisted || m.Step == 1
	return m.Model.Start(s)
}

// ErrShortStep is within the error of a timed model whose trials have too many steps for it: see [State.Bridges].
var ErrShortStep = errors.New("a step is too short for this model")

// Bridges declares, in Start, the most steps from a cue's onset to an outcome
// over which the rule can still learn. Rates of fading are for one step, so past
// that its predictions would say more about the unit of time than about the
// theory. Such trials fail the simulation, unless the model is [Stepped] by 1.
func (s *State) Bridges(steps int) {
	if s.insisted || s.measured().delay <= steps {
		return
	}
	asWritten := measure(s.extent.trials, len(s.cues), 1)
	step := suitableStep(asWritten.trials, asWritten.delay, steps)
	s.Fail(fmt.Errorf("%w: an outcome comes %d steps after its cue begins, and with these parameters the model bridges only %d; "+
		"set step=%d to make each step last %[4]d units of time, or step=1 to insist on the times as they are",
		ErrShortStep, s.measured().delay, steps, step))
}

// suitableStep returns a step that brings a delay well within what a model bridges.
// Of those that are near enough, it prefers one that needs no time to be rounded.
func suitableStep(trials []Presentation, delay, bridged int) int {
	wanted := min(bridged, max(2, bridged/4)) // it takes two steps to tell early from late
	least := wholeSteps(delay, max(1, wanted))
	for step := least; step < 2*least; step++ {
		roundsCue := func(c Cue) bool { return c.On%step != 0 || c.Off%step != 0 }
		rounds := func(t Presentation) bool {
			return t.Timing.OutcomeAt%step != 0 || slices.ContainsFunc(t.Cues, roundsCue)
		}
		if !slices.ContainsFunc(trials, rounds) {
			return step
		}
	}
	return least
}

// wholeSteps returns how many steps it takes to cover a time.
func wholeSteps(time, step int) int { return (time + step - 1) / step }

// inSteps returns the trial with its times in steps of a length, and its cues in the storage of room.
func (t *Presentation) inSteps(step int, room []Cue) Presentation {
	coarse := *t
	coarse.Timing = Timing{Steps: wholeSteps(t.Timing.Steps, step), OutcomeAt: wholeSteps(t.Timing.OutcomeAt, step)}
	coarse.Cues = room[:0]
	for _, c := range t.Cues {
		c.On /= step
		c.Off = wholeSteps(c.Off, step)
		coarse.Cues = append(coarse.Cues, c)
	}
	return coarse
}

// delay returns the time from the onset of the last cue before the outcome to
// that outcome. An earlier cue, such as a context, may well have faded by then.
// It is 0 if there is no outcome, or no cue comes before it.
func (t *Presentation) delay() int {
	if t.Probe || t.Outcome == 0 {
		return 0
	}
	delay := 0
	for _, c := range t.Cues {
		own := t.Timing.OutcomeAt - t.Timing.During(c).On
		if own > 0 && (delay == 0 || own < delay) {
			delay = own
		}
	}
	return delay
}
