package rankone

import "golang.org/x/sys/cpu"

var hasVectors, hasWideVectors = cpu.X86.HasAVX, cpu.X86.HasAVX512F

// subtractVectors does [Subtract] for as many columns as come in fours.
//
//go:noescape
func subtractVectors(m, u []float64, eta float64, wide bool)
