package conditioning

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// moments sum numbers up in one pass. They hold deviations from the first
// number, times a power of two that keeps squares from overflowing or vanishing.
type moments struct{ n, unit, first, sum, squares float64 }

// add takes in every stride'th of numbers, but for those that are missing.
func (m *moments) add(numbers []float64, stride int) {
	for i := 0; i < len(numbers); i += stride {
		if m.n > 0 {
			n, sum, squares := m.n, m.sum, m.squares // in registers
			for ; i < len(numbers); i += stride {
				d := numbers[i]*m.unit - m.first
				if usual := d*d < 0x1p200; !usual {
					break
				}
				n, sum, squares = n+1, sum+d, squares+d*d
			}
			m.n, m.sum, m.squares = n, sum, squares
		}
		if i < len(numbers) && !math.IsNaN(numbers[i]) {
			m.rescale(numbers[i])
			d := numbers[i]*m.unit - m.first
			m.n, m.sum, m.squares = m.n+1, m.sum+d, m.squares+d*d
		}
	}
}

// rescale suits the unit to x, which is the first number or far the largest.
func (m *moments) rescale(x float64) {
	exponent := min(max(math.Ilogb(x), -1000), 1000)
	unit := math.Ldexp(1, -exponent)
	if m.n == 0 {
		m.unit, m.first = unit, x*unit
		return
	}
	ratio := unit / m.unit
	m.unit, m.first, m.sum, m.squares = unit, m.first*ratio, m.sum*ratio, m.squares*ratio*ratio
}

func (m moments) mean() float64 { return (m.first + m.sum/m.n) / m.unit }

// interval returns the 95% confidence interval of the mean, given intervalFactor(m.n).
func (m moments) interval(factor float64) (low, high float64) {
	shift := m.sum / m.n
	mean, half := m.first+shift, factor*math.Sqrt(max(0, m.squares/m.n-shift*shift))
	return max((mean-half)/m.unit, -math.MaxFloat64), min((mean+half)/m.unit, math.MaxFloat64)
}

// intervalFactor returns t/√(n − 1). gonum/stat has t, but would bring LAPACK into every cell's link.
func intervalFactor(n float64) float64 {
	if n < 2 {
		return 0
	}
	return math.Sqrt(1/mathext.InvRegIncBeta((n-1)/2, 0.5, 0.05) - 1)
}
