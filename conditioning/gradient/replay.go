package gradient

import (
	"fmt"
	"math"
	"math/big"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/internal/jacobian"
)

// In float64 no one ε suits every design: rounding spoils small steps when the
// outcomes are large, and curvature spoils large ones when the salience is
// small. Wider numbers allow a step at which neither shows.
const (
	precision = 192 // bits
	epsilon   = 0x1p-50
)

// A replay repeats a history's weight updates with the salience held to its record.
type replay struct {
	history
	lag      int  // 1 if a trial's update uses the salience it has just changed
	ownError bool // D is λ − Vᵢxᵢ, not λ − V̄
}

// replays returns the forms of update that give the recorded weights. There
// can be several: a salience of zero, say, hides which discrepancy it scaled.
func (h history) replays() ([]replay, error) {
	var found []replay
	furthest := 0
	for _, r := range []replay{{h, 1, false}, {h, 0, false}, {h, 1, true}, {h, 0, true}} {
		n := r.explained()
		if n == len(h.trials) {
			found = append(found, r)
		}
		furthest = max(furthest, n)
	}
	if found == nil {
		return nil, fmt.Errorf("on trial %d the weights do not change by salience × discrepancy × intensity", furthest+1)
	}
	return found, nil
}

func (r replay) alpha(cue, trial int) float64 { return r.salience[cue][trial+r.lag] }

// rivals returns the cues whose weights enter the discrepancy of a trial's kth cue.
func (r replay) rivals(t conditioning.Presentation, k int) []conditioning.Cue {
	if r.ownError {
		return t.Cues[k : k+1]
	}
	return t.Cues
}

// discrepancy returns the recorded D of trial t's kth cue, and the size of its terms.
func (r replay) discrepancy(t, k int) (d, size float64) {
	d, size = r.trials[t].Outcome, math.Abs(r.trials[t].Outcome)
	for _, c := range r.rivals(r.trials[t], k) {
		term := r.weight[c.Index][t] * c.Intensity
		d, size = d-term, size+math.Abs(term)
	}
	return d, size
}

// explained returns how many trials pass before r's update parts from the record.
func (r replay) explained() int {
	step, size := make([]float64, len(r.weight)), make([]float64, len(r.weight))
	for t, trial := range r.trials {
		if trial.Probe {
			continue
		}
		clear(step)
		clear(size)
		for k, c := range trial.Cues {
			d, terms := r.discrepancy(t, k)
			rate := r.alpha(c.Index, t) * c.Intensity
			step[c.Index], size[c.Index] = rate*d, math.Abs(rate)*terms
		}
		for i, v := range r.weight {
			if math.Abs(v[t]+step[i]-v[t+1]) > 1e-12*(math.Abs(v[t])+size[i])+1e-300 {
				return t
			}
		}
	}
	return len(r.trials)
}

// difference returns (V(α+ε) − V(α−ε))/2ε for one cue after each trial. With
// alone set, the other cues' weights keep to their record.
func (r replay) difference(cue int, alone bool) []float64 {
	up, down := r.start(), r.start()
	differences, gap := make([]float64, len(r.trials)), newNumber()
	for t, trial := range r.trials {
		if !trial.Probe {
			r.step(up, t, cue, epsilon, alone)
			r.step(down, t, cue, -epsilon, alone)
		}
		d, _ := gap.Sub(up.v[cue], down.v[cue]).Float64()
		if differences[t] = d / (2 * epsilon); math.IsInf(d, 0) {
			break // reported by the caller
		}
	}
	return differences
}

// wideWeights holds a replay's weights, and room for its arithmetic.
type wideWeights struct {
	v, step       []*big.Float
	d, x, product *big.Float
}

func newNumber() *big.Float { return new(big.Float).SetPrec(precision) }

func (r replay) start() wideWeights {
	w := wideWeights{d: newNumber(), x: newNumber(), product: newNumber()}
	for _, v := range r.weight {
		w.v, w.step = append(w.v, newNumber().SetFloat64(v[0])), append(w.step, newNumber())
	}
	return w
}

// step applies V ← V + α·D·x for trial t, with one cue's salience shifted.
func (r replay) step(w wideWeights, t, cue int, shift float64, alone bool) {
	trial := r.trials[t]
	for _, c := range trial.Cues {
		if alone && c.Index != cue {
			w.v[c.Index].SetFloat64(r.weight[c.Index][t])
		}
	}
	for k, c := range trial.Cues {
		if k == 0 || r.ownError {
			w.d.SetFloat64(trial.Outcome)
			for _, rival := range r.rivals(trial, k) {
				w.d.Sub(w.d, w.product.Mul(w.v[rival.Index], w.x.SetFloat64(rival.Intensity)))
			}
		}
		step := w.step[c.Index].SetFloat64(r.alpha(c.Index, t))
		if c.Index == cue {
			step.Add(step, w.x.SetFloat64(shift))
		}
		step.Mul(w.product.Mul(step, w.d), w.x.SetFloat64(c.Intensity))
	}
	for _, c := range trial.Cues {
		w.v[c.Index].Add(w.v[c.Index], w.step[c.Index])
	}
}

// exact returns ∂Vᵢ/∂αᵢ by cue and trial, from the recursion that keeps the cross terms.
func (r replay) exact() [][]float64 {
	n := len(r.weight)
	h, diagonal := make(jacobian.Jacobian, n), make([][]float64, n)
	for i := range h {
		h[i], diagonal[i] = make([]float64, n), make([]float64, len(r.trials))
	}
	g, alpha := make([]float64, n), make([]float64, n)
	for t, trial := range r.trials {
		for _, c := range trial.Cues {
			alpha[c.Index] = r.alpha(c.Index, t)
		}
		for k := 0; k < len(trial.Cues) && !trial.Probe; k += len(r.rivals(trial, k)) {
			d, _ := r.discrepancy(t, k)
			h.Gradient(g, r.rivals(trial, k))
			h.Advance(g, r.rivals(trial, k), alpha, d)
		}
		for i := range h {
			diagonal[i][t] = h[i][i]
		}
	}
	return diagonal
}
