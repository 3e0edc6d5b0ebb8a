package conditioning

import (
	"fmt"
	"math"
	"slices"
	"sync"
)

// A Series is one number followed through the trials, for every subject of a group.
type Series struct {
	// Trials lists the trials that have a value. State has one on every trial
	// and at N+1, the final state. An outcome has none on a probe.
	Trials []int

	sim       *simulation
	run       *run
	offset    int
	rows      []int // for each of Trials
	summaries []moments
	all       func() []Sample // for each of Trials, from a ledger
}

// Series returns a variable's history: Series("prediction"),
// Series("weight", "A") or Series("covariance", "A", "B").
func (r *Result) Series(variable string, cues ...string) (Series, error) {
	s, err := r.locate(variable, cues)
	if err != nil {
		return s, err
	}
	all := s.sim.summaries(s.run, s.offset, s.run.rows)
	s.rows, s.summaries, s.Trials = make([]int, 0, len(all)), all[:0], make([]int, 0, len(all))
	for row, m := range all {
		if m.n > 0 {
			s.rows, s.summaries, s.Trials = append(s.rows, row), append(s.summaries, m), append(s.Trials, s.sim.trialAt(s.run, row))
		}
	}
	if s.run.ledger != nil { // which gives all trials for the price of one
		s.all = sync.OnceValue(func() []Sample { return s.samples(s.rows...) })
	}
	return s, nil
}

// Final returns the mean over subjects of a state variable after the last trial.
func (r *Result) Final(variable string, cues ...string) (float64, error) {
	s, err := r.locate(variable, cues)
	if err != nil {
		return 0, err
	}
	final := s.sim.summaries(s.run, s.offset, 1)[0]
	if final.n == 0 {
		return 0, fmt.Errorf("%s has no final value: it belongs to single trials, or every subject diverged", variable)
	}
	return final.mean(), nil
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

// Mean returns the mean over subjects on each of s.Trials.
func (s Series) Mean() []float64 {
	means := make([]float64, len(s.summaries))
	for i, m := range s.summaries {
		means[i] = m.mean()
	}
	return means
}

// Interval returns the 95% confidence interval of each of [Series.Mean].
func (s Series) Interval() (low, high []float64) {
	low, high = make([]float64, len(s.summaries)), make([]float64, len(s.summaries))
	n, factor := 0.0, 0.0
	for i, m := range s.summaries {
		if m.n != n {
			n, factor = m.n, intervalFactor(m.n)
		}
		low[i], high[i] = m.interval(factor)
	}
	return low, high
}

func (s Series) samples(rows ...int) []Sample {
	samples := make([]Sample, len(rows))
	for strip := range s.sim.strips(s.run, s.offset, s.run.rows, 0, s.sim.subjects) {
		for i, row := range rows {
			samples[i] = strip.gather(samples[i], row)
		}
	}
	return samples
}

// At returns the subjects' values on one trial.
func (s Series) At(trial int) (Sample, error) {
	i, found := slices.BinarySearch(s.Trials, trial)
	if !found {
		return nil, fmt.Errorf("no value was recorded for trial %d: the group's trials are 1 to %d", trial, s.run.Len())
	}
	if s.all != nil {
		return slices.Clone(s.all()[i]), nil
	}
	return s.samples(s.rows[i])[0], nil
}

// Final returns the subjects' values after the last trial. It is empty for a
// variable that is not state.
func (s Series) Final() (final Sample) {
	for strip := range s.sim.strips(s.run, s.offset, 1, 0, s.sim.subjects) {
		final = strip.gather(final, 0)
	}
	return final
}

// Samples returns the subjects' values on each of s.Trials.
func (s Series) Samples() ([]Sample, error) {
	if n := len(s.rows) * s.sim.subjects; n > maxRecorded {
		return nil, fmt.Errorf("the samples would hold %d numbers and the limit is %d: record fewer trials", n, maxRecorded)
	}
	return s.samples(s.rows...), nil
}

// Subject returns the trials on which one subject has a value, and the
// values. Subjects count from 1.
func (s Series) Subject(subject int) (trials []int, values []float64, err error) {
	if err := s.sim.checkSubject(subject); err != nil {
		return nil, nil, err
	}
	for strip := range s.sim.strips(s.run, s.offset, s.run.rows, subject-1, subject) {
		for i, row := range s.rows {
			if x := strip.at(0, row); !math.IsNaN(x) {
				trials, values = append(trials, s.Trials[i]), append(values, x)
			}
		}
	}
	return trials, values, nil
}
