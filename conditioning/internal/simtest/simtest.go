// Package simtest holds what the tests of conditioning and its subpackages share.
package simtest

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-pavlov/pavlov/conditioning"
)

// Must panics on an error, which fails the test with its place.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Parse parses text that must be valid.
func Parse(text string) conditioning.Design { return Must(conditioning.ParseDesign(text)) }

// Run simulates a design that must be valid.
func Run(text string, m conditioning.Model, options ...conditioning.Option) *conditioning.Result {
	return Must(conditioning.Simulate(Parse(text), m, options...))
}

// Finals returns a variable's mean final value for each of the design's cues.
func Finals(r *conditioning.Result, variable string) []float64 {
	var values []float64
	for _, cue := range r.Design().Cues() {
		values = append(values, Must(r.Final(variable, cue)))
	}
	return values
}

// Near fails the test unless got and want agree to within tolerance.
func Near(t testing.TB, what string, tolerance float64, got []float64, want ...float64) {
	t.Helper()
	ok := len(got) == len(want)
	for i := 0; ok && i < len(got); i++ {
		ok = math.Abs(got[i]-want[i]) <= tolerance
	}
	if !ok {
		t.Errorf("%s = %v, want %v within %g", what, got, want, tolerance)
	}
}

// Refused fails the test unless err is an error that mentions all the words.
func Refused(t testing.TB, err error, words ...string) {
	t.Helper()
	for _, w := range words {
		if err == nil || !strings.Contains(fmt.Sprint(err), w) {
			t.Errorf("got error %v, want one with %q", err, w)
		}
	}
}

// Rule makes a model of a function.
type Rule func(*conditioning.State) conditioning.Learner

// Start implements [conditioning.Model].
func (r Rule) Start(s *conditioning.State) conditioning.Learner { return r(s) }
