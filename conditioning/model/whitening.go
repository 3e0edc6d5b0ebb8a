package model

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/go-pavlov/pavlov/conditioning"
)

// PlainWhiteningNetwork approximates the [Kalman] filter with a recurrent
// network. Its lateral weights M start at 0. With A = I − M, its activity
// settles (see [Relax]) at z = A⁻¹x, and then
//
//	V ← V + rate·D·z
//	A ← (1 − κ)·A + κ·x·zᵀ
//
// On average A settles where z is white. Long training on one compound makes it
// unstable. It records M as "lateral" and z as "whitened".
type PlainWhiteningNetwork struct {
	Rate  float64 `min:"0" range:"0,1"`
	Kappa float64 `max:"1" min:"0"`
}

// WhiteningNetwork is [PlainWhiteningNetwork] with our guard against instability:
//
//	V ← V + rate·D·z/(1 + rate·x·z)
//	A ← (1 − κ)·A + κ·(x·zᵀ + ridge·I)
type WhiteningNetwork struct {
	Rate  float64 `min:"0" range:"0,1"`
	Kappa float64 `max:"1" min:"0"`
	Ridge float64 `min:"0" range:"0,1"`
}

// Start implements [conditioning.Model].
func (m PlainWhiteningNetwork) Start(s *conditioning.State) conditioning.Learner {
	return WhiteningNetwork{Rate: m.Rate, Kappa: m.Kappa}.start(s, 0)
}

// Start implements [conditioning.Model].
func (m WhiteningNetwork) Start(s *conditioning.State) conditioning.Learner {
	return m.start(s, m.Rate)
}

func (m WhiteningNetwork) start(s *conditioning.State, damping float64) conditioning.Learner {
	n := len(s.V)
	lateral, z := s.Matrix("lateral"), s.ReportVector("whitened")
	a, x, settle := make([]float64, n*n), make([]float64, n), newSolver(n)
	for i := range n {
		a[i*n+i] = 1
	}
	return func(t conditioning.Trial) {
		clear(x)
		for _, c := range t.Cues {
			x[c.Index] = c.Intensity
		}
		settle(z, a, x)
		floats.AddScaled(s.V, m.Rate*(t.Outcome-s.Predict(t))/(1+damping*floats.Dot(x, z)), z)
		for i := range n {
			row := a[i*n:][:n]
			for j := range row {
				row[j] = (1-m.Kappa)*row[j] + m.Kappa*x[i]*z[j]
			}
			if row[i] += m.Kappa * m.Ridge; math.Abs(row[i]) < 1e-150 {
				row[i] = 1e-150 // a cue that never comes would underflow, and take the others with it
			}
			floats.ScaleTo(lateral[i], -1, row)
			lateral[i][i]++
		}
	}
}

// newSolver returns a function that sets z = A⁻¹x, or to NaN if A is singular.
func newSolver(n int) func(z, a, x []float64) {
	lu, pivots := blas64.General{Rows: n, Cols: n, Stride: max(n, 1), Data: make([]float64, n*n)}, make([]int, n)
	return func(z, a, x []float64) {
		copy(lu.Data, a)
		copy(z, x)
		if !lapack64.Getrf(lu, pivots) {
			floats.AddConst(math.NaN(), z)
			return
		}
		lapack64.Getrs(blas.NoTrans, lu, blas64.General{Rows: n, Cols: 1, Stride: 1, Data: z}, pivots)
	}
}

// Relax follows the network's activity from rest, du/dt = −u + x + Mu, by Euler
// steps of dt. It returns u at times 0, dt, … steps·dt. The rows of the lateral
// weights M must be as long as x.
func Relax(lateral [][]float64, x []float64, dt float64, steps int) [][]float64 {
	path := [][]float64{make([]float64, len(x))}
	for step := range steps {
		u, next := path[step], make([]float64, len(x))
		for i := range u {
			next[i] = u[i] + dt*(x[i]-u[i]+floats.Dot(lateral[i], u))
		}
		path = append(path, next)
	}
	return path
}
