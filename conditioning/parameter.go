package conditioning

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// A Parameter is one of a model's numbers.
type Parameter struct {
	Name      string  // the field's name in snake case: BetaOn is beta_on
	Value     float64 // for every cue that is not in Of
	Of        PerCue  // nil unless the parameter can differ between cues
	Low, High float64 // the range worth searching; other values can be simulated

	Free  bool // whether a fit estimates it unless told otherwise
	Whole bool // whether it is an int

	min, max float64
}

// Parameters lists a model's parameters, ending with the starting weight that
// every model takes. They are its exported fields of these kinds:
//
//	Rate   float64  `range:"0,1"`        // or int
//	RateOf PerCue                        // lets Rate differ between cues
//	Gain   *float64 `default:"1"`        // optional: nil stands for the default
//	Noise  float64  `min:"0" max:"100"`  // Simulate refuses other values
//	Inner  Model                         // a wrapped model adds its own
//
// The fields tagged fit:"free" are Free or, in a struct with no fit tag, all
// the float64s with a range.
func Parameters(m Model) ([]Parameter, error) {
	params, err := parametersOf(reflect.ValueOf(m))
	if err == nil && !slices.ContainsFunc(params, func(p Parameter) bool { return p.Name == "weight" }) {
		return parametersOf(reflect.ValueOf(Pretrained{Model: m}))
	}
	return params, err
}

// unwrap follows interfaces and pointers. It returns the zero Value for nil.
func unwrap(v reflect.Value) reflect.Value {
	for v.Kind() == reflect.Interface || v.Kind() == reflect.Pointer {
		v = v.Elem()
	}
	return v
}

func parametersOf(model reflect.Value) ([]Parameter, error) {
	model = unwrap(model)
	if !model.IsValid() {
		return nil, errors.New("the model is nil")
	}
	if model.Kind() != reflect.Struct {
		return nil, nil
	}
	l := layoutOf(model.Type())
	if l.err != nil {
		return nil, l.err
	}
	params := make([]Parameter, 0, len(l.fields)+1)
	for _, f := range l.fields {
		switch f.kind {
		case numberField:
			params = append(params, f.read(model))
		case modelField:
			inner, err := parametersOf(model.Field(f.index))
			if err != nil {
				return nil, err
			}
			params = append(params, inner...)
		}
	}
	return params, nil
}

// checkParameters refuses values that are not finite or break a min or max tag.
func checkParameters(m Model) error {
	params, err := parametersOf(reflect.ValueOf(m))
	if err != nil {
		return err
	}
	for _, p := range params {
		if err := p.allows(p.Name, p.Value); err != nil {
			return err
		}
		for _, cue := range slices.Sorted(maps.Keys(p.Of)) {
			if err := p.allows(p.Name+"."+cue, p.Of[cue]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p Parameter) allows(name string, x float64) error {
	switch {
	case !finite(x):
		return fmt.Errorf("parameter %s is %v; it must be a finite number", name, x)
	case x < p.min:
		return fmt.Errorf("parameter %s is %v; it must be at least %v", name, x, p.min)
	case x > p.max:
		return fmt.Errorf("parameter %s is %v; it must be at most %v", name, x, p.max)
	}
	return nil
}
