package model

import "github.com/go-pavlov/pavlov/conditioning"

// RescorlaWagner is error correction at a fixed rate, which Gordon calls
// gradient descent. With D taken before any change,
//
//	V ← (1 − decay)·V + α·β·D·x
//
// for every cue, where β is BetaOn if λ ≠ 0 and BetaOff otherwise.
type RescorlaWagner struct {
	Alpha   float64 `fit:"free" min:"0" range:"0,1"`
	AlphaOf conditioning.PerCue
	BetaOn  *float64 `default:"1" min:"0" range:"0,4"`
	BetaOff *float64 `default:"1" min:"0" range:"0,4"`
	Decay   float64  `max:"1" min:"0"`
}

// Start implements [conditioning.Model].
func (m RescorlaWagner) Start(s *conditioning.State) conditioning.Learner {
	alpha := s.Salience(m.Alpha, m.AlphaOf)
	betas, decay := newBetas(m.BetaOn, m.BetaOff), m.Decay
	if decay == 0 {
		s.FixedGain(m, func(t conditioning.Trial, c conditioning.Cue) float64 { return gain(alpha, betas.on(t), c) })
	}
	return func(t conditioning.Trial) {
		d, beta := t.Outcome-s.Predict(t), betas.on(t)
		v := s.V
		if decay != 0 {
			for i := range v {
				v[i] *= 1 - decay
			}
		}
		for _, c := range t.Cues {
			v[c.Index] += gain(alpha, beta, c) * d
		}
	}
}

// gain returns α·β·x.
func gain(alpha []float64, beta float64, c conditioning.Cue) float64 {
	return alpha[c.Index] * beta * c.Intensity
}

// betas are the learning rates of trials with and without an outcome.
type betas struct{ with, without float64 }

func newBetas(on, off *float64) betas { return betas{or(on, 1), or(off, 1)} }

func (b betas) on(t conditioning.Trial) float64 {
	if b.with == b.without || t.Outcome != 0 { // the first test spares a branch that cannot be predicted
		return b.with
	}
	return b.without
}
