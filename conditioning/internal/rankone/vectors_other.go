//go:build !amd64

package rankone

const hasVectors, hasWideVectors = false, false

func subtractVectors(_, _ []float64, _ float64, _ bool) {}
