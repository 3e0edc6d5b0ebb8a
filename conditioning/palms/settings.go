package palms

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// settings are the @ lines so far.
type settings struct {
	model      string
	values     map[string]float64
	perCue     map[[2]string]float64 // by key and cue
	subjects   int
	configural bool
}

func defaults() *settings {
	return &settings{model: "Rescorla Wagner", perCue: map[[2]string]float64{}, values: map[string]float64{
		"alpha": 0.1, "alpha_mack": 0.1, "alpha_hall": 0.1, "salience": 0.5,
		"beta": 0.3, "beta_neg": 0.2, "lamda": 1, "gamma": 0.15, "thetaE": 0.3, "thetaI": 0.1,
	}}
}

func (s *settings) clone() *settings {
	c := *s
	c.values, c.perCue = maps.Clone(s.values), maps.Clone(s.perCue)
	return &c
}

var (
	oldKeys    = map[string]string{"adaptive_type": "model", "betap": "beta", "betan": "beta_neg", "lambda": "lamda"}
	perCueKeys = []string{"alpha", "alpha_mack", "alpha_hall", "salience", "habituation"}

	// These bear only on PALMS's plots, or on models that are refused by name.
	inertKeys = []string{
		"habituation", "rho", "nu", "kay", "xi_hall", "title_suffix", "savefig", "part_stimuli",
		"plot_phase", "plot_experiments", "plot_stimuli", "plot_alpha", "plot_macknhall", "should_plot_macknhall",
	}
)

func number(text string) (float64, error) {
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	return x, nil
}

func (s *settings) read(line string) error {
	for setting := range strings.SplitSeq(line, ";") {
		key, value, ok := strings.Cut(setting, "=")
		if key, value = strings.TrimSpace(key), strings.TrimSpace(value); key == "" && !ok {
			continue
		}
		if err := s.set(cmp.Or(oldKeys[key], key), value); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

func (s *settings) set(key, value string) (err error) {
	_, known := s.values[key]
	split := strings.LastIndex(key, "_")
	switch {
	case key == "model":
		s.model = value
	case key == "configural_cues":
		s.configural, err = strconv.ParseBool(value)
	case key == "num_trials":
		s.subjects, err = strconv.Atoi(value)
	case known:
		s.values[key], err = number(value)
	case slices.Contains(inertKeys, key):
	case split > 0 && slices.Contains(perCueKeys, key[:split]) && key[split:] == strings.ToUpper(key[split:]):
		var cues []string
		if cues, err = splitCues(strings.Trim(key[split+1:], "()")); err == nil {
			s.perCue[[2]string{key[:split], strings.Join(cues, "&")}], err = number(value)
		}
	default:
		err = errors.New("this setting is not supported")
	}
	return err
}

// of returns a key's value for a cue. A configural cue's default is the product of its elements'.
func (s *settings) of(key, cue string) float64 {
	if x, ok := s.perCue[[2]string{key, cue}]; ok {
		return x
	}
	first, rest, compound := strings.Cut(cue, "&")
	if !compound {
		return s.values[key]
	}
	product := s.of(key, first)
	for element := range strings.SplitSeq(rest, "&") {
		product *= s.of(key, element)
	}
	return product
}
