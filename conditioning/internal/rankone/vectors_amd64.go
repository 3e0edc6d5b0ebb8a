package rankone

import "golang.org/x/sys/cpu"

var hasVectors = cpu.X86.HasAVX

// subtractVectors does [Subtract] for as many columns as come in fours.
//
//go:noescape
func subtractVectors(m, u []float64)
