package cmd

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/internal/spelling"
)

// A setting is what --set, --free or --prior says about one parameter: P=VALUE,
// or MODEL:P=VALUE for one of several models.
type setting struct {
	typed            string // with its flag
	model, parameter string
	value            string
	hasValue         bool
}

// parseSettings refuses two settings of one parameter, since one would be lost.
// Those that name a model come last, so that they win over those for all.
func parseSettings(flag string, texts []string) ([]setting, error) {
	var all []setting
	for _, text := range texts {
		s := parseSetting(flag, text)
		if i := slices.IndexFunc(all, s.sameTarget); i >= 0 {
			return nil, fmt.Errorf("%s and %s are about the same parameter: give one of them", all[i].typed, s.typed)
		}
		all = append(all, s)
	}
	slices.SortStableFunc(all, func(a, b setting) int { return cmp.Compare(a.model, b.model) })
	return all, nil
}

func parseSetting(flag, text string) setting {
	s := setting{typed: flag + " " + text}
	if i := strings.LastIndex(text, "="); i >= 0 {
		text, s.value, s.hasValue = text[:i], text[i+1:], true
	}
	if model, rest, ok := strings.Cut(text, ":"); ok && !strings.Contains(model, ".") { // a cue's name may have a colon
		s.model, text = modelName(model), rest
	}
	s.parameter = spelling.Name(text)
	return s
}

func (s setting) sameTarget(other setting) bool {
	name, cue, _ := strings.Cut(s.parameter, ".")
	otherName, otherCue, _ := strings.Cut(other.parameter, ".")
	return s.model == other.model && name == otherName && strings.Trim(cue, "() ") == strings.Trim(otherCue, "() ")
}

func (s setting) number() (float64, error) {
	value, err := strconv.ParseFloat(spelling.Name(s.value), 64)
	if err != nil {
		return 0, fmt.Errorf("%s: expected a name and a number, as in alpha=0.3", s.typed)
	}
	return value, nil
}

func (s setting) apply(m conditioning.Model) (conditioning.Model, error) {
	value, err := s.number()
	if err != nil {
		return nil, err
	}
	if m, err = conditioning.Set(m, s.parameter, value); err != nil {
		return nil, fmt.Errorf("%s: %w", s.typed, err)
	}
	return m, nil
}

// bounds reads a value such as 0.1:0.5.
func (s setting) bounds() (low, high float64, ok bool) {
	from, to, _ := strings.Cut(s.value, ":")
	low, lowErr := strconv.ParseFloat(spelling.Name(from), 64)
	high, highErr := strconv.ParseFloat(spelling.Name(to), 64)
	return low, high, lowErr == nil && highErr == nil
}

// addressees returns the model that the setting names, or else all that have its
// parameter. Every model is taken to have those in common.
func (s setting) addressees(models conditioning.Models, common ...string) ([]string, error) {
	candidates := slices.Sorted(maps.Keys(models))
	if s.model != "" {
		i, err := spelling.Find(candidates, s.model, "model here called")
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.typed, err)
		}
		candidates = candidates[i : i+1]
	}
	owners := map[string][]string{} // by parameter
	for _, name := range candidates {
		params, err := conditioning.Parameters(models[name])
		if err != nil {
			return nil, err
		}
		for _, p := range params {
			owners[p.Name] = append(owners[p.Name], name)
		}
	}
	for _, name := range slices.Concat(common, []string{"step"}) { // which any model takes, and none lists
		owners[name] = candidates
	}
	choices := slices.Sorted(maps.Keys(owners))
	base, _, _ := strings.Cut(s.parameter, ".")
	i, err := spelling.Find(choices, base, "parameter")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.typed, err)
	}
	return owners[choices[i]], nil
}

func modelName(typed string) string { return strings.ToLower(spelling.Name(typed)) }

// modelNames reads what --model lists.
func modelNames(typed []string) ([]string, error) {
	var names []string
	for _, name := range typed {
		name = modelName(name)
		if slices.Contains(names, name) {
			return nil, fmt.Errorf("--model lists %s twice", name)
		}
		names = append(names, name)
	}
	return names, nil
}
