package model

import (
	"fmt"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/realtime"
)

// KalmanTD joins the [Kalman] filter to time, as Gershman (2015) did. If values
// obey w·x = r + γ·w·x′, then each step's outcome r is an observation of w·h, with
// h = x − γ·x′. The filter takes that in as it would a trial:
//
//	δ = r − w·h     z = Σh     η = 1/(noise + h·z)
//	w ← w + η·δ·z
//	Σ ← Σ − η·zzᵀ + drift·I
//
// On an untimed design, with the default features, it is [Kalman]. Besides what
// package realtime records, it has the "variance" of each cue's weight.
//
// It treats a cue's onset as something that the step before should have
// foreseen, so its values do not settle on the discounted outcome as [TD]'s do.
type KalmanTD struct {
	Prior    float64           `fit:"free" min:"0" range:"0,100"`
	Drift    float64           `fit:"free" min:"0" range:"0,10"` // on each step
	Noise    float64           `min:"0" range:"0,100"`
	Gamma    float64           `max:"1" min:"0"`
	Features realtime.Features `parameters:"inside"` // nil is a serial compound
}

// maxFilterFeatures keeps the covariance to 32 MB, and a step to about a millisecond.
const maxFilterFeatures = 2000

// Start implements [conditioning.Model].
func (m KalmanTD) Start(s *conditioning.State) conditioning.Learner {
	s.Bridges(horizon(m.Gamma, m.Features))
	v := variances{prior: m.Prior, drift: m.Drift, noise: m.Noise}
	v.check(s)
	w := realtime.NewWeights(s, m.Features)
	if w.W == nil || len(w.W) > maxFilterFeatures {
		s.Fail(fmt.Errorf("the cues need %d features and Kalman TD's limit is %d: set a larger step, or use microstimuli",
			len(w.W), maxFilterFeatures))
		return nil
	}
	b := v.fresh(len(w.W), nil)
	b.w = w.W

	var h []realtime.Feature
	variance := s.Vector("variance")
	noteVariances := func() {
		for cue := range variance {
			h = w.AppendOnset(h[:0], cue)
			variance[cue] = b.spread(conditioning.Trial{Cues: h})
		}
	}
	noteVariances()

	learn := func(step realtime.Step, _ float64) {
		h = append(h[:0], step.Now...)
		for _, x := range step.Next {
			x.Intensity *= -m.Gamma
			h = append(h, x)
		}
		b.correct(s, conditioning.Trial{Cues: h, Outcome: step.Outcome}, v)
		b.drift(v)
		if step.Last {
			noteVariances()
		}
	}
	return w.Learner(realtime.Rule{Error: tdError(w, m.Gamma), Learn: learn})
}
