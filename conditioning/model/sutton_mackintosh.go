package model

import "github.com/go-pavlov/pavlov/conditioning"

// SuttonMackintosh is [Sutton], floor included, with each cue's own
// discrepancy in all three equations, as he suggests for Mackintosh's rule:
//
//	Dᵢ = λ − Vᵢxᵢ
//
// The recorded prediction is still the sum.
type SuttonMackintosh Sutton

// Start implements [conditioning.Model].
func (m SuttonMackintosh) Start(s *conditioning.State) conditioning.Learner {
	cues := Sutton(m).declare(s, 0)
	return func(t conditioning.Trial) {
		for _, c := range t.Cues {
			cues.learn(c, t.Outcome-s.V[c.Index]*c.Intensity)
		}
	}
}
