// Package fit fits models to data by maximum likelihood.
//
// A response is intercept + slope·V̄ plus Gaussian noise of size sigma or, with
// [Binary], a 1 with probability logistic(intercept + slope·V̄). The model starts
// afresh for each subject. A trial with no response is learned from but not
// scored, and a probe is scored but not learned from.
package fit

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-pavlov/pavlov/conditioning"
)

// A Fit is a model with the parameters that best explain some data.
type Fit struct {
	Name      string             // of the subject or the model, in a list of fits
	Model     conditioning.Model // with the estimates set
	Estimates []Estimate         // the model's, then the response's
	N, K      int                // scored rows, and parameters estimated
	NLL       float64            // negative log likelihood

	// Warnings lists the reasons to distrust the estimates: one is at a bound,
	// the search did not converge, the likelihood is flat, or the data cannot
	// tell one parameter from the others.
	Warnings []string

	problem  *problem
	response response
}

// An Estimate is a parameter's value with its 95% interval, from the Fisher
// information. Low and High are both the value if there is no interval.
type Estimate struct {
	Name             string
	Value, Low, High float64
	Fixed            bool // not estimated, and not counted in K
	AtBound          bool
}

// AIC returns 2·NLL + 2K.
func (f *Fit) AIC() float64 { return 2*f.NLL + 2*float64(f.K) }

// BIC returns 2·NLL + K·ln N.
func (f *Fit) BIC() float64 { return 2*f.NLL + float64(f.K)*math.Log(float64(f.N)) }

// Estimate returns the estimate of that name.
func (f *Fit) Estimate(name string) (Estimate, error) {
	var names []string
	for _, e := range f.Estimates {
		if names = append(names, e.Name); e.Name == name {
			return e, nil
		}
	}
	return Estimate{}, fmt.Errorf("%q is not among the fit's parameters, %q", name, names)
}

// An Option changes what is fitted.
type Option func(*settings)

type settings struct {
	free   []string
	fixed  []assignment
	binary bool
}

type assignment struct {
	name  string
	value float64
}

func (a assignment) estimate() Estimate {
	return Estimate{Name: a.name, Value: a.value, Low: a.value, High: a.value, Fixed: true}
}

func (s *settings) isFixed(name string) bool {
	return slices.ContainsFunc(s.fixed, func(a assignment) bool { return a.name == name })
}

// Free estimates these parameters as well as the model's usual ones. "alpha.B" is cue B's own.
func Free(names ...string) Option { return func(s *settings) { s.free = append(s.free, names...) } }

// Fix holds a parameter of the model, or intercept, slope or sigma, at a value.
func Fix(name string, value float64) Option {
	return func(s *settings) { s.fixed = append(s.fixed, assignment{name, value}) }
}

// Binary takes the responses to be 0 or 1.
func Binary() Option { return func(s *settings) { s.binary = true } }

// Pooled fits one set of parameters to all the subjects. Those that are not
// free (see [conditioning.Parameters]) keep the values that m has.
func Pooled(data conditioning.Data, m conditioning.Model, options ...Option) (*Fit, error) {
	p, err := newProblem(data, m, options)
	if err != nil {
		return nil, err
	}
	return p.solve()
}

func (p *problem) solve() (*Fit, error) {
	held, err := p.holdInseparable()
	if err != nil {
		return nil, err
	}
	f := &Fit{N: len(p.y), K: len(p.free) + p.link.free(), problem: p}
	if f.N <= f.K {
		return nil, fmt.Errorf("%w: %d responses are too few for %d parameters", errUnfit, f.N, f.K)
	}
	u, converged := p.search()
	atBound := p.moveToBounds(u)
	if f.Model, err = p.at(u); err != nil {
		return nil, err
	}
	if f.response, f.NLL = p.link.best(p.predict(u), p.y); math.IsInf(f.NLL, 0) || math.IsNaN(f.NLL) {
		return nil, fmt.Errorf("%w: the model fits with no error at all, so the likelihood has no maximum; fix sigma", errUnfit)
	}
	if !converged || !f.response.converged {
		f.Warnings = append(f.Warnings, "the search did not converge")
	}
	f.estimate(u, atBound)
	for _, a := range held {
		f.Estimates = slices.Insert(f.Estimates, len(p.free), a.estimate())
		f.Warnings = append(f.Warnings, fmt.Sprintf("these data cannot tell %s from the other parameters, so it is held at %v", a.name, a.value))
	}
	return f, nil
}

// errUnfit marks an error that is about these data, and need not apply to other subjects'.
var errUnfit = errors.New("cannot fit")
