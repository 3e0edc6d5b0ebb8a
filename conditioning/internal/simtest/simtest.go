// Package simtest holds what the tests of conditioning and its subpackages share.
package simtest

import (
	"strings"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/internal/expect"
)

// Parse parses text that must be valid.
func Parse(text string) conditioning.Design { return expect.Must(conditioning.ParseDesign(text)) }

// Run simulates a design that must be valid.
func Run(text string, m conditioning.Model, options ...conditioning.Option) *conditioning.Result {
	return expect.Must(conditioning.Simulate(Parse(text), m, options...))
}

// Finals returns a variable's mean final value for each of the design's cues.
func Finals(r *conditioning.Result, variable string) []float64 {
	var values []float64
	for _, cue := range r.Design().Cues() {
		values = append(values, expect.Must(r.Final(variable, cue)))
	}
	return values
}

// CSV returns what WriteCSV writes.
func CSV(r *conditioning.Result) string {
	var b strings.Builder
	expect.MustDo(r.WriteCSV(&b))
	return b.String()
}

// Rule makes a model of a function.
type Rule func(*conditioning.State) conditioning.Learner

// Start implements [conditioning.Model].
func (r Rule) Start(s *conditioning.State) conditioning.Learner { return r(s) }
