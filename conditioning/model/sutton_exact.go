package model

import (
	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/internal/jacobian"
)

// SuttonExact is our version of [Sutton] that keeps the terms his appendix
// drops. With Hⱼᵢ = ∂Vⱼ/∂αᵢ and g = Hᵀx:
//
//	αᵢ  ← max(0, αᵢ + θ·D·gᵢ)         for every cue, present or not
//	Vⱼ  ← Vⱼ + αⱼ·D·xⱼ
//	Hⱼᵢ ← Hⱼᵢ + xⱼ(D·[i=j] − αⱼgᵢ)
//
// It records "salience", H as "jacobian" and H's diagonal as "trace".
type SuttonExact Sutton

// Start implements [conditioning.Model].
func (m SuttonExact) Start(s *conditioning.State) conditioning.Learner {
	cues := Sutton(m).declare(s, 0)
	h, g := jacobian.Jacobian(s.Matrix("jacobian")), make([]float64, len(s.V))
	return func(t conditioning.Trial) {
		d := t.Outcome - s.Predict(t)
		h.Gradient(g, t.Cues)
		for i := range g {
			cues.alpha[i] = max(cues.floor, cues.alpha[i]+cues.theta[i]*d*g[i])
		}
		h.Advance(g, t.Cues, cues.alpha, d)
		for _, c := range t.Cues {
			j := c.Index
			s.V[j] += cues.alpha[j] * d * c.Intensity
			cues.h[j] = h[j][j]
		}
	}
}
