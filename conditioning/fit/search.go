package fit

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// scatter returns the ith of an evenly spread sequence of points (Roberts's
// generalisation of the golden ratio). They lean to the low end of each range,
// where rates and variances differ by factors.
func scatter(i, dimensions int) []float64 {
	phi := 2.0
	for range 30 {
		phi = math.Pow(1+phi, 1/float64(dimensions+1))
	}
	u := make([]float64, dimensions)
	for d := range u {
		_, share := math.Modf(0.5 + float64(i)*math.Pow(phi, -float64(d+1)))
		u[d] = -8 + 12*share
	}
	return u
}

type point struct {
	u   []float64
	nll float64
}

// search tries many points, and climbs from the best few that have no better neighbour.
func (p *problem) search() (u []float64, converged bool) {
	n := len(p.free)
	if n == 0 {
		return nil, true
	}
	var points []point
	for i := range 32 * n {
		u := scatter(i, n)
		points = append(points, point{u, p.nll(u)})
	}
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(a.nll, b.nll) })
	best, converged := points[0], false
	starts := 0
	for i, start := range points {
		near := func(better point) bool { return floats.Distance(start.u, better.u, math.Inf(1)) < 1 }
		if starts == n+2 || slices.ContainsFunc(points[:i], near) {
			continue
		}
		starts++
		result, err := optimize.Minimize(optimize.Problem{Func: p.nll}, start.u,
			&optimize.Settings{FuncEvaluations: 400 * n, Converger: &optimize.FunctionConverge{Absolute: 1e-8, Iterations: 12 * n}},
			&optimize.NelderMead{SimplexSize: 0.3})
		if err == nil && result.F <= best.nll {
			best, converged = point{result.X, result.F}, result.Status != optimize.FunctionEvaluationLimit
		}
	}
	return best.u, converged
}

// moveToBounds puts each parameter at an end of its range if that is no worse.
func (p *problem) moveToBounds(u []float64) (atBound []bool) {
	atBound = make([]bool, len(u))
	for i := range u {
		inside, nll := u[i], p.nll(u)
		for _, end := range []float64{math.Copysign(reach, inside), math.Copysign(reach, -inside)} {
			if u[i] = end; p.nll(u) <= nll+1e-6 {
				atBound[i] = true
				break
			}
			u[i] = inside
		}
	}
	return atBound
}
