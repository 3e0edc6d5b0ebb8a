// Package course holds the checks that the assignments call. A check that
// passes says so. One that fails says what to look at, and fails the cell.
package course

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/kernelext"
)

// NotYet ends the cell, saying that an answer has not been written.
func NotYet() error {
	fail("this step is not written yet: put your answer in place of the line with NotYet, and run that cell again")
	return nil
}

func fail(message string) { kernelext.MustDo(errors.New(message)) }

func pass(message string) { fmt.Println("✓", message) }

// A Slip is a likely wrong answer, and what to tell a student who gives it.
type Slip struct {
	Value float64
	Hint  string
}

// Value checks a number to within 0.0001.
func Value(what string, got, want float64, slips ...Slip) { Roughly(what, got, want, 1e-4, slips...) }

// Roughly checks a number to within a tolerance.
func Roughly(what string, got, want, tolerance float64, slips ...Slip) {
	if math.Abs(got-want) <= tolerance {
		pass(fmt.Sprintf("%s is %.5g", what, got))
		return
	}
	message := fmt.Sprintf("%s is %.5g, and should be %.5g.", what, got, want)
	for _, s := range slips {
		if math.Abs(got-s.Value) <= tolerance {
			message += " Hint: " + s.Hint
		}
	}
	fail(message)
}

// That checks a condition, and gives the hint if it does not hold.
func That(claim string, holds bool, hint string) {
	if !holds {
		fail("it is not true that " + claim + ". Hint: " + hint)
	}
	pass(claim)
}

// Run simulates a design on 100 subjects, or ends the cell with the reason that it cannot.
func Run(design string, m conditioning.Model) *conditioning.Result {
	return kernelext.Must(conditioning.Simulate(kernelext.Must(conditioning.ParseDesign(design)), m, conditioning.Subjects(100)))
}

// Weight returns a cue's mean final weight in a group.
func Weight(r *conditioning.Result, group, cue string) float64 {
	return kernelext.Must(r.Group(group).Final("weight", cue))
}

// Trials returns the first subject's trials in a group on which a cue is
// present, probes aside, written as "AB+". With cue "" it returns all of them.
func Trials(r *conditioning.Result, group, cue string) (trials []string) {
	names := r.Design().Cues()
	for _, t := range kernelext.Must(r.Group(group).Trials(1)) {
		var cues []string
		for _, c := range t.Cues {
			cues = append(cues, names[c.Index])
		}
		if slices.Sort(cues); !t.Probe && (cue == "" || slices.Contains(cues, cue)) {
			trials = append(trials, written(cues, t.Outcome))
		}
	}
	return trials
}

// SameTrials reports whether two groups have the same trials with a cue, in any order.
func SameTrials(r *conditioning.Result, a, b, cue string) bool {
	return slices.Equal(slices.Sorted(slices.Values(Trials(r, a, cue))), slices.Sorted(slices.Values(Trials(r, b, cue))))
}

func written(cues []string, outcome float64) string {
	return strings.Join(cues, "") + cmp.Or(map[float64]string{0: "-", 1: "+", 2: "++"}[outcome], fmt.Sprint("=", outcome))
}
