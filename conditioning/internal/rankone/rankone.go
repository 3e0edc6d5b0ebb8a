// Package rankone holds the inner loop of the Kalman filter.
package rankone

// Subtract sets M ← M − η·uuᵀ, where m holds M's rows one after another. A
// symmetric M stays exactly symmetric, and every processor gets the same bits.
func Subtract(m, u []float64, eta float64) {
	n, done := len(u), 0
	m = m[:n*n]
	if n >= 4 && hasVectors {
		subtractVectors(m, u, eta, hasWideVectors && n >= 32)
		if done = n &^ 3; done == n {
			return
		}
	}
	for i, ui := range u {
		row := m[i*n:][:n]
		for j := done; j < n; j++ {
			row[j] -= float64(ui * u[j] * eta) // the conversion forbids a fused multiply-add
		}
	}
}
