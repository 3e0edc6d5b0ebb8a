package fit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/go-pavlov/pavlov/conditioning"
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

// Simulate returns the data that subjects who follow m would give.
func (s Study) Simulate(m conditioning.Model) (conditioning.Data, error) {
	return s.simulate(func(*rand.Rand) (conditioning.Model, error) { return m, nil })
}

func (s Study) simulate(modelOf func(*rand.Rand) (conditioning.Model, error)) (conditioning.Data, error) {
	data := conditioning.Data{Cues: s.Design.Cues()}
	if !(s.Sigma > 0) {
		return data, errors.New("a study needs a Sigma above 0")
	}
	schedule, err := conditioning.Simulate(s.Design, noLearning{}, conditioning.Subjects(s.Subjects), conditioning.Seed(s.Seed), conditioning.FinalOnly())
	if err != nil {
		return data, err
	}
	rng := rand.New(rand.NewPCG(s.Seed, 0x5eed))
	for _, g := range s.Design.Groups() {
		for n := 1; n <= s.Subjects; n++ {
			subject := conditioning.Subject{ID: fmt.Sprint(g.Name, ", ", n)}
			m, modelErr := modelOf(rng)
			if subject.Trials, err = schedule.Group(g.Name).Trials(n); cmp.Or(modelErr, err) != nil {
				return data, cmp.Or(modelErr, err)
			}
			if subject.Responses, err = (conditioning.Data{Cues: data.Cues, Subjects: []conditioning.Subject{subject}}).Predict(m, nil); err != nil {
				return data, err
			}
			for t, v := range subject.Responses {
				subject.Responses[t] = s.respond(rng, v)
			}
			data.Subjects = append(data.Subjects, subject)
		}
	}
	return data, nil
}

type noLearning struct{}

func (noLearning) Start(*conditioning.State) conditioning.Learner { return func(conditioning.Trial) {} }

func (s Study) respond(rng *rand.Rand, v float64) float64 {
	switch {
	case !s.Binary:
		return v + s.Sigma*rng.NormFloat64()
	case rng.Float64() < logistic((v-0.5)/s.Sigma):
		return 1
	}
	return 0
}

// each calls fit with every subject's own data, in parallel. A subject that cannot be fitted is passed over.
func (s Study) each(data conditioning.Data, fit func(i int, one conditioning.Data, options []Option) error) error {
	var options []Option
	if s.Binary {
		options = append(options, Binary())
	}
	return inParallel(len(data.Subjects), func(i int) error {
		err := fit(i, conditioning.Data{Cues: data.Cues, Subjects: data.Subjects[i : i+1]}, options)
		if s.Step != nil {
			s.Step()
		}
		if errors.Is(err, errUnfit) {
			return nil
		}
		return err
	})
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

// Recover draws each subject's parameters evenly from the ranges, simulates
// them, and fits them again. The result is in order of name.
func (s Study) Recover(m conditioning.Model, ranges Ranges) ([]Recovery, error) {
	names := slices.Sorted(maps.Keys(ranges))
	var truths [][]float64
	data, err := s.simulate(func(rng *rand.Rand) (drawn conditioning.Model, err error) {
		drawn, values := m, make([]float64, len(names))
		for i := 0; i < len(names) && err == nil; i++ {
			r := ranges[names[i]]
			values[i] = r[0] + rng.Float64()*(r[1]-r[0])
			drawn, err = conditioning.Set(drawn, names[i], values[i])
		}
		truths = append(truths, values)
		return drawn, err
	})
	if err != nil {
		return nil, err
	}
	fits := make([]*Fit, len(data.Subjects))
	err = s.each(data, func(i int, one conditioning.Data, options []Option) (err error) {
		fits[i], err = Pooled(one, m, append(slices.Clip(options), Free(names...))...)
		return err
	})
	recoveries := make([]Recovery, len(names))
	for j, name := range names {
		r := &recoveries[j]
		r.Name = name
		for i := 0; i < len(fits) && err == nil; i++ {
			if fits[i] != nil {
				var e Estimate
				e, err = fits[i].Estimate(name)
				r.True, r.Estimates = append(r.True, truths[i][j]), append(r.Estimates, e)
			}
		}
	}
	return recoveries, err
}

// A Confusion counts which model best explained each model's subjects.
type Confusion struct {
	Names  []string
	Counts [][]int // by the true model, then the one with the least BIC
}

// Confuse simulates subjects from each model and fits every model to each of them.
func (s Study) Confuse(models conditioning.Models) (Confusion, error) {
	c := Confusion{Names: slices.Sorted(maps.Keys(models))}
	for _, name := range c.Names {
		data, err := s.Simulate(models[name])
		if err != nil {
			return c, fmt.Errorf("%s: %w", name, err)
		}
		winners := make([]string, len(data.Subjects))
		if err := s.each(data, func(i int, one conditioning.Data, options []Option) error {
			all, err := rank(one, models, options)
			if err == nil {
				winners[i] = slices.MinFunc(all.Fits, func(a, b *Fit) int { return cmp.Compare(a.BIC(), b.BIC()) }).Name
			}
			return err
		}); err != nil {
			return c, err
		}
		counts := make([]int, len(c.Names))
		for _, winner := range winners {
			if i := slices.Index(c.Names, winner); i >= 0 {
				counts[i]++
			}
		}
		c.Counts = append(c.Counts, counts)
	}
	return c, nil
}
