package model

import (
	"gonum.org/v1/gonum/floats"

	"github.com/go-pavlov/pavlov/conditioning"
)

// Kalman is Bayesian inference about weights that drift, as in Gordon's notes.
// The weights' covariance Σ starts at prior·I, and on each trial
//
//	z = Σx     η = 1/(noise + x·z)
//	V ← φ·(V + η·D·z)
//	Σ ← φ²·(Σ − η·zzᵀ) + drift·I
//
// Retention φ is our addition: below 1, the weights fade.
//
// It records "covariance", its diagonal "variance", "prediction_variance" (1/η),
// "gain" (ηz) and "log_likelihood", the log density of λ before the update.
type Kalman struct {
	Prior     float64  `fit:"free" min:"0" range:"0,100"` // variance of each weight at the start
	Drift     float64  `fit:"free" min:"0" range:"0,10"`  // variance of its step on each trial, σ²
	Noise     float64  `min:"0" range:"0,100"`            // variance of the outcome, τ²
	Retention *float64 `default:"1" max:"1" min:"0"`
}

// Start implements [conditioning.Model].
func (m Kalman) Start(s *conditioning.State) conditioning.Learner {
	v, phi := variances{m.Prior, m.Drift, m.Noise}, or(m.Retention, 1)
	b := v.recorded(s)
	s.Observe("prediction_variance", func(t conditioning.Trial) float64 { return v.noise + b.spread(t) })
	logLikelihood, asked, wanted := s.Report("log_likelihood"), false, false
	b.diagonal = s.Vector("variance")
	copy(b.diagonal, s.PerCue(v.prior, nil))
	return func(t conditioning.Trial) {
		if !asked {
			asked, wanted = true, s.Wanted("log_likelihood")
		}
		if wanted {
			*logLikelihood = b.logLikelihood(t, v.noise)
		}
		b.correct(s, t, v)
		if phi != 1 {
			floats.Scale(phi, b.w)
			floats.Scale(phi*phi, b.flat)
		}
		b.drift(v)
	}
}
