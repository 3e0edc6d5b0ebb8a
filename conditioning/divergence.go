package conditioning

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
)

// A Divergence is a subject whose numbers stopped being finite.
type Divergence struct {
	Group, Outcome string
	Subject, Trial int    // both count from 1
	Cause          string // such as "the weight of A overflowed"
}

func (d *Divergence) Error() string {
	return fmt.Sprintf("%s: learning diverged: %s; the rates may be too large for these cues and outcomes",
		place(d.Group, d.Outcome, d.Subject, d.Trial), d.Cause)
}

func place(group, outcome string, subject, trial int) string {
	text := fmt.Sprintf("group %q, subject %d, trial %d", group, subject, trial)
	if outcome != defaultOutcome {
		text += fmt.Sprintf(", outcome %q", outcome)
	}
	return text
}

// sound reports whether every number of every variable is finite.
func (s *State) sound() bool {
	if len(s.V) != len(s.cues) {
		s.Fail(fmt.Errorf("the model left %d weights for %d cues", len(s.V), len(s.cues)))
		return false
	}
	s.variables[weightVariable].values = s.V // a model may have replaced the slice
	for i := range s.variables {
		if !allFinite(s.variables[i].values) {
			return false
		}
	}
	return true
}

// fault names the first number that is not finite.
func (s *State) fault() string {
	for _, v := range s.variables {
		for i, x := range v.values {
			if finite(x) {
				continue
			}
			what := "the " + v.Name
			if v.Cues > 0 {
				what += " of " + strings.Join(v.cuesAt(i, s.cues), " and ")
			}
			if math.IsNaN(x) {
				return what + " is not a number"
			}
			return what + " overflowed"
		}
	}
	return ""
}

// cuesAt returns the cues that the variable's ith number belongs to.
func (v Variable) cuesAt(i int, cues []string) []string {
	switch v.Cues {
	case 1:
		return []string{cues[i]}
	case 2:
		return []string{cues[i/len(cues)], cues[i%len(cues)]}
	}
	return nil
}

// stopped explains why a subject cannot go on after trial t.
func (s *State) stopped(t Trial, r *run, subject, trial int) error {
	if !finite(t.Outcome) || slices.ContainsFunc(t.Cues, func(c Cue) bool { return !finite(c.Intensity) }) {
		s.err = errors.New("the design gave an intensity or an outcome that is not a finite number")
	}
	if s.err != nil {
		return fmt.Errorf("%s: %w", place(r.Name, r.outcome, subject, trial), s.err)
	}
	return &Divergence{r.Name, r.outcome, subject, trial, s.fault()}
}

// allFinite looks at each number only if their sum is not finite.
func allFinite(numbers []float64) bool {
	return finite(floats.Sum(numbers)) || !slices.ContainsFunc(numbers, func(x float64) bool { return !finite(x) })
}
