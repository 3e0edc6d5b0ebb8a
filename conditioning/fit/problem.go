package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-pavlov/pavlov/conditioning"
)

// A problem is a likelihood to maximise. It is not safe for concurrent use.
type problem struct {
	data    conditioning.Data
	given   conditioning.Model
	options []Option
	model   conditioning.Model // with the fixed parameters set
	fixed   []assignment
	free    []bounded
	link    link
	y       []float64 // the responses that are not missing
	scored  []int     // their places among all the trials
	buffer  []float64
	lastErr error // why the latest bad point was bad
}

// A bounded is a free parameter. The search moves u freely, and the logistic
// function maps it into the range.
type bounded struct {
	name             string
	low, high, given float64
}

// reach is the u that stands for a bound: within a millionth of the range of it.
const reach = 14

func logistic(u float64) float64 { return 1 / (1 + math.Exp(-u)) }

func (b bounded) value(u float64) float64 {
	return b.low + (b.high-b.low)*logistic(min(max(u, -reach), reach))
}

func newProblem(data conditioning.Data, m conditioning.Model, options []Option) (*problem, error) {
	var s settings
	for _, apply := range options {
		apply(&s)
	}
	if err := data.Check(); err != nil {
		return nil, err
	}
	p := &problem{data: data, given: m, options: options, model: m, link: link{binary: s.binary}}
	for _, a := range s.fixed {
		isResponse, err := p.link.fix(a)
		if !isResponse {
			p.model, err = conditioning.Set(p.model, a.name, a.value)
			p.fixed = append(p.fixed, a)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := p.chooseFree(s); err != nil {
		return nil, err
	}
	place := 0
	for _, subject := range data.Subjects {
		for t, y := range subject.Responses {
			if s.binary && y != 0 && y != 1 && !math.IsNaN(y) {
				return nil, fmt.Errorf("subject %q, trial %d: the response is %v, and a binary one is 0 or 1", subject.ID, t+1, y)
			}
			if !math.IsNaN(y) {
				p.y, p.scored = append(p.y, y), append(p.scored, place)
			}
			place++
		}
	}
	if len(p.y) == 0 {
		return nil, fmt.Errorf("%w: every response is missing", errUnfit)
	}
	if slices.Min(p.y) == slices.Max(p.y) {
		return nil, fmt.Errorf("%w: the responses do not vary", errUnfit)
	}
	return p, nil
}

func (p *problem) chooseFree(s settings) error {
	params, err := conditioning.Parameters(p.model)
	if err != nil {
		return err
	}
	var names []string
	for _, param := range params {
		if param.Free && !s.isFixed(param.Name) {
			names = append(names, param.Name)
		}
	}
	for _, name := range s.free {
		if s.isFixed(name) {
			return fmt.Errorf("%s cannot be both fixed and free", name)
		}
		if !slices.Contains(names, name) && !slices.Contains(responseNames[:], name) {
			names = append(names, name)
		}
	}
	for _, name := range names {
		base, cue, _ := strings.Cut(name, ".")
		i := slices.IndexFunc(params, func(param conditioning.Parameter) bool { return param.Name == base })
		if i < 0 {
			_, err := conditioning.Set(p.model, name, 0) // for its list of the names
			return err
		}
		param := params[i]
		if param.Whole || !(param.Low < param.High) || math.IsInf(param.High-param.Low, 0) {
			return fmt.Errorf(`%s cannot be fitted: it must be a float64 with a tag such as range:"0,1"`, name)
		}
		if own, ok := param.Of[cue]; ok {
			param.Value = own
		}
		p.free = append(p.free, bounded{name, param.Low, param.High, param.Value})
	}
	return nil
}

// at returns the model at a point of the search.
func (p *problem) at(u []float64) (m conditioning.Model, err error) {
	m = p.model
	for i := 0; i < len(u) && err == nil; i++ {
		m, err = conditioning.Set(m, p.free[i].name, p.free[i].value(u[i]))
	}
	return m, err
}

// huge is where predictions count as having diverged, well before their squares overflow.
const huge = 1e100

// predict returns the scored predictions, valid until the next call, or nil at a bad point.
func (p *problem) predict(u []float64) []float64 {
	m, err := p.at(u)
	var all []float64
	if err == nil {
		all, err = p.data.Predict(m, p.buffer[:0])
	}
	if err != nil {
		p.lastErr = err
		return nil
	}
	p.buffer = all
	for i, place := range p.scored {
		if all[i] = all[place]; math.Abs(all[i]) > huge {
			p.lastErr = fmt.Errorf("%w: the predictions diverge", errUnfit)
			return nil
		}
	}
	return all[:len(p.scored)]
}

// bad is the negative log likelihood of a point where the model diverges or refuses.
const bad = 1e300

// nll returns the negative log likelihood, with the response's parameters at their best.
func (p *problem) nll(u []float64) float64 {
	v := p.predict(u)
	if v == nil {
		return bad
	}
	_, nll := p.link.best(v, p.y)
	if math.IsNaN(nll) {
		return bad
	}
	return min(max(nll, -bad), bad)
}
