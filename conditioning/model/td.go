package model

import (
	"errors"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/realtime"
)

// TD is temporal-difference learning with eligibility traces, TD(λ), in the form
// of Ludvig, Sutton and Kehoe (2012). In each step of a trial, with x the features
// now, x′ those of the next step and r the outcome that arrives between them,
//
//	δ = r + γ·w·x′ − w·x
//	e ← γ·trace·e + x
//	w ← w + α·δ·e
//
// The trace e is cleared after each trial. On an untimed design, with the
// default features, it is [RescorlaWagner]. Package realtime says what it records.
type TD struct {
	Alpha    float64           `fit:"free" min:"0" range:"0,1"`
	Gamma    float64           `max:"1" min:"0"`     // the discount on each step
	Trace    float64           `max:"1" min:"0"`     // λ
	Features realtime.Features `parameters:"inside"` // nil is a serial compound
}

// Start implements [conditioning.Model].
func (m TD) Start(s *conditioning.State) conditioning.Learner {
	s.Bridges(horizon(m.Gamma, m.Features))
	w := realtime.NewWeights(s, m.Features)
	e := &traces{state: s, w: w.W, alpha: m.Alpha, decay: m.Gamma * m.Trace, of: make([]trace, len(w.W))}
	return w.Learner(realtime.Rule{Error: tdError(w, m.Gamma), Learn: e.learn})
}

func tdError(w *realtime.Weights, gamma float64) func(realtime.Step) float64 {
	return func(step realtime.Step) float64 {
		return step.Outcome + gamma*w.Value(step.Next) - w.Value(step.Now)
	}
}

// traces apply TD(λ)'s update. Visiting every trace on every step would make a
// trial's cost grow as the square of its length. But a feature that has gone
// off has no more say in this trial, so what is owed to its weight can wait
// until the end, and one pass backwards finds that for all of them.
type traces struct {
	state        *conditioning.State
	w            []float64
	alpha, decay float64

	of     []trace   // by feature
	used   []int     // the features that have been active in this trial
	deltas []float64 // of its steps so far
}

type trace struct {
	size  float64 // e, as of the feature's last active step
	until int     // the step after that one, or 0 if it has not been active
}

func (e *traces) learn(step realtime.Step, delta float64) {
	e.deltas = append(e.deltas, delta)
	for _, x := range step.Now {
		t := &e.of[x.Index]
		if t.until == 0 {
			e.used = append(e.used, x.Index)
		} else if t.until != step.Time {
			e.state.Fail(errors.New("a feature came back after going off, but td needs each to be active for one unbroken run of steps"))
		}
		t.size = e.decay*t.size + x.Intensity
		t.until = step.Time + 1
		e.w[x.Index] += e.alpha * delta * t.size
	}
	if step.Last {
		e.settle()
	}
}

// settle pays each weight for the steps after its feature went off, and clears the traces.
func (e *traces) settle() {
	// ahead[t] becomes δ(t) + decay·δ(t+1) + decay²·δ(t+2) + …
	e.deltas = append(e.deltas, 0)
	ahead := e.deltas
	for t := len(ahead) - 2; t >= 0; t-- {
		ahead[t] += e.decay * ahead[t+1]
	}
	for _, i := range e.used {
		t := e.of[i]
		e.w[i] += e.alpha * t.size * e.decay * ahead[t.until]
		e.of[i] = trace{}
	}
	e.used = e.used[:0]
	e.deltas = e.deltas[:0]
}
