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

// Mean returns the arithmetic mean.
func (s Sample) Mean() float64 {
	if len(s) == 0 {
		return math.NaN()
	}
	return s.moments().mean
}

// Interval returns the 95% confidence interval of the mean, from Student's t.
// For one subject both ends are its value.
func (s Sample) Interval() (low, high float64) {
	if len(s) == 0 {
		return math.NaN(), math.NaN()
	}
	return s.moments().interval(intervalFactor(float64(len(s))))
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

// moments sum a sample up in a form that cannot overflow.
type moments struct{ n, mean, sd float64 } // sd divides by n

func (s Sample) moments() moments {
	scale := 0.0
	for _, x := range s {
		if x := math.Abs(x); x > scale {
			scale = x
		}
	}
	if len(s) == 1 || scale == 0 {
		return moments{n: float64(len(s)), mean: floats.Sum(s)}
	}
	n, sum, squares := float64(len(s)), 0.0, 0.0
	for _, x := range s {
		sum += x / scale
	}
	for _, x := range s {
		d := x/scale - sum/n
		squares += d * d
	}
	return moments{n, sum / n * scale, math.Sqrt(squares/n) * scale}
}

// with returns the moments of two samples together.
func (m moments) with(other moments) moments {
	if m.n == 0 || other.n == 0 {
		return moments{m.n + other.n, m.mean + other.mean, m.sd + other.sd}
	}
	a, b := m.n/(m.n+other.n), other.n/(m.n+other.n)
	within, between := math.Hypot(math.Sqrt(a)*m.sd, math.Sqrt(b)*other.sd), 2*math.Sqrt(a*b)*(m.mean/2-other.mean/2)
	return moments{m.n + other.n, a*m.mean + b*other.mean, math.Hypot(within, between)}
}

// intervalFactor returns t/√(n − 1). gonum/stat has t, but would bring LAPACK into every cell's link.
func intervalFactor(n float64) float64 {
	if n < 2 {
		return 0
	}
	return math.Sqrt(1/mathext.InvRegIncBeta((n-1)/2, 0.5, 0.05) - 1)
}

func (m moments) interval(factor float64) (low, high float64) {
	return max(m.mean-factor*m.sd, -math.MaxFloat64), min(m.mean+factor*m.sd, math.MaxFloat64)
}
