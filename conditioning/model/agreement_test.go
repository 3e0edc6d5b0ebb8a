package model_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/fit"
	. "github.com/go-pavlov/pavlov/conditioning/internal/simtest"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

// richTrial draws a trial type that may have intensities, times, several outcomes and chances, or be a probe.
func richTrial(t *rapid.T) string {
	pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "piece") }
	timed := rapid.Bool().Draw(t, "timed")
	when := func(times ...string) string {
		if !timed {
			return ""
		}
		return pick(times...)
	}
	text := pick("1 ", "2 ", "3 ")
	for _, cue := range rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"A", "B", "C"}), 1, 3, rapid.ID).Draw(t, "cues") {
		text += "(" + cue + pick("", "", "*0.5") + ")" + when("[0-2]", "[1-3]", "[2-4]")
	}
	food := "+(food)" + when("", "[2]", "[4]") + pick("", " 50%")
	shock := "+(shock)" + when("", "[3]") + pick("", " 50%")
	return text + pick("-", "?", "+", food, shock, food+shock) + when("", " ~2")
}

// richDesign draws two groups, whose phases may be empty, and perhaps adds a context and configural cues.
func richDesign(t *rapid.T) conditioning.Design {
	var lines []string
	for range 2 {
		phases := rapid.SliceOfN(rapid.SliceOfN(rapid.Custom(richTrial), 0, 3), 1, 3).Draw(t, "phases")
		lines = append(lines, written(phases)+" | A? / B?")
	}
	d := Parse(strings.Join(lines, "\n"))
	if rapid.Bool().Draw(t, "configural") {
		d = Must(d.WithConfigural())
	}
	if rapid.Bool().Draw(t, "context") {
		d = Must(d.WithContext("X"))
	}
	return d
}

// everything returns every number that a result has for one subject, by name.
func everything(r *conditioning.Result, subject int) map[string][]float64 {
	all := map[string][]float64{}
	keep := func(name string, series conditioning.Series) {
		_, values, err := series.Subject(subject)
		MustDo(err)
		if len(values) > 0 {
			all[name] = values
		}
	}
	cues := r.Design().Cues()
	for _, v := range r.Variables() {
		switch {
		case v.Steps:
			for step := range r.Steps() {
				keep(fmt.Sprint(v.Name, step), Must(r.SeriesAtStep(v.Name, step)))
			}
		case v.Cues == 0:
			keep(v.Name, Must(r.Series(v.Name)))
		default:
			for _, cue := range cues {
				keep(v.Name+" "+cue, Must(r.Series(v.Name, []string{cue, cues[0]}[:v.Cues]...)))
			}
		}
	}
	return all
}

func simulatingPredictingAndReplayingAgree(t *rapid.T, m conditioning.Model) {
	const subjects = 2
	design := richDesign(t)
	result := Must(conditioning.Simulate(design, m, conditioning.Subjects(subjects), conditioning.Seed(7)))
	data := Must(fit.Study{Design: design, Subjects: subjects, Seed: 7, Sigma: 1}.Simulate(m))

	var predictions []float64
	place := 0
	for _, group := range result.Groups() {
		for _, outcome := range result.Outcomes() {
			for subject := 1; subject <= subjects; subject++ {
				place++
				simulated := everything(result.Group(group.Name).Outcome(outcome), subject)
				replayed := everything(Must(data.Replay(m, place)), 1)
				for name, want := range simulated {
					if got := replayed[name]; !slices.Equal(got, want) {
						t.Fatalf("in %v\nsubject %d's %s is %v replayed, and %v simulated", design, place, name, got, want)
					}
				}
				predictions = append(predictions, simulated["prediction"]...)
			}
		}
	}
	if got := Must(data.Predict(m, nil)); !slices.Equal(got, predictions) {
		t.Fatalf("in %v\na fit predicts %v, and a simulation %v", design, got, predictions)
	}
}

func TestSimulatingPredictingAndReplayingAgree(t *testing.T) {
	forEveryModel(t, simulatingPredictingAndReplayingAgree)

	// No built-in model reads all that a rule can.
	nosy := Rule(func(s *conditioning.State) conditioning.Learner {
		s.V[0] = float64(len(s.OtherOutcomes()) + 10*s.Subject() + 100*int(s.Group()[len(s.Group())-1]))
		return func(trial conditioning.Trial) {
			phase, trialType := s.Position()
			seen := float64(phase + 3*trialType + 10*s.Timing().Steps + 100*s.Timing().OutcomeAt)
			for i, size := range s.OtherOutcomes() {
				seen += size / float64(i+2)
			}
			for i := range s.V {
				s.V[i] += seen + trial.Outcome
			}
		}
	})
	t.Run("a rule that reads everything", func(t *testing.T) {
		Property(t, func(t *rapid.T) { simulatingPredictingAndReplayingAgree(t, nosy) })
	})
}
