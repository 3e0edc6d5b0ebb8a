package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/internal/likelihood"
	"github.com/go-pavlov/pavlov/internal/spelling"
)

// responseNames are in the order of a [likelihood.Response].
var responseNames = []string{"intercept", "slope", "sigma"}

// A parameter is one of the rule's that is estimated. Searches and samplers
// move its position u on the real line, which the logistic function maps into
// its range.
type parameter struct {
	name      string
	low, high float64
	given     float64          // its value in the model that was passed in
	shift     float64          // the position of the range's midpoint
	positions likelihood.Range // those that a search covers
}

// reach is as far as a search takes a position: to a millionth of the range from its end.
const reach = 14

func newParameter(name string, low, high, given, unit float64) parameter {
	p := parameter{name: name, low: low, high: high, given: given}
	// A wide positive range, such as a variance's 0 to 100, spans orders of
	// magnitude. Position 0 is then 1 above its low end, not in its middle.
	if width := (high - low) / unit; low >= 0 && width > 2 {
		p.shift = math.Log(width - 1)
	}
	p.positions = likelihood.Range{Low: -reach, High: reach + p.shift}
	return p
}

func (p parameter) value(u float64) float64 {
	return min(p.low+(p.high-p.low)*likelihood.Logistic(u-p.shift), p.high)
}

// logit is the inverse of the logistic function. It is infinite at 0 and 1, and beyond.
func logit(share float64) float64 {
	share = min(max(share, 0), 1)
	return math.Log(share / (1 - share))
}

// chooseParameters settles which parameters are fixed and which estimated, and within what bounds.
func (p *problem) chooseParameters() error {
	params, err := conditioning.Parameters(p.given)
	if err != nil {
		return err
	}
	var requests []request
	for _, param := range params {
		if param.Free && !p.isFixed(param.Name) {
			requests = append(requests, request{name: param.Name})
		}
		if param.Name == "weight" {
			if p.model, err = p.scale.convert(p.model, param); err != nil {
				return err
			}
		}
	}
	for _, a := range p.fixed {
		if err := p.fix(a, params); err != nil {
			return err
		}
	}
	for _, r := range slices.Concat(requests, p.settings.free) {
		if err := p.release(r, params); err != nil {
			return err
		}
	}
	return nil
}

// lookUp finds the parameter that a name such as alpha or alpha.B belongs to.
func lookUp(name string, params []conditioning.Parameter) (conditioning.Parameter, error) {
	var names []string
	for _, param := range params {
		names = append(names, param.Name)
	}
	base, _, _ := strings.Cut(name, ".")
	i, err := spelling.Find(append(names, responseNames...), base, "parameter")
	switch {
	case err != nil:
		return conditioning.Parameter{}, err
	case i >= len(params):
		return conditioning.Parameter{}, fmt.Errorf("%s is the same for all cues, so there is no %s", base, name)
	}
	return params[i], nil
}

func (p *problem) fix(a assignment, params []conditioning.Parameter) error {
	if i := slices.Index(responseNames, a.name); i >= 0 {
		if math.IsNaN(a.value) || math.IsInf(a.value, 0) || i == likelihood.Sigma && a.value <= 0 {
			return fmt.Errorf("%s cannot be %v", a.name, a.value)
		}
		return p.limit(i, likelihood.Range{Low: a.value, High: a.value})
	}
	_, err := lookUp(a.name, params)
	if err == nil || a.name == "step" { // which any model takes
		p.model, err = p.scale.set(p.model, a.name, a.value)
	}
	return err
}

// limit keeps one of the response's parameters within a range.
func (p *problem) limit(i int, r likelihood.Range) error {
	if i == likelihood.Sigma && p.binary {
		return fmt.Errorf("binary responses have no %s", responseNames[i])
	}
	p.limits[i] = r
	return nil
}

// release makes a parameter one of those that are estimated.
func (p *problem) release(r request, params []conditioning.Parameter) error {
	if p.isFixed(r.name) {
		return fmt.Errorf("%s cannot be both fixed and free", r.name)
	}
	if r.bounded && !(r.low < r.high) {
		return fmt.Errorf("%s cannot be between %v and %v: the lower bound comes first", r.name, r.low, r.high)
	}
	if i := slices.Index(responseNames, r.name); i >= 0 {
		if !r.bounded {
			return nil
		}
		usual := p.limits[i]
		if r.high <= usual.Low {
			return fmt.Errorf("%s cannot be as low as %v", r.name, r.high)
		}
		return p.limit(i, likelihood.Range{Low: usual.Clamp(r.low), High: r.high})
	}

	param, err := lookUp(r.name, params)
	if err != nil {
		return err
	}
	known := slices.IndexFunc(p.free, func(free parameter) bool { return free.name == r.name })
	if known >= 0 && !r.bounded {
		return nil
	}
	free, err := p.describe(r, param)
	if known >= 0 {
		p.free[known] = free
	} else {
		p.free = append(p.free, free)
	}
	return err
}

// describe gives a parameter its bounds, and checks that the model takes them.
func (p *problem) describe(r request, param conditioning.Parameter) (parameter, error) {
	unit := p.scale.unit(r.name)
	if !r.bounded {
		r.low, r.high = param.Low*unit, param.High*unit
	}
	if param.Whole {
		return parameter{}, fmt.Errorf("%s cannot be fitted: it is a whole number", r.name)
	}
	if !(r.low < r.high) || math.IsInf(r.high-r.low, 0) {
		return parameter{}, fmt.Errorf(`%s needs finite bounds to be fitted: give them, as in %[1]s=0:1, or tag its field range:"0,1"`, r.name)
	}
	for _, bound := range []float64{r.low, r.high} {
		if _, err := p.scale.set(p.model, r.name, bound); err != nil {
			return parameter{}, fmt.Errorf("%s cannot be fitted between %v and %v: %w", r.name, r.low, r.high, err)
		}
	}
	_, cue, _ := strings.Cut(r.name, ".")
	given, own := param.Of[cue]
	if !own {
		given = param.Value
	}
	return newParameter(r.name, r.low, r.high, given, unit), nil
}
