package model

import (
	"math"

	"github.com/go-pavlov/pavlov/conditioning/realtime"
)

// horizon returns the most steps, from a cue's onset to an outcome, that a timed
// model bridges before its discount or its clock leaves next to nothing.
func horizon(gamma float64, features realtime.Features) int {
	const (
		leastValue = 0.01 // of the outcome, at the cue's onset
		leastClock = 0.2  // learning slows with its square, so by now it is 25 times as slow

		// Over so few steps, fast fading is a choice of parameters and not a slip of units.
		fewForDiscount = 100
		fewForClock    = 4
	)
	steps := max(fewForDiscount, stepsAbove(leastValue, gamma))
	if clock, ok := features.(realtime.Microstimulus); ok {
		steps = min(steps, max(fewForClock, stepsAbove(leastClock, clock.Memory)))
	}
	return steps
}

// stepsAbove returns for how many steps 1, kept, kept², … stays at or above a level.
func stepsAbove(level, kept float64) int {
	if kept >= 1 {
		return math.MaxInt32
	}
	return 1 + int(min(math.Log(level)/math.Log(kept), math.MaxInt32-1))
}
