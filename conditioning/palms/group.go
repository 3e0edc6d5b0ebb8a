package palms

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-pavlov/pavlov/conditioning"
)

type group struct {
	conditioning.Group
	*settings
	random bool
	betas  [][]*float64 // by phase and trial type; nil if it is not reinforced
}

// ownBetas returns the βs of the trial types that do not have the group's.
func (g *group) ownBetas() (own []float64) {
	for _, beta := range slices.Concat(g.betas...) {
		if beta != nil && *beta != g.values["beta"] {
			own = append(own, *beta)
		}
	}
	return own
}

var (
	cueName   = regexp.MustCompile(`[A-ZÑ]'*(?:\^[0-9]+)?`)
	trialType = regexp.MustCompile(`^([0-9]*)([^-+]+)(\+\+|\+|-|)$`)
	padding   = strings.NewReplacer(" ", "", "\t", "", "\u00a0", "", "−", "-", "–", "-", "’", "'")
)

// splitCues returns a compound's cues in order of name.
func splitCues(compound string) ([]string, error) {
	cues := cueName.FindAllString(compound, -1)
	if len(cues) == 0 || strings.Join(cues, "") != compound {
		return nil, fmt.Errorf("%q is not a list of cues such as AB'C^2", compound)
	}
	if slices.Sort(cues); len(slices.Compact(slices.Clone(cues))) < len(cues) {
		return nil, fmt.Errorf("%q has a cue twice", compound)
	}
	return cues, nil
}

func readGroup(line string, s *settings) (*group, error) {
	cells := strings.Split(line, "|")
	options := strings.Split(cells[0], "/")
	g := &group{settings: s}
	if g.Name = strings.Join(strings.Fields(options[0]), " "); g.Name == "" || len(cells) == 1 {
		return nil, errors.New("expected a group's name, and then its phases after a |")
	}
	for _, option := range options[1:] {
		if !slices.Contains([]string{"conf", "configural", "cc"}, strings.TrimSpace(option)) {
			return nil, fmt.Errorf("the group option %q is not supported", option)
		}
		g.configural = true
	}
	for i, text := range cells[1:] {
		if err := g.addPhase(padding.Replace(text)); err != nil {
			return nil, fmt.Errorf("phase %d: %w", i+1, err)
		}
	}
	return g, nil
}

// addPhase rewrites a phase in our notation, and notes each trial type's β.
func (g *group) addPhase(text string) (err error) {
	order, lambda, beta := "blocked ", g.values["lamda"], g.values["beta"]
	var matches [][]string
	for part := range strings.SplitSeq(text, "/") {
		switch key, value, _ := strings.Cut(part, "="); strings.ToLower(key) {
		case "":
		case "rand":
			order, g.random = "", true
		case "lambda", "lamda":
			lambda, err = number(value)
		case "beta":
			beta, err = number(value)
		default:
			match := trialType.FindStringSubmatch(strings.ToUpper(part))
			if matches = append(matches, match); match == nil {
				err = fmt.Errorf("expected trials such as 12AB+, found %q", part)
			}
		}
		if err != nil {
			return err
		}
	}
	types, betas := make([]string, len(matches)), make([]*float64, len(matches))
	for i, match := range matches {
		cues, err := splitCues(match[2])
		if err != nil {
			return err
		}
		if g.configural && len(cues) > 1 {
			cues = append(cues, strings.Join(cues, "&"))
		}
		mark := "-"
		if pluses := strings.Count(match[3], "+"); pluses > 0 { // ++ doubles β, not the outcome
			mark, betas[i] = fmt.Sprint("=", lambda), new(float64(pluses)*beta)
		}
		types[i] = match[1] + "(" + strings.Join(cues, ")(") + ")" + mark
	}
	var phase conditioning.Phase
	if len(types) > 0 {
		phase, err = conditioning.ParsePhase(order + strings.Join(types, "/"))
	}
	g.Phases, g.betas = append(g.Phases, phase), append(g.betas, betas)
	return err
}
