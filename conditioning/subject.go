package conditioning

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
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

func start(m Model, cues []string, group string, seed subjectSeed) (*State, Learner, error) {
	s := newState(cues, seed)
	s.group = group
	learn := m.Start(s)
	s.started = true
	if learn == nil {
		s.Fail(errors.New("the model's Start returned no Learner"))
	}
	if !s.sound() {
		s.Fail(fmt.Errorf("before the first trial, %s", s.fault()))
	}
	return s, learn, s.err
}

// runSubject takes one subject through its trials and fills in its part of r.
func (sim *simulation) runSubject(r *run, subject int) error {
	seed := newSubjectSeed(sim.seed, r.index, subject)
	s, learn, err := start(sim.model, sim.design.cues, r.Name, seed)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(s.variables, sim.declared, func(a variable, b Variable) bool { return a.Variable == b }) {
		return errors.New("the model's Start must declare the same variables for every subject")
	}
	predictions := r.predictions[subject*len(r.probes):][:len(r.probes)]
	tested := make([]int, len(r.probes))
	trial, rows := 0, 0
	for t, probe := range r.trials(seed, r.outcome) {
		trial++
		var row []float64
		if rows < r.rows-1 && trial == rows*sim.every+1 {
			row = sim.row(r, subject, rows)
			sim.copyState(row, s)
		}
		s.step(t, learn)
		if row != nil {
			sim.copyTrial(row, s, t.Probe)
			rows++
		}
		if !s.sound() || s.err != nil {
			sim.blankFrom(r, subject, rows)
			for i, p := range r.probes {
				if tested[i] < p.count {
					predictions[i] = math.NaN()
				}
			}
			return s.stopped(t, r, subject+1, trial)
		}
		if t.Probe {
			predictions[probe] += s.variables[predictionVariable].values[0] / float64(r.probes[probe].count)
			tested[probe]++
		}
	}
	sim.blankFrom(r, subject, rows)
	sim.copyState(sim.row(r, subject, rows), s)
	return nil
}

func (s *State) step(t Trial, learn Learner) {
	s.variables[outcomeVariable].values[0] = t.Outcome
	for i := range s.variables {
		if v := &s.variables[i]; v.observe != nil {
			v.values[0] = v.observe(t)
		}
	}
	if !t.Probe {
		learn(t)
	}
}

// sound reports whether every number of every variable is finite.
func (s *State) sound() bool {
	if len(s.V) != len(s.cues) {
		s.Fail(fmt.Errorf("the model left %d weights for %d cues", len(s.V), len(s.cues)))
		return false
	}
	s.variables[weightVariable].values = s.V // a model may have replaced the slice
	for i := range s.variables {
		for _, x := range s.variables[i].values {
			if !finite(x) {
				return false
			}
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

func (sim *simulation) copyState(row []float64, s *State) {
	for i := range sim.columns {
		if c := &sim.columns[i]; c.State {
			copy(row[c.offset:], s.variables[c.declared].values)
		}
	}
}

// copyTrial records what belongs to the trial just run.
func (sim *simulation) copyTrial(row []float64, s *State, probe bool) {
	for i := range sim.columns {
		c := &sim.columns[i]
		if c.State {
			continue
		}
		v := &s.variables[c.declared]
		for j, x := range v.values {
			if probe && v.observe == nil || !finite(x) {
				x = math.NaN()
			}
			row[c.offset+j] = x
		}
	}
}

// blankFrom marks the rest of a subject's rows as missing.
func (sim *simulation) blankFrom(r *run, subject, from int) {
	for i := from; i < r.rows; i++ {
		row := sim.row(r, subject, i)
		for j := range row {
			row[j] = math.NaN()
		}
	}
}
