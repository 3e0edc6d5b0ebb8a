package conditioning

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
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

var (
	modelType    = reflect.TypeFor[Model]()
	perCueType   = reflect.TypeFor[PerCue]()
	optionalType = reflect.TypeFor[*float64]()
)

func parameterName(f reflect.StructField) string {
	var name []rune
	inWord := false
	for _, r := range f.Name {
		if inWord && unicode.IsUpper(r) {
			name = append(name, '_')
		}
		name, inWord = append(name, unicode.ToLower(r)), !unicode.IsUpper(r) && r != '_'
	}
	return string(name)
}

func isNumber(v reflect.Value) bool { return v.CanFloat() || v.CanInt() || v.Type() == optionalType }

// unwrap follows interfaces and pointers. It returns the zero Value for nil.
func unwrap(v reflect.Value) reflect.Value {
	for v.Kind() == reflect.Interface || v.Kind() == reflect.Pointer {
		v = v.Elem()
	}
	return v
}

// perCueField returns the XOf that goes with field X, or the zero Value.
func perCueField(model reflect.Value, f reflect.StructField) reflect.Value {
	if of := model.FieldByName(f.Name + "Of"); of.IsValid() && of.Type() == perCueType {
		return of
	}
	return reflect.Value{}
}

func parametersOf(model reflect.Value) ([]Parameter, error) {
	model = unwrap(model)
	if !model.IsValid() {
		return nil, errors.New("the model is nil")
	}
	if model.Kind() != reflect.Struct {
		return nil, nil
	}
	tagged := false
	for f := range model.Type().Fields() {
		tagged = tagged || f.Tag.Get("fit") != ""
	}
	var params []Parameter
	for f, v := range model.Fields() {
		switch {
		case !f.IsExported():
		case isNumber(v):
			p, err := describe(f, v)
			if err != nil {
				return nil, fmt.Errorf("field %s: %w", f.Name, err)
			}
			p.Whole = v.CanInt()
			p.Free = f.Tag.Get("fit") == "free" || !tagged && !p.Whole && f.Tag.Get("range") != ""
			if of := perCueField(model, f); of.IsValid() {
				p.Of = PerCue{}
				maps.Copy(p.Of, of.Interface().(PerCue))
			}
			params = append(params, p)
		case f.Type.Implements(modelType):
			inner, err := parametersOf(v)
			if err != nil {
				return nil, err
			}
			params = append(params, inner...)
		}
	}
	return params, nil
}

func describe(f reflect.StructField, v reflect.Value) (Parameter, error) {
	p := Parameter{Name: parameterName(f), min: math.Inf(-1), max: math.Inf(1)}
	err := errors.Join(readTag(f, "default", &p.Value), readTag(f, "min", &p.min), readTag(f, "max", &p.max))
	p.Low, p.High = p.min, p.max
	err = errors.Join(err, readTag(f, "range", &p.Low, &p.High))
	switch v = unwrap(v); {
	case v.CanFloat():
		p.Value = v.Float()
	case v.CanInt():
		p.Value = float64(v.Int())
	}
	return p, err
}

func readTag(f reflect.StructField, key string, into ...*float64) error {
	tag, ok := f.Tag.Lookup(key)
	if !ok {
		return nil
	}
	parts := strings.Split(tag, ",")
	if len(parts) != len(into) {
		return fmt.Errorf("tag %s:%q should hold %d numbers", key, tag, len(into))
	}
	for i, part := range parts {
		x, err := strconv.ParseFloat(strings.TrimSpace(part), 64)
		if err != nil {
			return fmt.Errorf("tag %s:%q: %q is not a number", key, tag, part)
		}
		*into[i] = x
	}
	return nil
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
