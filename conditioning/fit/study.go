package fit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/internal/likelihood"
	"github.com/go-pavlov/pavlov/internal/parallel"
)

// A Study is an experiment on simulated subjects, whose true model is known.
type Study struct {
	Design   conditioning.Design
	Subjects int // in each group
	Seed     uint64

	// A response is the prediction plus Gaussian noise of size Sigma. With
	// Binary it is a 1 with probability logistic((V̄ − ½)/Sigma).
	Sigma  float64
	Binary bool

	// Step, if set, is called as each subject is fitted: pass kernelext.Progress's result.
	Step func()
}

// Simulate returns the data that subjects who follow m would give. A subject
// learns about each of a design's outcomes apart, so with several it stands in
// the data once for each.
func (s Study) Simulate(m conditioning.Model) (conditioning.Data, error) {
	if !(s.Sigma > 0) {
		return conditioning.Data{}, errors.New("a study needs a Sigma above 0")
	}
	result, err := conditioning.Simulate(s.Design, m,
		conditioning.Subjects(s.Subjects), conditioning.Seed(s.Seed), conditioning.Record("prediction"))
	if err != nil {
		return conditioning.Data{}, err
	}
	data := conditioning.Data{Cues: s.Design.Cues()}
	noise := rand.New(rand.NewPCG(s.Seed, noiseStream))
	for _, group := range result.Groups() {
		for _, outcome := range result.Outcomes() {
			subjects, err := s.subjects(result.Group(group.Name).Outcome(outcome), noise)
			if err != nil {
				return conditioning.Data{}, err
			}
			data.Subjects = append(data.Subjects, subjects...)
		}
	}
	return data, nil
}

// The study's own random streams. Any two numbers would do.
const (
	noiseStream     = 0x5eed
	parameterStream = 0xd1ce
)

// subjects adds noise to the predictions of one group about one outcome.
func (s Study) subjects(r *conditioning.Result, noise *rand.Rand) ([]conditioning.Subject, error) {
	series, err := r.Series("prediction")
	if err != nil {
		return nil, err
	}
	predictions, err := series.Samples()
	if err != nil {
		return nil, err
	}
	subjects := make([]conditioning.Subject, s.Subjects)
	for i := range subjects {
		one := &subjects[i]
		one.Group = r.Groups()[0].Name
		one.Number = i + 1
		one.ID = fmt.Sprint(one.Group, ", ", i+1)
		if len(s.Design.Outcomes()) > 1 {
			one.ID += ", " + r.Outcomes()[0]
		}
		one.Trials, err = r.Trials(i + 1)
		if err != nil {
			return nil, err
		}
		for _, onTrial := range predictions {
			one.Responses = append(one.Responses, s.Respond(noise, onTrial[i]))
		}
	}
	return subjects, nil
}

// individuals gives each subject of each group a model of its own.
type individuals map[string][]conditioning.Model

func (m individuals) Start(s *conditioning.State) conditioning.Learner {
	return m[s.Group()][s.Subject()-1].Start(s)
}

// drawIndividuals draws the parameters for each subject. Each parameter's values
// are in the order of the subjects in the study's data.
func (s Study) drawIndividuals(m conditioning.Model, ranges Ranges) (individuals, map[string][]float64, error) {
	rng := rand.New(rand.NewPCG(s.Seed, parameterStream))
	names := slices.Sorted(maps.Keys(ranges))
	all, truths := individuals{}, map[string][]float64{}
	for _, group := range s.Design.Groups() {
		ofGroup := map[string][]float64{}
		for range s.Subjects {
			own := m
			for _, name := range names {
				low, high := ranges[name][0], ranges[name][1]
				value := low + rng.Float64()*(high-low)
				var err error
				own, err = conditioning.Set(own, name, value)
				if err != nil {
					return nil, nil, err
				}
				ofGroup[name] = append(ofGroup[name], value)
			}
			all[group.Name] = append(all[group.Name], own)
		}
		for name, values := range ofGroup {
			truths[name] = append(truths[name], slices.Repeat(values, len(s.Design.Outcomes()))...)
		}
	}
	return all, truths, nil
}

// Respond draws the response of a subject who predicts v.
func (s Study) Respond(rng *rand.Rand, v float64) float64 {
	if s.Binary {
		v = likelihood.Logistic((v - 0.5) / s.Sigma)
	}
	return respond(rng, v, s.Sigma, s.Binary)
}

