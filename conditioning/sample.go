package conditioning

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
)

// A Sample holds one value for each subject that has one. Its summaries are
// finite however large the values are, and NaN only if it is empty.
type Sample []float64

// scaled returns the values over their largest magnitude, whose sums and
// squares cannot overflow.
func (s Sample) scaled() (values []float64, scale float64) {
	for _, x := range s {
		scale = max(scale, math.Abs(x))
	}
	if scale == 0 {
		return s, 1
	}
	values = make([]float64, len(s))
	for i, x := range s {
		values[i] = x / scale
	}
	return values, scale
}

// Mean returns the arithmetic mean.
func (s Sample) Mean() float64 {
	values, scale := s.scaled()
	return floats.Sum(values) / float64(len(values)) * scale
}

// Interval returns the 95% confidence interval of the mean, from Student's t.
// For one subject both ends are its value.
func (s Sample) Interval() (low, high float64) {
	if len(s) < 2 {
		return s.Mean(), s.Mean()
	}
	values, scale := s.scaled()
	n := float64(len(s))
	mean, squares := floats.Sum(values)/n, 0.0
	for _, x := range values {
		squares += (x - mean) * (x - mean)
	}
	// This is t²/(n − 1). gonum/stat has t, but would bring LAPACK into every cell's link.
	ratio := 1/mathext.InvRegIncBeta((n-1)/2, 0.5, 0.05) - 1
	half := math.Sqrt(ratio * squares / n)
	return max((mean-half)*scale, -math.MaxFloat64), min((mean+half)*scale, math.MaxFloat64)
}

// Quantile returns the value below which a share p of the subjects lie,
// interpolating between neighbours as R and NumPy do. It holds p to [0, 1].
func (s Sample) Quantile(p float64) float64 {
	if len(s) == 0 || math.IsNaN(p) {
		return math.NaN()
	}
	sorted := slices.Clone(s)
	slices.Sort(sorted)
	whole, part := math.Modf(min(max(p, 0), 1) * float64(len(s)-1))
	if part == 0 {
		return sorted[int(whole)]
	}
	return (1-part)*sorted[int(whole)] + part*sorted[int(whole)+1]
}
