package conditioning

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
)

// Set returns a copy of m with one of its [Parameters] changed. "alpha.B" sets
// cue B's value, and "alpha" that of every cue without one of its own.
func Set(m Model, name string, value float64) (Model, error) {
	params, err := Parameters(m)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = p.Name
	}
	base, cue, forCue := strings.Cut(name, ".")
	i, err := find(names, base, "parameter")
	switch {
	case err != nil:
		return nil, err
	case slices.Contains(names[i+1:], names[i]):
		return nil, fmt.Errorf("parameter %s is ambiguous: a model and the one it wraps both have it", base)
	case forCue && params[i].Of == nil:
		return nil, fmt.Errorf("parameter %s is the same for all cues, so %s cannot be set", base, name)
	}
	if cue = cleanName(strings.Trim(cue, "() ")); forCue && cue == "" {
		return nil, fmt.Errorf("expected a cue's name after %q", base+".")
	}
	if err := params[i].allows(name, value); err != nil {
		return nil, err
	}
	a := assignment{name: names[i], cue: cue, value: value}
	changed := a.apply(reflect.ValueOf(m))
	if !a.done { // only the starting weight can be missing
		changed = a.apply(reflect.ValueOf(Pretrained{Model: m}))
	}
	if a.err != nil {
		return nil, a.err
	}
	return changed.Interface().(Model), nil
}

// snapshot returns a copy of m that shares no parameter with it.
func snapshot(m Model) Model { return new(assignment).apply(reflect.ValueOf(m)).Interface().(Model) }

type assignment struct {
	name, cue string
	value     float64
	done      bool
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
	for _, f := range layoutOf(changed.Type()).fields {
		switch v := changed.Field(f.index); {
		case f.kind == modelField:
			v.Set(a.apply(v))
		case f.kind == perCueField:
			v.Set(reflect.ValueOf(maps.Clone(v.Interface().(PerCue))))
		case f.parameter.Name == a.name:
			a.assign(changed, f)
		case v.Type() == optionalType && !v.IsNil():
			v.Set(reflect.ValueOf(new(v.Elem().Float())))
		}
	}
	if model.Kind() == reflect.Pointer {
		return changed.Addr()
	}
	return changed
}

func (a *assignment) assign(model reflect.Value, f field) {
	a.done = true
	switch field := model.Field(f.index); {
	case a.cue != "":
		values := f.read(model).Of
		values[a.cue] = a.value
		model.FieldByIndex(f.of).Set(reflect.ValueOf(values))
	case field.CanFloat():
		field.SetFloat(a.value)
	case !field.CanInt():
		field.Set(reflect.ValueOf(new(a.value)))
	case a.value != math.Trunc(a.value) || math.Abs(a.value) > 1<<53 || field.OverflowInt(int64(a.value)):
		a.err = fmt.Errorf("parameter %s is %v; it must be a whole number that fits an %s", a.name, a.value, field.Kind())
	default:
		field.SetInt(int64(a.value))
	}
}
