package model_test

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/go-pavlov/pavlov/conditioning"
	. "github.com/go-pavlov/pavlov/conditioning/internal/simtest"
	"github.com/go-pavlov/pavlov/conditioning/model"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

// phases draws a design's phases, each a list of trial types over cues A to D.
func phases(t *rapid.T, outcomes ...string) [][]string {
	trialType := rapid.Custom(func(t *rapid.T) string {
		cues := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"A", "B", "C", "D"}), 1, 3, rapid.ID).Draw(t, "cues")
		return fmt.Sprint(rapid.IntRange(1, 4).Draw(t, "count"), " ", strings.Join(cues, ""), rapid.SampledFrom(outcomes).Draw(t, "outcome"))
	})
	return rapid.SliceOfN(rapid.SliceOfN(trialType, 1, 3), 1, 3).Draw(t, "phases")
}

func written(phases [][]string) string {
	var parts []string
	for _, types := range phases {
		parts = append(parts, strings.Join(types, " / "))
	}
	return strings.Join(parts, " | ")
}

func ordinary(t *rapid.T) [][]string { return phases(t, "+", "-", "+ 50%", "=0.5") }

func forEveryModel(t *testing.T, property func(*rapid.T, conditioning.Model)) {
	for _, e := range model.All() {
		t.Run(e.Name, func(t *testing.T) { Property(t, func(t *rapid.T) { property(t, e.Model) }) })
	}
}

var notFinite = regexp.MustCompile(`NaN|Inf`)

func TestOutputIsFiniteOrTheErrorNamesItsCause(t *testing.T) {
	forEveryModel(t, func(t *rapid.T, m conditioning.Model) {
		p := rapid.SampledFrom(Must(conditioning.Parameters(m))).Draw(t, "parameter")
		m, err := conditioning.Set(m, p.Name, rapid.SampledFrom([]float64{0, 1e-300, 0.5, 1, -1, 7, 1e300}).Draw(t, "value"))
		var r *conditioning.Result
		if err == nil {
			r, err = conditioning.Simulate(Parse(written(phases(t, "+", "-", "?", "=-3", "=1e150", "=1e-150"))), m)
		}
		_, diverged := errors.AsType[*conditioning.Divergence](err)
		switch {
		case err == nil && notFinite.MatchString(CSV(r)):
			t.Error("a number is not finite")
		case err == nil:
			if got, want := len(predictions(r)), r.Design().Groups()[0].Len(); got < want {
				t.Errorf("%d predictions for %d trials", got, want)
			}
		case !diverged && !strings.Contains(err.Error(), p.Name) && !strings.Contains(err.Error(), "trial"):
			t.Errorf("the error names neither the parameter nor a trial: %v", err)
		}
	})
}

// The new names sort, and first appear, in another order, so the cues' indices change too.
func TestRenamingAndReorderingCuesChangesNothing(t *testing.T) {
	renamed := map[string]string{"A": "(tone 2)", "B": "Z'", "C": "(a light)", "D": "A"}
	cues := regexp.MustCompile(`[A-D]+`)
	forEveryModel(t, func(t *rapid.T, m conditioning.Model) {
		text := "ABCD? | " + written(ordinary(t))
		other := Run(cues.ReplaceAllStringFunc(text, func(compound string) (reversed string) {
			for _, cue := range compound {
				reversed = renamed[string(cue)] + reversed
			}
			return reversed
		}), m, conditioning.Subjects(2))
		r := Run(text, m, conditioning.Subjects(2))
		for cue, name := range renamed {
			want, got := Must(r.Final("weight", cue)), Must(other.Final("weight", strings.Trim(name, "()")))
			if math.Abs(got-want) > 1e-9*(1+math.Abs(want)) {
				t.Errorf("%s ends at %v, but as %s at %v", cue, want, name, got)
			}
		}
	})
}

func TestProbesChangeNothing(t *testing.T) {
	forEveryModel(t, func(t *rapid.T, m conditioning.Model) {
		design := append([][]string{{"ABCD-"}}, ordinary(t)...)
		want := Finals(Run(written(design), m, conditioning.Subjects(2)), "weight")
		i := rapid.IntRange(0, len(design)-1).Draw(t, "phase")
		design[i] = append(design[i], "3 AC?")
		design = slices.Insert(design, i+1, []string{"2 B?", "D?"})
		if got := Finals(Run(written(design), m, conditioning.Subjects(2)), "weight"); !slices.Equal(got, want) {
			t.Errorf("the weights are %v, and without probes %v", got, want)
		}
	})
}

func TestThreadsChangeNoByte(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, e := range model.All() {
		output := func(threads int) string {
			runtime.GOMAXPROCS(threads)
			return CSV(Run("E: 4 A+ 50% / 4 AB- / B?\nC: 3 BC+(food) / 2 A-", e.Model, conditioning.Subjects(40)))
		}
		if one := output(1); one != output(2) || one != output(7) {
			t.Errorf("%s depends on the number of threads", e.Name)
		}
	}
}
