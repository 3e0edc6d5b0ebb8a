package fit

import (
	"errors"
	"math"
	"slices"

	"github.com/go-pavlov/pavlov/conditioning"
)

// Refit fits the same model to the same data with more options, such as [Fix].
func (f *Fit) Refit(options ...Option) (*Fit, error) {
	freed := func(s *settings) { s.free = slices.DeleteFunc(s.free, s.isFixed) } // what is now fixed is no longer free
	return Pooled(f.problem.data, f.problem.given, slices.Concat(f.problem.options, options, []Option{freed})...)
}

// Profile returns how far the negative log likelihood rises above the fit's
// with a parameter held at each value and the rest refitted. A rise of 1.92
// marks the ends of a 95% interval. It is +Inf where the model cannot be fitted.
func (f *Fit) Profile(name string, values []float64) ([]float64, error) {
	rises := make([]float64, len(values))
	return rises, inParallel(len(values), func(i int) (err error) {
		rises[i], err = f.rise(Fix(name, values[i]))
		return err
	})
}

// Surface is [Fit.Profile] for two parameters. It has a row for each value of y.
func (f *Fit) Surface(x string, xs []float64, y string, ys []float64) ([][]float64, error) {
	rises := make([]float64, len(xs)*len(ys))
	err := inParallel(len(rises), func(i int) (err error) {
		rises[i], err = f.rise(Fix(x, xs[i%len(xs)]), Fix(y, ys[i/len(xs)]))
		return err
	})
	return slices.Collect(slices.Chunk(rises, max(1, len(xs)))), err
}

func (f *Fit) rise(options ...Option) (float64, error) {
	held, err := f.Refit(options...)
	if errors.Is(err, errUnfit) {
		return math.Inf(1), nil
	} else if err != nil {
		return 0, err
	}
	return held.NLL - f.NLL, nil
}

// Data returns the data that was fitted.
func (f *Fit) Data() conditioning.Data { return f.problem.data }

// Expected returns the response that the fit expects, by subject and trial.
func (f *Fit) Expected() ([][]float64, error) {
	all, err := f.problem.data.Predict(f.Model, nil)
	if err != nil {
		return nil, err
	}
	for i, v := range all {
		all[i], _ = f.problem.link.expect(f.response, v)
	}
	var expected [][]float64
	for _, s := range f.problem.data.Subjects {
		expected, all = append(expected, all[:len(s.Trials)]), all[len(s.Trials):]
	}
	return expected, nil
}
