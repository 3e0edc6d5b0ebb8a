package fit

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/go-pavlov/pavlov/conditioning"
)

// sensitivity returns how the predictions change with uᵢ, or nil at a bad point.
func (p *problem) sensitivity(u []float64, i int) []float64 {
	const step = 1e-5
	shifted := slices.Clone(u)
	shifted[i] = u[i] + step
	up := slices.Clone(p.predict(shifted))
	shifted[i] = u[i] - step
	down := p.predict(shifted)
	if up == nil || down == nil {
		return nil
	}
	floats.Sub(up, down)
	floats.Scale(1/(2*step), up)
	return up
}

// A span is an orthonormal basis.
type span [][]float64

// add extends the span by x, and reports whether x held anything new beside
// the rounding error of numbers of that size.
func (s *span) add(x []float64, size float64) bool {
	x, before := slices.Clone(x), floats.Norm(x, 2)
	for _, e := range *s {
		floats.AddScaled(x, -floats.Dot(x, e), e)
	}
	left := floats.Norm(x, 2)
	if left <= 1e-4*before || left <= 1e-8*size {
		return false
	}
	floats.Scale(1/left, x)
	*s = append(*s, x)
	return true
}

// holdInseparable takes out of the search each parameter whose effect on the
// responses is nothing, or is one that earlier parameters can have too, at
// every one of several points. α and β, say, act only through their product.
func (p *problem) holdInseparable() (held []assignment, err error) {
	separable, usable, varies := make([]bool, len(p.free)), 0, false
	for i := 0; i < 40 && usable < 16 && (usable == 0 || !varies || slices.Contains(separable, false)); i++ {
		u := scatter(i, len(p.free))
		v := slices.Clone(p.predict(u))
		if v == nil || floats.Norm(v, math.Inf(1)) > 1e3*(1+floats.Norm(p.y, math.Inf(1))) && i < 39 {
			continue
		}
		usable++
		size, ones := floats.Norm(v, 2), slices.Repeat([]float64{1}, len(v))
		varies = varies || slices.Max(v)-slices.Min(v) > 1e-12*size
		var basis span
		for k, column := range [][]float64{ones, v} {
			if !p.link.fixed[k] {
				basis.add(column, 0)
			}
		}
		response := len(basis)
		// Those already known to matter go first, so that no two take turns.
		before := slices.Clone(separable)
		for _, known := range []bool{true, false} {
			for j := range separable {
				if before[j] != known {
					continue
				}
				if column := p.sensitivity(u, j); column != nil && basis.add(column, size) {
					separable[j] = true
				}
			}
		}
		// More parameters than one point can separate are more than any can.
		for j := len(separable) - 1; j >= 0 && count(separable) > max(len(basis)-response, count(before)); j-- {
			separable[j] = before[j]
		}
	}
	if _, diverged := errors.AsType[*conditioning.Divergence](p.lastErr); usable == 0 && diverged {
		return nil, fmt.Errorf("%w: %w", errUnfit, p.lastErr)
	} else if usable == 0 {
		return nil, p.lastErr
	}
	if !varies {
		return nil, fmt.Errorf("%w: the model's predictions do not vary over these trials; if they begin after training, fix a starting weight", errUnfit)
	}
	for j := len(p.free) - 1; j >= 0; j-- {
		if !separable[j] {
			held = append(held, assignment{p.free[j].name, p.free[j].given})
			p.free = slices.Delete(p.free, j, j+1)
		}
	}
	return held, nil
}

func count(flags []bool) (n int) {
	for _, set := range flags {
		if set {
			n++
		}
	}
	return n
}

const z95 = 1.959964

// estimate fills in f.Estimates, and warns of bounds and flatness.
func (f *Fit) estimate(u []float64, atBound []bool) {
	p, r := f.problem, f.response
	v := slices.Clone(p.predict(u))
	// A column for each parameter that can have an interval: the change in intercept + slope·V̄.
	var columns [][]float64
	column := map[string]int{}
	add := func(name string, values []float64) {
		column[name], columns = len(columns), append(columns, values)
	}
	for i, b := range p.free {
		if values := p.sensitivity(u, i); !atBound[i] && values != nil {
			floats.Scale(r.value[slope], values)
			add(b.name, values)
		}
	}
	for i, values := range [][]float64{slices.Repeat([]float64{1}, len(v)), slices.Clone(v)} {
		if !p.link.fixed[i] {
			add(responseNames[i], values)
		}
	}
	errs := f.standardErrors(columns, v)
	margin := func(name string) float64 {
		if i, ok := column[name]; ok && errs != nil {
			return z95 * errs[i]
		}
		return 0
	}
	if errs == nil && len(columns) > 0 {
		f.Warnings = append(f.Warnings, "the likelihood is flat, so there are no intervals")
	}
	for i, b := range p.free {
		h := margin(b.name)
		f.Estimates = append(f.Estimates, Estimate{b.name, b.value(u[i]), b.value(u[i] - h), b.value(u[i] + h), false, atBound[i]})
		if atBound[i] {
			f.Warnings = append(f.Warnings, fmt.Sprintf("%s is at a bound of its range, %v to %v", b.name, b.low, b.high))
		} else if h > 4 { // a factor of 3,000 in the odds, from end to end
			f.Warnings = append(f.Warnings, "the likelihood is nearly flat in "+b.name)
		}
	}
	for _, a := range p.fixed {
		f.Estimates = append(f.Estimates, a.estimate())
	}
	for i, name := range responseNames[:p.link.count()] {
		x, h := r.value[i], margin(name)
		e := Estimate{name, x, x - h, x + h, p.link.fixed[i], false}
		if spread := math.Exp(z95 / math.Sqrt(2*float64(f.N))); i == sigma && !e.Fixed {
			e.Low, e.High = x/spread, x*spread
		}
		f.Estimates = append(f.Estimates, e)
	}
}

// standardErrors inverts the Fisher information, or returns nil if it is singular.
func (f *Fit) standardErrors(columns [][]float64, v []float64) []float64 {
	if len(columns) == 0 {
		return nil
	}
	link, scales := f.problem.link, make([]float64, len(columns))
	for t := range v {
		_, weight := link.expect(f.response, v[t])
		if !link.binary {
			weight /= f.response.value[sigma] * f.response.value[sigma]
		}
		for _, column := range columns {
			column[t] *= math.Sqrt(weight)
		}
	}
	information := mat.NewSymDense(len(columns), nil)
	for i, a := range columns {
		scales[i] = floats.Norm(a, 2)
		for j, b := range columns[:i+1] {
			information.SetSym(i, j, floats.Dot(a, b)/(scales[i]*scales[j]))
		}
	}
	var factors mat.Cholesky
	var covariance mat.SymDense
	if slices.Contains(scales, 0) || !factors.Factorize(information) || factors.InverseTo(&covariance) != nil {
		return nil
	}
	for i := range scales {
		scales[i] = math.Sqrt(covariance.At(i, i)) / scales[i]
	}
	return scales
}
