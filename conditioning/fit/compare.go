package fit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/go-pavlov/pavlov/conditioning"
)

// inParallel does n jobs on all cores, and returns the error of the earliest that failed.
func inParallel(n int, job func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	errs := make([]error, n)
	for i := range n {
		group.Go(func() error { errs[i] = job(i); return nil })
	}
	return cmp.Or(group.Wait(), cmp.Or(errs...))
}

// Fits is a list of fits, to different subjects or of different models.
type Fits struct {
	Fits    []*Fit
	Skipped map[string]error // by name: what could not be fitted, and why

	// HeldOut is, for each of a comparison's fits, the negative log likelihood
	// of subjects that the model was not fitted to. See [Fit.HeldOut].
	HeldOut []float64
}

// fitEach runs named fits in parallel, setting aside those that their data rule out.
func fitEach(names []string, fit func(i int) (*Fit, error)) (Fits, error) {
	fits, errs := make([]*Fit, len(names)), make([]error, len(names))
	err := inParallel(len(names), func(i int) error {
		if fits[i], errs[i] = fit(i); errs[i] != nil && !errors.Is(errs[i], errUnfit) {
			return fmt.Errorf("%s: %w", names[i], errs[i])
		}
		return nil
	})
	all := Fits{Skipped: map[string]error{}}
	for i, f := range fits {
		if f == nil {
			all.Skipped[names[i]] = errs[i]
		} else {
			f.Name, all.Fits = names[i], append(all.Fits, f)
		}
	}
	if err == nil && len(all.Fits) == 0 {
		err = cmp.Or(cmp.Or(errs...), errors.New("there is nothing to fit"))
	}
	return all, err
}

// PerSubject fits the model to each subject alone.
func PerSubject(data conditioning.Data, m conditioning.Model, options ...Option) (Fits, error) {
	var ids []string
	for _, s := range data.Subjects {
		ids = append(ids, s.ID)
	}
	return fitEach(ids, func(i int) (*Fit, error) {
		return Pooled(conditioning.Data{Cues: data.Cues, Subjects: data.Subjects[i : i+1]}, m, options...)
	})
}

func rank(data conditioning.Data, models conditioning.Models, options []Option) (Fits, error) {
	names := slices.Sorted(maps.Keys(models))
	all, err := fitEach(names, func(i int) (*Fit, error) { return Pooled(data, models[names[i]], options...) })
	slices.SortStableFunc(all.Fits, func(a, b *Fit) int { return cmp.Compare(a.AIC(), b.AIC()) })
	return all, err
}

// Compare fits each model to the pooled data and ranks them by AIC, best
// first. With more than one subject it also predicts held-out subjects.
func Compare(data conditioning.Data, models conditioning.Models, options ...Option) (Fits, error) {
	all, err := rank(data, models, options)
	if err != nil || len(data.Subjects) < 2 {
		return all, err
	}
	all.HeldOut = make([]float64, len(all.Fits))
	return all, inParallel(len(all.Fits), func(i int) (err error) {
		if all.HeldOut[i], err = all.Fits[i].HeldOut(); errors.Is(err, errUnfit) {
			all.HeldOut[i], err = math.Inf(1), nil
		}
		return err
	})
}

// HeldOut deals the subjects into five folds (fewer if there are fewer), fits
// the model without each fold in turn, and sums the folds' negative log likelihoods.
func (f *Fit) HeldOut() (float64, error) {
	data, total := f.problem.data, 0.0
	folds := min(5, len(data.Subjects))
	if folds < 2 {
		return 0, errors.New("holding subjects out needs at least two")
	}
	for fold := range folds {
		var parts [2]conditioning.Data // to fit, and to predict
		for i, s := range data.Subjects {
			part := &parts[0]
			if i%folds == fold {
				part = &parts[1]
			}
			part.Cues, part.Subjects = data.Cues, append(part.Subjects, s)
		}
		trained, err := Pooled(parts[0], f.problem.given, f.problem.options...)
		if err != nil {
			return 0, err
		}
		all, err := parts[1].Predict(trained.Model, nil)
		if err != nil {
			return 0, fmt.Errorf("%w: %w", errUnfit, err)
		}
		for _, s := range parts[1].Subjects {
			for t, y := range s.Responses {
				if !math.IsNaN(y) {
					total += f.problem.link.nll(trained.response, all[t:t+1], []float64{y})
				}
			}
			all = all[len(s.Trials):]
		}
	}
	return total, nil
}
