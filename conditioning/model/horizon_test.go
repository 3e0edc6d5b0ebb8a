package model_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/go-pavlov/pavlov/conditioning"
	. "github.com/go-pavlov/pavlov/conditioning/internal/simtest"
	"github.com/go-pavlov/pavlov/conditioning/model"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

var timedModels = []string{"td", "td-presence", "td-microstimulus", "kalman-td", "kalman-td-microstimulus", "dual-td"}

var advisedStep = regexp.MustCompile(`set step=(\d+)`)

// followingAdvice runs a design, with the step that the model asks for if it refuses.
func followingAdvice(design string, m conditioning.Model) *conditioning.Result {
	r, err := conditioning.Run(design, m)
	if err == nil || !advisedStep.MatchString(err.Error()) {
		return Must(r, err)
	}
	step := Must(strconv.ParseFloat(advisedStep.FindStringSubmatch(err.Error())[1], 64))
	return Run(design, Must(conditioning.Set(m, "step", step)))
}

func TestNoUnitOfTimeSilentlyStopsLearning(t *testing.T) {
	for _, name := range timedModels {
		for _, k := range []int{1, 4, 5, 8, 80, 107, 150, 797, 800, 8000} {
			trials := []string{
				fmt.Sprintf("A[0-%d]+", k),
				fmt.Sprintf("A[%d-%d]+", k, 2*k),
				fmt.Sprintf("A[0-%d]+ ~%[1]d", k),
				fmt.Sprintf("A[0-%d]+[%d]", 2*k, k),
				fmt.Sprintf("X[0-%d] A[%d-%d]+", 3*k, k, 2*k),
			}
			if name == "td-microstimulus" || name == "kalman-td-microstimulus" || name == "dual-td" { // whose features outlast a cue
				trials = append(trials, fmt.Sprintf("A[0-%d]+[%d]", k, 2*k))
			}
			for _, trial := range trials {
				if last := predictions(followingAdvice("40 "+trial, named(name)))[39]; last < 0.05 {
					t.Errorf("after 39 trials of %s, %s predicts %.2g", trial, name, last)
				}
			}
		}
	}
}

func TestTheRefusalOfLongTrialsFollowsTheParameters(t *testing.T) {
	dual := named("dual-td")
	_, err := conditioning.Run("40 A[0-8]+", dual)
	Refused(t, err, "comes 8 steps after", "bridges only 4", "step=4", "step=1")
	_, err = conditioning.Run("40 A[0-800]+", conditioning.Stepped{Model: dual, Step: 100})
	Refused(t, err, "comes 8 steps after", "step=400")
	_, err = conditioning.Run("40 A[0-40]+", Must(conditioning.Set(named("td-microstimulus"), "memory", 0.5)))
	if !errors.Is(err, conditioning.ErrShortStep) {
		t.Errorf("with a short memory: %v", err)
	}

	Near(t, "insisting", 1e-6, predictions(Run("40 A[0-8]+", conditioning.Stepped{Model: dual, Step: 1}))[39:], 0.000401)
	if last := predictions(Run("40 A[0-8]+", Must(conditioning.Set(dual, "memory", 0.9))))[39]; last < 0.5 {
		t.Errorf("with a longer memory it predicts %v", last)
	}
	Near(t, "with no discount", 0.001, predictions(Run("40 A[0-800]+", model.TD{Alpha: 0.05, Gamma: 1}))[39:], 0.865)
	Near(t, "with a steep one", 0.001, predictions(Run("40 A[0-20]+", model.TD{Alpha: 0.05}))[39:], 0.865)
}

var oneTime = regexp.MustCompile(`\d+(\]|-\d+\])|~\d+`)

func TestAStepUndoesAChangeOfUnit(t *testing.T) {
	number := regexp.MustCompile(`\d+`)
	forEveryModel(t, func(t *rapid.T, m conditioning.Model) {
		text := written(timedPhases(t)) + " | A[0-1]?"
		factor := rapid.SampledFrom([]int{2, 7, 1000}).Draw(t, "factor")
		finer := oneTime.ReplaceAllStringFunc(text, func(times string) string {
			return number.ReplaceAllStringFunc(times, func(n string) string { return strconv.Itoa(factor * Must(strconv.Atoi(n))) })
		})
		want := everything(Run(text, m), 1)
		got := everything(Run(finer, insisting(conditioning.Stepped{Model: m.(conditioning.Stepped).Model, Step: factor})), 1)
		for name := range want {
			if !slices.Equal(got[name], want[name]) {
				t.Fatalf("%s is %v in %s, and %v in %s", name, got[name], finer, want[name], text)
			}
		}
	})
}

// insisting lets a model run on trials that it would refuse as too long.
func insisting(m conditioning.Model) conditioning.Model {
	return conditioning.Stepped{Model: m, Step: 1}
}

func TestACueIsOnInEveryStepThatItTouches(t *testing.T) {
	td := model.TD{Alpha: 0.3, Gamma: 0.9}
	rounded := Run("5 A[15-21] B[38-39]+[39] ~2", conditioning.Stepped{Model: td, Step: 10})
	Near(t, "errors", 0, course(rounded, "error", 5), course(Run("5 A[1-3] B[3-4]+ ~1", td), "error", 5)...)
}

func TestSubjectsCannotDifferInTheirStep(t *testing.T) {
	_, err := conditioning.Run("A[0-8]+", Rule(func(s *conditioning.State) conditioning.Learner {
		return conditioning.Stepped{Model: named("td"), Step: 3 - s.Subject()}.Start(s)
	}), conditioning.Subjects(2))
	Refused(t, err, "same for every subject")
}

func TestTheAdvisedStepKeepsATraceGap(t *testing.T) {
	for _, design := range []string{"30 A[0-19500]+[20000]", "30 A[0-19511]+[20003]"} {
		Near(t, design, 0, predictions(followingAdvice(design, named("td")))[29:], 0) // td has no feature that outlasts its cue
	}
	_, err := conditioning.Run("30 A[0-7000]+[8000]", named("dual-td"))
	Refused(t, err, "would close the gap", "memory")
}

func TestALateCueDoesNotHideAnEarlyOne(t *testing.T) {
	r := followingAdvice("30 A[0-4000] B[3900-4000]+ | A[0-4000]?", named("td-microstimulus"))
	if toA := predictions(r)[30]; toA < 0.05 {
		t.Errorf("A predicts %.2g", toA)
	}
}
