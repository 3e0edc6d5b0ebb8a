// Package rankone holds the two inner loops of the Kalman filter. A matrix is
// its rows, one after another. Every processor gets the same bits: the
// conversions below forbid a fused multiply-add.
package rankone

import "github.com/go-pavlov/pavlov/conditioning"

//nolint:unused // on amd64 only the assembly calls it
func product(z, m []float64, x []conditioning.Cue) {
	clear(z)
	for _, c := range x {
		for j, mj := range m[c.Index*len(z):][:len(z)] {
			z[j] += float64(mj * c.Intensity)
		}
	}
}

//nolint:unused // likewise
func subtract(m, u []float64, eta float64) {
	for i, ui := range u {
		if ui == 0 { // a cue that has nothing to do with those present
			continue
		}
		row := m[i*len(u):][:len(u)]
		for j, uj := range u {
			row[j] -= float64(ui * uj * eta)
		}
	}
}
