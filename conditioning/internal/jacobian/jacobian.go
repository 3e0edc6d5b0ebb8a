// Package jacobian holds the exact recursion for the derivatives of
// Rescorla-Wagner weights with respect to the saliences.
package jacobian

import "github.com/go-pavlov/pavlov/conditioning"

// A Jacobian holds H[j][i] = ∂Vⱼ/∂αᵢ, where αᵢ changes on all trials at once.
type Jacobian [][]float64

// Gradient sets g = Hᵀx, the derivative of the trial's prediction with respect
// to each salience.
func (h Jacobian) Gradient(g []float64, cues []conditioning.Cue) {
	clear(g)
	for _, c := range cues {
		for i, hji := range h[c.Index] {
			g[i] += c.Intensity * hji
		}
	}
}

// Advance carries H through the update Vⱼ ← Vⱼ + αⱼ·D·xⱼ, given g from Gradient:
//
//	Hⱼᵢ ← Hⱼᵢ + xⱼ(D·[i=j] − αⱼgᵢ)
func (h Jacobian) Advance(g []float64, cues []conditioning.Cue, alpha []float64, d float64) {
	for _, c := range cues {
		j, x := c.Index, c.Intensity
		for i, gi := range g {
			h[j][i] -= x * alpha[j] * gi
		}
		h[j][j] += x * d
	}
}