// each calls fit with every subject's own data, in parallel. A subject that cannot be fitted is passed over.
func (s Study) each(data conditioning.Data, settings settings, fit func(i int, one *sample) error) error {
	all, err := newSample(data, settings)
	if err != nil {
		return err
	}
	return parallel.For(settings.ctx, len(data.Subjects), func(i int) error {
		err := fit(i, all.only(i))
		if s.Step != nil {
			s.Step()
		}
		if errors.Is(err, ErrUnfit) {
			return nil
		}
		return err
	})
}

func (s Study) settings(options ...Option) settings {
	settings := newSettings(options)
	settings.binary = s.Binary
	return settings
}

// A Recovery sets one parameter's true values beside their estimates, for the
// subjects that could be fitted.
type Recovery struct {
	Name      string
	True      []float64
	Estimates []Estimate
}

// Ranges gives the lowest and highest value of some parameters.
type Ranges map[string][2]float64

// Individuals returns the data of subjects who differ, each with parameters drawn
// evenly from the ranges, and the values drawn: by name, and then by subject.
func (s Study) Individuals(m conditioning.Model, ranges Ranges) (conditioning.Data, map[string][]float64, error) {
	people, truths, err := s.drawIndividuals(m, ranges)
	if err != nil {
		return conditioning.Data{}, nil, err
	}
	data, err := s.Simulate(people)
	return data, truths, err
}

// Recover simulates [Study.Individuals], and fits each of them again with the
// options. The result is in order of name.
func (s Study) Recover(m conditioning.Model, ranges Ranges, options ...Option) ([]Recovery, error) {
	data, truths, err := s.Individuals(m, ranges)
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(ranges))
	// The true values are for the design's own units, so the estimates must be too.
	settings := s.settings(append(slices.Clip(options), Free(names...), Unscaled())...)
	fits := make([]*Fit, len(data.Subjects))
	err = s.each(data, settings, func(i int, one *sample) (err error) {
		fits[i], err = fitSample(one, m, settings)
		return err
	})
	if err != nil {
		return nil, err
	}
	var recoveries []Recovery
	for _, name := range names {
		r := Recovery{Name: name}
		for i, f := range fits {
			if f == nil {
				continue
			}
			e, err := f.Estimate(name)
			if err != nil {
				return nil, err
			}
			r.True = append(r.True, truths[name][i])
			r.Estimates = append(r.Estimates, e)
		}
		recoveries = append(recoveries, r)
	}
	return recoveries, nil
}

// A Confusion counts which model best explained each model's subjects.
type Confusion struct {
	Names  []string
	Counts [][]int // by the true model, then the one with the least BIC
}

// Confuse simulates subjects from each model, and fits every model to each of them with the options.
func (s Study) Confuse(models conditioning.Models, options ...Option) (Confusion, error) {
	c := Confusion{Names: slices.Sorted(maps.Keys(models))}
	// Every model meets the same trials, so draw them once, if the design allows it.
	if dealt, err := s.Design.Dealt(conditioning.Subjects(s.Subjects), conditioning.Seed(s.Seed)); err == nil {
		s.Design = dealt
	}
	settings := s.settings(append(slices.Clip(options), WithoutIntervals())...)
	for _, name := range c.Names {
		data, err := s.Simulate(models[name])
		if err != nil {
			return c, fmt.Errorf("%s: %w", name, err)
		}
		winners := slices.Repeat([]int{-1}, len(data.Subjects))
		err = s.each(data, settings, func(i int, one *sample) error {
			all, err := fitEach(one, settings, c.Names, func() {}, func(k int) (*Fit, error) {
				return fitSample(one, models[c.Names[k]], settings)
			})
			if err == nil {
				best := slices.MinFunc(all.Fits, func(a, b *Fit) int { return cmp.Compare(a.BIC(), b.BIC()) })
				winners[i] = slices.Index(c.Names, best.Name)
			}
			return err
		})
		if err != nil {
			return c, err
		}
		counts := make([]int, len(c.Names))
		for _, winner := range winners {
			if winner >= 0 {
				counts[winner]++
			}
		}
		c.Counts = append(c.Counts, counts)
	}
	return c, nil
}
