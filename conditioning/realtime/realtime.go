// Package realtime is for rules that learn from moment to moment within a trial.
//
// A trial is cut into steps. In each, the stimuli are represented by [Features],
// and the value V is the weighted sum of those. A rule gives the error of a step
// and what to do about it. It then runs on the same simulator as any other
// model, which records "value" and "error" for every step. The trial's
// "prediction" is the value in the last step before the outcome is due, and a
// cue's "weight" is the value that it has, alone, in its first step.
package realtime

import (
	"fmt"

	"github.com/go-pavlov/pavlov/conditioning"
)

// A Step is one moment of a trial. Its slices are reused: copy what you want to keep.
type Step struct {
	Time    int       // from 0; the step runs from Time to Time+1
	Now     []Feature // those active in this step
	Next    []Feature // and in the next one, if the trial has one
	Outcome float64   // what arrives at the end of this step
	Last    bool      // whether the trial ends with it

	Stimuli []conditioning.Cue // all of the trial's, each with its On and Off
}

// A Rule is how weights are learned.
type Rule struct {
	// Value returns a step's V, for a rule in which that is not w·x; it may be nil.
	// It is called first, on probes too, and must learn nothing.
	Value func(Step) float64
	// Error returns a step's δ. It is called on probes too, and must change nothing.
	Error func(Step) float64
	// Learn updates the weights, given that δ. It is never called on a probe.
	Learn func(step Step, delta float64)
}

// Weights are one subject's weights for the features of all its stimuli.
type Weights struct {
	W []float64 // by Feature.Index

	state    *conditioning.State
	features Features
	first    []int          // the index of each cue's first feature, and then the outcome's
	ages     [2][][]Feature // features.At, off and on, as far as it has been needed
}

// maxFeatures keeps one subject's weights under 100 MB.
const maxFeatures = 10_000_000

// NewWeights sets weights up in a model's Start. Nil features are a [SerialCompound].
func NewWeights(s *conditioning.State, features Features) *Weights {
	if features == nil {
		features = SerialCompound{}
	}
	w := &Weights{state: s, features: features}
	steps, durations := s.Longest()
	count := 0
	for _, duration := range durations {
		w.first = append(w.first, count)
		count += features.Count(duration, steps)
	}
	w.first = append(w.first, count)
	if features.OfOutcome() {
		count += features.Count(1, steps)
	}
	if count > maxFeatures {
		s.Fail(fmt.Errorf("the cues need %d features and the limit is %d: set a larger step", count, maxFeatures))
		return w
	}

	w.W = make([]float64, count)
	for cue, weight := range s.V {
		if weight != 0 {
			w.startFrom(cue, weight)
		}
	}
	return w
}

// startFrom gives a cue a value in its first step, with the smallest weights that will.
func (w *Weights) startFrom(cue int, value float64) {
	onset := w.AppendOnset(nil, cue)
	squares := 0.0
	for _, x := range onset {
		squares += x.Intensity * x.Intensity
	}
	for _, x := range onset {
		w.W[x.Index] = value * x.Intensity / squares
	}
}

// Value returns w·x for some active features.
func (w *Weights) Value(features []Feature) float64 {
	sum := 0.0
	for _, x := range features {
		sum += w.W[x.Index] * x.Intensity
	}
	return sum
}

// AppendOnset appends the features that a cue has in its first step.
func (w *Weights) AppendOnset(features []Feature, cue int) []Feature {
	return w.appendStimulus(features, conditioning.Cue{Index: cue, Intensity: 1, Off: 1}, 0)
}

// appendStimulus appends the features that a stimulus has at a time.
func (w *Weights) appendStimulus(features []Feature, c conditioning.Cue, time int) []Feature {
	if time < c.On {
		return features
	}
	for _, x := range w.at(time-c.On, time < c.Off) {
		features = append(features, Feature{Index: w.first[c.Index] + x.Index, Intensity: x.Intensity * c.Intensity})
	}
	return features
}

// at remembers features.At, which can cost far more than learning does.
func (w *Weights) at(age int, on bool) []Feature {
	known := &w.ages[0]
	if on {
		known = &w.ages[1]
	}
	for len(*known) <= age {
		*known = append(*known, w.features.At(len(*known), on))
	}
	return (*known)[age]
}

// Learner returns what a model's Start should: the update that takes a rule through a trial.
func (w *Weights) Learner(rule Rule) conditioning.Learner {
	s := w.state
	if rule.Value == nil {
		rule.Value = func(step Step) float64 { return w.Value(step.Now) }
	}
	trial := &trialRunner{Weights: w, rule: rule, values: s.ReportSteps("value"), errors: s.ReportSteps("error")}
	trial.prediction = s.PredictDuring(func(t conditioning.Trial) { trial.run(t, false) })
	var onset []Feature
	return func(t conditioning.Trial) {
		trial.run(t, true)
		for cue := range s.V {
			onset = w.AppendOnset(onset[:0], cue)
			s.V[cue] = w.Value(onset)
		}
	}
}

// A trialRunner takes a rule through the steps of one trial after another.
type trialRunner struct {
	*Weights
	rule           Rule
	values, errors []float64
	prediction     *float64

	stimuli   []conditioning.Cue
	now, next []Feature
}

func (r *trialRunner) run(t conditioning.Trial, learning bool) {
	timing := r.state.Timing()
	r.listStimuli(t, timing)
	r.next = r.appendActive(r.next[:0], 0)
	for time := range timing.Steps {
		last := time == timing.Steps-1
		r.now, r.next = r.next, r.now[:0]
		if !last {
			r.next = r.appendActive(r.next, time+1)
		}
		step := Step{Time: time, Now: r.now, Next: r.next, Last: last, Stimuli: r.stimuli}
		if time+1 == timing.OutcomeAt {
			step.Outcome = t.Outcome
		}

		r.values[time] = r.rule.Value(step)
		r.errors[time] = r.rule.Error(step)
		if learning {
			r.rule.Learn(step, r.errors[time])
		}
	}
	*r.prediction = r.values[timing.OutcomeAt-1]
}

// listStimuli notes the trial's cues with their times, and the outcome if it has features.
func (r *trialRunner) listStimuli(t conditioning.Trial, timing conditioning.Timing) {
	r.stimuli = r.stimuli[:0]
	for _, c := range t.Cues {
		span := timing.During(c)
		c.On, c.Off = span.On, span.Off
		r.stimuli = append(r.stimuli, c)
	}
	if t.Outcome != 0 && r.features.OfOutcome() {
		outcome := conditioning.Cue{Index: len(r.first) - 1, Intensity: 1, On: timing.OutcomeAt, Off: timing.OutcomeAt + 1}
		r.stimuli = append(r.stimuli, outcome)
	}
}

func (r *trialRunner) appendActive(features []Feature, time int) []Feature {
	for _, c := range r.stimuli {
		features = r.appendStimulus(features, c, time)
	}
	return features
}
