package conditioning

import (
	"math"
	"slices"
)

// A Sample holds one value for each subject that has one. Its summaries are
// finite however large the values are, and NaN only if it is empty.
type Sample []float64

// Mean returns the arithmetic mean.
func (s Sample) Mean() float64 {
	return s.moments().mean()
}

// Interval returns the 95% confidence interval of the mean, from Student's t.
// For one subject both ends are its value.
func (s Sample) Interval() (low, high float64) {
	m := s.moments()
	return m.interval(intervalFactor(m.n))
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

func (s Sample) moments() (m moments) {
	if !slices.ContainsFunc(s, math.IsNaN) { // which is not from a result, so not to be passed over as missing
		m.add(s, 1)
	}
	return m
}
