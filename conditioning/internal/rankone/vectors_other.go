//go:build !amd64

package rankone

import "github.com/go-pavlov/pavlov/conditioning"

// Product sets z ← Mx for a symmetric M.
func Product(z, m []float64, x []conditioning.Cue) { product(z, m, x) }

// Subtract sets M ← M − η·uuᵀ. A symmetric M stays exactly symmetric.
func Subtract(m, u []float64, eta float64) { subtract(m, u, eta) }
