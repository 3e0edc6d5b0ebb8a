package conditioning

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"strings"

	"github.com/go-pavlov/pavlov/conditioning/internal/tags"
	"github.com/go-pavlov/pavlov/internal/spelling"
)

// Set returns a copy of m with one of its [Parameters] changed. "alpha.B" sets
// cue B's value, and "alpha" that of every cue without one of its own.
// Any model takes "weight" and "step": see [Pretrained] and [Stepped].
func Set(m Model, name string, value float64) (Model, error) {
	base, cue, forCue := strings.Cut(name, ".")
	p, found, err := parameterNamed(m, base)
	if err == nil && !found && base == "weight" {
		return Set(Pretrained{Model: m}, name, value)
	}
	if err == nil && !found && base == "step" {
		return Set(Stepped{Model: m}, name, value)
	}
	if err != nil {
		return nil, err
	}
	if !found {
		return setRespelt(m, name, value)
	}
	if forCue {
		cue = spelling.Name(strings.Trim(cue, "() "))
	}
	switch {
	case forCue && p.Of == nil:
		return nil, fmt.Errorf("parameter %s is the same for all cues, so %s cannot be set", base, name)
	case forCue && cue == "":
		return nil, fmt.Errorf("expected a cue's name after %q", base+".")
	}
	if err := p.allows(name, value); err != nil {
		return nil, err
	}
	a := assignment{name: base, cue: cue, value: value}
	changed := a.apply(reflect.ValueOf(m))
	if a.err != nil {
		return nil, a.err
	}
	return changed.Interface().(Model), nil
}

func parameterNamed(m Model, name string) (named Parameter, found bool, err error) {
	err = eachParameter(reflect.ValueOf(m), func(p Parameter) error {
		if p.Name != name {
			return nil
		}
		if found {
			return fmt.Errorf("parameter %s is ambiguous: a model and the one it wraps both have it", name)
		}
		named, found = p, true
		return nil
	})
	return named, found, err
}

// setRespelt is [Set] for a name that is not exactly a parameter's. Listing them
// all is left until now, since a fit calls Set at every point that it tries.
func setRespelt(m Model, name string, value float64) (Model, error) {
	params, err := Parameters(m)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, p := range params {
		names = append(names, p.Name)
	}
	base, _, _ := strings.Cut(name, ".")
	i, err := spelling.Find(names, base, "parameter")
	if err != nil {
		return nil, err
	}
	return Set(m, names[i]+name[len(base):], value)
}

// WithDefaults returns a model's struct with each optional parameter that is nil
// set to the number in its default tag. A rule that has some begins its Start with
//
//	m = conditioning.WithDefaults(m)
func WithDefaults[Struct any](m Struct) Struct {
	model := reflect.ValueOf(&m).Elem()
	if model.Kind() != reflect.Struct {
		panic("conditioning: WithDefaults takes the model's struct itself, not a pointer or an interface")
	}
	fields, _ := tagReader.Fields(model.Type()) // Simulate reports a bad tag
	for _, f := range fields {
		if v := model.Field(f.Index); f.Optional && v.IsNil() {
			v.Set(reflect.ValueOf(new(f.Default)))
		}
	}
	return m
}

// copyOf returns a copy of m whose parameters share no memory with it.
func copyOf(m Model) Model { return new(assignment).apply(reflect.ValueOf(m)).Interface().(Model) }

// An assignment is a change to one parameter. The zero value changes none.
type assignment struct {
	name, cue string
	value     float64
	err       error
}

// apply returns a changed copy of a model, and of any model inside it.
func (a *assignment) apply(model reflect.Value) reflect.Value {
	if model.Kind() == reflect.Interface {
		model = model.Elem()
	}
	changed := reflect.New(unwrap(model).Type()).Elem()
	if changed.Kind() != reflect.Struct {
		return model
	}
	changed.Set(unwrap(model))
	fields, _ := tagReader.Fields(changed.Type()) // the caller has read them without error
	for _, f := range fields {
		v := changed.Field(f.Index)
		switch {
		case f.Kind == tags.Model || f.Kind == tags.Part:
			if unwrap(v).IsValid() {
				v.Set(a.apply(v))
			}
		case f.Kind == tags.PerCue:
			if !v.IsNil() {
				v.Set(reflect.ValueOf(maps.Clone(v.Interface().(PerCue))))
			}
		case f.Name == a.name:
			a.assign(changed, f)
		case f.Optional && !v.IsNil():
			v.Set(reflect.ValueOf(new(v.Elem().Float())))
		}
	}
	if model.Kind() == reflect.Pointer {
		return changed.Addr()
	}
	return changed
}

func (a *assignment) assign(model reflect.Value, f tags.Field) {
	const largestExact = 1 << 53 // above it a float64 skips whole numbers
	field := model.Field(f.Index)
	switch {
	case a.cue != "":
		values := maps.Clone(readParameter(model, &f).Of)
		values[a.cue] = a.value
		model.FieldByIndex(f.Of).Set(reflect.ValueOf(values))
	case f.Optional:
		field.Set(reflect.ValueOf(new(a.value)))
	case field.Kind() == reflect.Bool:
		field.SetBool(a.value == 1)
		if a.value != 0 && a.value != 1 {
			a.err = fmt.Errorf("parameter %s is %v; it is a switch, and must be 0 or 1", a.name, a.value)
		}
	case !f.Whole:
		field.SetFloat(a.value)
	case a.value != math.Trunc(a.value) || math.Abs(a.value) > largestExact || field.OverflowInt(int64(a.value)):
		a.err = fmt.Errorf("parameter %s is %v; it must be a whole number that fits an %s", a.name, a.value, field.Kind())
	default:
		field.SetInt(int64(a.value))
	}
}
