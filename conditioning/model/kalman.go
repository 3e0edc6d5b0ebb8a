package model

import (
	"errors"
	"fmt"
	"math"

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
// It records "covariance", "prediction_variance" (1/η), "gain" (ηz) and
// "log_likelihood", the log density of λ before the update.
type Kalman struct {
	Prior     float64  `min:"0"     range:"0,100"` // variance of each weight at the start
	Drift     float64  `min:"0"     range:"0,10"`  // variance of its step on each trial, σ²
	Noise     float64  `min:"0"     range:"0,100"` // variance of the outcome, τ²
	Retention *float64 `default:"1" max:"1"        min:"0"`
}

// maxCollapse bounds how far one trial may shrink a variance. The update
// subtracts, so each factor of ten costs one of float64's sixteen digits.
const maxCollapse = 1e10

// Start implements [conditioning.Model].
func (m Kalman) Start(s *conditioning.State) conditioning.Learner {
	if m.Noise == 0 {
		s.Fail(errors.New("parameter noise is 0; the Kalman filter needs it above 0"))
	}
	if m.Prior == 0 && m.Drift == 0 {
		s.Fail(errors.New("parameters prior and drift are both 0, so the Kalman filter could never learn"))
	}
	sigma := s.Matrix("covariance")
	for i := range sigma {
		sigma[i][i] = m.Prior
	}
	variance := func(t conditioning.Trial) float64 {
		sum := m.Noise
		for _, a := range t.Cues {
			for _, b := range t.Cues {
				sum += a.Intensity * sigma[a.Index][b.Index] * b.Intensity
			}
		}
		return sum
	}
	s.Observe("prediction_variance", variance)
	gain, logLikelihood := s.ReportVector("gain"), s.Report("log_likelihood")
	z, phi := make([]float64, len(s.V)), orOne(m.Retention)

	return func(t conditioning.Trial) {
		if err := m.checkPrecision(sigma, t); err != nil {
			s.Fail(err)
			return
		}
		d, eta := t.Outcome-s.Predict(t), 1/variance(t)
		*logLikelihood = (math.Log(eta/(2*math.Pi)) - eta*d*d) / 2
		clear(z)
		for _, c := range t.Cues {
			for i, covariance := range sigma[c.Index] {
				z[i] += covariance * c.Intensity
			}
		}
		for i, row := range sigma {
			gain[i] = eta * z[i]
			s.V[i] = phi * (s.V[i] + gain[i]*d)
			for j, zj := range z {
				row[j] = phi * phi * (row[j] - eta*(z[i]*zj)) // z[i]*zj first keeps Σ exactly symmetric
			}
			row[i] += m.Drift
		}
	}
}

// checkPrecision refuses a trial whose update rounding would swamp.
func (m Kalman) checkPrecision(sigma [][]float64, t conditioning.Trial) error {
	before, after := 0.0, m.Noise
	for _, c := range t.Cues {
		before += c.Intensity * c.Intensity * sigma[c.Index][c.Index]
		after += c.Intensity * c.Intensity * m.Drift
	}
	if before > maxCollapse*after {
		return fmt.Errorf("the cues' variance is %.2g times the noise, and above %.0e rounding destroys the covariance: "+
			"lower the prior or raise the noise", before/after, maxCollapse)
	}
	return nil
}
