//go:build !amd64

package rankone

const hasVectors = false

func subtractVectors(_, _ []float64) {}
