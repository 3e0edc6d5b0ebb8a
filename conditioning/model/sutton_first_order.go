package model

import "github.com/go-pavlov/pavlov/conditioning"

// SuttonFirstOrder is the approximation that Sutton reasons with: [Sutton],
// floor included, with a trace that remembers only the cue's last trial.
//
//	h ← x·D
type SuttonFirstOrder Sutton

// Start implements [conditioning.Model].
func (m SuttonFirstOrder) Start(s *conditioning.State) conditioning.Learner {
	cues := Sutton(m).declare(s, 0)
	return func(t conditioning.Trial) {
		d := t.Outcome - s.Predict(t)
		for _, c := range t.Cues {
			cues.learn(c, d)
			cues.h[c.Index] = c.Intensity * d
		}
	}
}
