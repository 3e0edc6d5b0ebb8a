package fit

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const intercept, slope, sigma = 0, 1, 2

var responseNames = [3]string{"intercept", "slope", "sigma"}

// A response is the parameters that turn a prediction into behaviour.
type response struct {
	value     [3]float64
	converged bool
}

// A link finds the best response for given predictions, which takes a
// regression and no search.
type link struct {
	binary bool
	fixed  [3]bool
	given  [3]float64
}

func (l *link) fix(a assignment) (isResponse bool, err error) {
	i := slices.Index(responseNames[:], a.name)
	switch {
	case i < 0:
		return false, nil
	case i == sigma && l.binary:
		return true, errors.New("binary responses have no sigma")
	case math.IsNaN(a.value) || math.IsInf(a.value, 0) || i == sigma && a.value <= 0:
		return true, fmt.Errorf("%s cannot be %v", a.name, a.value)
	}
	l.fixed[i], l.given[i] = true, a.value
	return true, nil
}

func (l link) count() int {
	if l.binary {
		return 2
	}
	return 3
}

func (l link) free() int { return l.count() - count(l.fixed[:]) }

// expect returns the mean response to a prediction, and its weight in the regression.
func (l link) expect(r response, v float64) (mean, weight float64) {
	mean = r.value[intercept] + r.value[slope]*v
	if !l.binary {
		return mean, 1
	}
	p := logistic(mean)
	return p, p * (1 - p)
}

func (l link) nll(r response, v, y []float64) float64 {
	sum := 0.0
	for i, y := range y {
		eta := r.value[intercept] + r.value[slope]*v[i]
		if l.binary {
			against := (1 - 2*y) * eta
			sum += max(against, 0) + math.Log1p(math.Exp(-math.Abs(against)))
		} else {
			sum += (y - eta) * (y - eta)
		}
	}
	if s := r.value[sigma]; !l.binary {
		return sum/(2*s*s) + float64(len(y))*math.Log(s*math.Sqrt(2*math.Pi))
	}
	return sum
}

// newton returns the Newton step for the free ones of intercept and slope.
func (l link) newton(r response, v, y []float64) (da, db float64) {
	centre := 0.0 // centring keeps nearly constant predictions accurate
	if !l.fixed[intercept] {
		centre = floats.Sum(v) / float64(len(v))
	}
	var w, wx, wxx, e, ex float64
	for i, y := range y {
		mean, weight := l.expect(r, v[i])
		x := v[i] - centre
		w, wx, wxx, e, ex = w+weight, wx+weight*x, wxx+weight*x*x, e+(y-mean), ex+(y-mean)*x
	}
	switch sloped := !l.fixed[slope] && wxx > 1e-24*w*centre*centre; {
	case sloped && !l.fixed[intercept]:
		db = (w*ex - wx*e) / (w*wxx - wx*wx)
		return (e-wx*db)/w - db*centre, db
	case sloped:
		return 0, ex / wxx
	case !l.fixed[intercept]:
		return e / w, 0
	}
	return 0, 0
}

func (l link) best(v, y []float64) (response, float64) {
	r := response{value: l.given}
	if l.binary {
		return l.logisticRegression(r, v, y)
	}
	da, db := l.newton(r, v, y) // one step is exact
	r.value[intercept], r.value[slope], r.converged = r.value[intercept]+da, r.value[slope]+db, true
	if !l.fixed[sigma] {
		squares := 0.0
		for i, y := range y {
			e := y - r.value[intercept] - r.value[slope]*v[i]
			squares += e * e
		}
		r.value[sigma] = math.Sqrt(squares / float64(len(y)))
	}
	return r, l.nll(r, v, y)
}

func (l link) logisticRegression(r response, v, y []float64) (response, float64) {
	nll := l.nll(r, v, y)
	for range 30 {
		da, db := l.newton(r, v, y)
		gain := 0.0
		for step := 1.0; step > 1e-3 && gain <= 0; step /= 2 {
			next := response{value: [3]float64{r.value[intercept] + step*da, r.value[slope] + step*db}}
			if after := l.nll(next, v, y); after < nll {
				r, gain, nll = next, nll-after, after
			}
		}
		if gain < 1e-10 {
			r.converged = nll > 1e-6 // below that the responses are perfectly separated, and the slope has no best value
			break
		}
	}
	return r, nll
}
