package rankone

import (
	"golang.org/x/sys/cpu"

	"github.com/go-pavlov/pavlov/conditioning"
)

// The assembly reads these.
var hasVectors, hasWideVectors = cpu.X86.HasAVX, cpu.X86.HasAVX512F

type cue conditioning.Cue //nolint:unused // gives the assembly its layout

// Product sets z ← Mx for a symmetric M.
//
//go:noescape
func Product(z, m []float64, x []conditioning.Cue)

// Subtract sets M ← M − η·uuᵀ. A symmetric M stays exactly symmetric.
//
//go:noescape
func Subtract(m, u []float64, eta float64)
