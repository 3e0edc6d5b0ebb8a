package conditioning

import (
	"fmt"
	"math"
	"slices"
)

// A Series is one number followed through the trials, for every subject of a group.
type Series struct {
	// Trials lists the trials that have a value. State has one on every trial
	// and at N+1, the final state. An outcome has none on a probe.
	Trials []int

	sim    *simulation
	run    *run
	rows   []int // the row of each of Trials
	offset int
}

// Series returns a variable's history: Series("prediction"),
// Series("weight", "A") or Series("covariance", "A", "B").
func (r *Result) Series(variable string, cues ...string) (Series, error) {
	s, err := r.locate(variable, cues)
	if err != nil {
		return s, err
	}
	for row := range s.run.rows {
		for subject := range s.sim.subjects {
			if !math.IsNaN(s.sim.row(s.run, subject, row)[s.offset]) {
				s.rows = append(s.rows, row)
				s.Trials = append(s.Trials, s.sim.trialAt(s.run, row))
				break
			}
		}
	}
	return s, nil
}

// Final returns the mean over subjects of a state variable after the last trial.
func (r *Result) Final(variable string, cues ...string) (float64, error) {
	s, err := r.locate(variable, cues)
	if err != nil {
		return 0, err
	}
	final := s.Final()
	if len(final) == 0 {
		return 0, fmt.Errorf("%s has no final value: it belongs to single trials, or every subject diverged", variable)
	}
	return final.Mean(), nil
}

func (r *Result) locate(variable string, cues []string) (Series, error) {
	u, err := r.only()
	if err != nil {
		return Series{}, err
	}
	c, err := r.column(variable)
	if err != nil {
		return Series{}, err
	}
	if len(cues) != c.Cues {
		return Series{}, fmt.Errorf("%s takes %s, not %d", variable, [...]string{"no cue", "one cue", "two cues"}[c.Cues], len(cues))
	}
	index := 0
	for _, cue := range cues {
		i, err := find(r.sim.design.cues, cue, "cue")
		if err != nil {
			return Series{}, err
		}
		index = index*len(r.sim.design.cues) + i
	}
	return Series{sim: r.sim, run: u, offset: c.offset + index}, nil
}

func (s Series) sample(row int) Sample {
	return gather(s.run.record, row*s.sim.width+s.offset, s.run.rows*s.sim.width)
}

// At returns the subjects' values on one trial.
func (s Series) At(trial int) (Sample, error) {
	i, found := slices.BinarySearch(s.Trials, trial)
	if !found {
		return nil, fmt.Errorf("no value was recorded for trial %d: the group's trials are 1 to %d", trial, s.run.Len())
	}
	return s.sample(s.rows[i]), nil
}

// Final returns the subjects' values after the last trial. It is empty for a
// variable that is not state.
func (s Series) Final() Sample { return s.sample(s.run.rows - 1) }

// Samples returns the subjects' values on each of s.Trials.
func (s Series) Samples() []Sample {
	samples := make([]Sample, len(s.rows))
	for i, row := range s.rows {
		samples[i] = s.sample(row)
	}
	return samples
}

// Mean returns the mean over subjects on each of s.Trials.
func (s Series) Mean() []float64 {
	means := make([]float64, len(s.rows))
	for i, row := range s.rows {
		means[i] = s.sample(row).Mean()
	}
	return means
}

// Subject returns the trials on which one subject has a value, and the
// values. Subjects count from 1.
func (s Series) Subject(subject int) (trials []int, values []float64, err error) {
	if err := s.sim.checkSubject(subject); err != nil {
		return nil, nil, err
	}
	for i, row := range s.rows {
		if x := s.sim.row(s.run, subject-1, row)[s.offset]; !math.IsNaN(x) {
			trials, values = append(trials, s.Trials[i]), append(values, x)
		}
	}
	return trials, values, nil
}
