package conditioning

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// A layout is what a model's struct type says about its parameters.
type layout struct {
	fields []field
	err    error
}

type field struct {
	kind      fieldKind
	index     int
	parameter Parameter // of a numberField, with any default as its value
	of        []int     // and the place of the XOf that goes with it, if any
}

type fieldKind int

const (
	numberField fieldKind = iota
	perCueField
	modelField
)

var (
	modelType    = reflect.TypeFor[Model]()
	perCueType   = reflect.TypeFor[PerCue]()
	optionalType = reflect.TypeFor[*float64]()
)

// layouts holds each type's *layout. Reading the tags again would double the time of a fit.
var layouts sync.Map

func layoutOf(model reflect.Type) *layout {
	l, known := layouts.Load(model)
	if !known {
		l, _ = layouts.LoadOrStore(model, newLayout(model))
	}
	return l.(*layout)
}

func newLayout(model reflect.Type) *layout {
	tagged := false
	for f := range model.Fields() {
		tagged = tagged || f.Tag.Get("fit") != ""
	}
	l := &layout{}
	for f := range model.Fields() {
		switch zero := reflect.Zero(f.Type); {
		case !f.IsExported():
		case zero.CanFloat() || zero.CanInt() || f.Type == optionalType:
			p, err := describe(f)
			if err != nil {
				return &layout{err: fmt.Errorf("field %s: %w", f.Name, err)}
			}
			p.Whole = zero.CanInt()
			p.Free = f.Tag.Get("fit") == "free" || !tagged && !p.Whole && f.Tag.Get("range") != ""
			number := field{kind: numberField, index: f.Index[0], parameter: p}
			if of, _ := model.FieldByName(f.Name + "Of"); of.Type == perCueType {
				number.of = of.Index
			}
			l.fields = append(l.fields, number)
		case f.Type == perCueType:
			l.fields = append(l.fields, field{kind: perCueField, index: f.Index[0]})
		case f.Type.Implements(modelType):
			l.fields = append(l.fields, field{kind: modelField, index: f.Index[0]})
		}
	}
	return l
}

// read returns a numberField's parameter, with the model's values.
func (f field) read(model reflect.Value) Parameter {
	p := f.parameter
	switch v := unwrap(model.Field(f.index)); {
	case v.CanFloat():
		p.Value = v.Float()
	case v.CanInt():
		p.Value = float64(v.Int())
	}
	if f.of != nil {
		p.Of = PerCue{}
		maps.Copy(p.Of, model.FieldByIndex(f.of).Interface().(PerCue))
	}
	return p
}

func describe(f reflect.StructField) (Parameter, error) {
	p := Parameter{Name: parameterName(f), min: math.Inf(-1), max: math.Inf(1)}
	err := errors.Join(readTag(f, "default", &p.Value), readTag(f, "min", &p.min), readTag(f, "max", &p.max))
	p.Low, p.High = p.min, p.max
	err = errors.Join(err, readTag(f, "range", &p.Low, &p.High))
	return p, err
}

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
