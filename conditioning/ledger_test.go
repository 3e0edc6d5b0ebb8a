package conditioning_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	. "github.com/go-pavlov/pavlov/conditioning"
	. "github.com/go-pavlov/pavlov/conditioning/internal/simtest"
	"github.com/go-pavlov/pavlov/conditioning/model"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

// everything writes out all that can be read from a simulation, or its error.
func everything(r *Result, err error) string {
	if err != nil {
		return err.Error()
	}
	text := fmt.Sprint(CSV(r), Must(r.Probes()), r.Diverged(), r.Table())
	for _, v := range r.Variables() {
		for _, cue := range r.Design().Cues() {
			s := Must(r.Group("E").Outcome(r.Outcomes()[0]).Series(v.Name, slices.Repeat([]string{cue}, v.Cues)...))
			low, high := s.Interval()
			trials, values, err := s.Subject(r.Subjects())
			text += fmt.Sprint(s.Trials, s.Mean(), low, high, s.Final(), Must(s.Samples()), trials, values, err)
			for _, trial := range s.Trials {
				text += fmt.Sprint(Must(s.At(trial)))
			}
		}
	}
	return text
}

func TestALedgerGivesTheLearnersBits(t *testing.T) {
	trialType := rapid.Custom(func(t *rapid.T) string {
		var cues string
		for _, cue := range rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"A", "B", "C", "D", "E"}), 0, 5, rapid.ID).Draw(t, "cues") {
			cues += fmt.Sprintf("(%s*%v)", cue, rapid.SampledFrom([]float64{1, 1, 0.3, -0.7, 0}).Draw(t, "intensity"))
		}
		mark := rapid.SampledFrom([]string{"+", "-", "?", "+ 50%", "=-0.3", "+(food) 30%", "=1.7e308"}).Draw(t, "mark")
		return fmt.Sprint(rapid.IntRange(1, 4).Draw(t, "count"), " ", cues, mark)
	})
	phase := rapid.Map(rapid.SliceOfN(trialType, 1, 4), func(types []string) string { return strings.Join(types, " / ") })
	group := rapid.Map(rapid.SliceOfN(phase, 1, 3), func(phases []string) string { return strings.Join(phases, " | ") })
	Property(t, func(t *rapid.T) {
		d := Parse("E: " + group.Draw(t, "E") + "\nC: A- | " + group.Draw(t, "C"))
		var m Model = model.RescorlaWagner{Alpha: rapid.Float64Range(0, 1).Draw(t, "alpha"), AlphaOf: PerCue{"A": 0.7}, BetaOff: new(0.3)}
		if rapid.Bool().Draw(t, "pretrained") {
			m = Pretrained{Model: m, Weight: -0.1, WeightOf: PerCue{"A": 0.4}}
		}
		options := []Option{
			Subjects(rapid.SampledFrom([]int{1, 2, 3, 17}).Draw(t, "subjects")),
			rapid.SampledFrom([]Option{Seed(1), Seed(2), FinalOnly(), Every(2), CountDiverged()}).Draw(t, "option"),
			Record(rapid.SampledFrom([][]string{nil, {"weight"}, {"salience", "prediction"}}).Draw(t, "record")...),
		}
		want := everything(Simulate(d, Rule(m.Start), options...)) // wrapped, so that the Learner runs
		for _, d := range []Design{d, Must(d.Dealt(Subjects(17)))} {
			if got := everything(Simulate(d, m, options...)); got != want {
				t.Fatalf("got\n%s\nand from the Learner\n%s", got, want)
			}
		}
	})
}

// normalised is least mean squares with a step that the number of cues divides.
type normalised struct {
	calls *atomic.Int64
	also  func(*State)
}

func (m normalised) Start(s *State) Learner {
	gain := func(t Trial, c Cue) float64 { return 0.5 * c.Intensity / float64(len(t.Cues)) }
	s.FixedGain(m, gain)
	m.also(s)
	return func(t Trial) {
		m.calls.Add(1)
		d := t.Outcome - s.Predict(t)
		for _, c := range t.Cues {
			s.V[c.Index] += gain(t, c) * d
		}
	}
}

func TestTheLearnerRunsOnlyIfTheGainsLeaveSomethingOut(t *testing.T) {
	for name, also := range map[string]func(*State){
		"nothing":      func(*State) {},
		"a report":     func(s *State) { s.Report("x") },
		"a prediction": func(s *State) { s.PredictWith(func(Trial) float64 { return 0 }) },
		"chance":       func(s *State) { s.Rand() },
	} {
		m := normalised{new(atomic.Int64), also}
		Near(t, name, 0, Finals(Run("A+ | AB+", m), "weight"), 0.625, 0.125)
		if ran := m.calls.Load() > 0; ran != (name != "nothing") {
			t.Errorf("with %s left out, the Learner ran %d times", name, m.calls.Load())
		}
	}
}

// A capped inherits from the rule that it changes.
type capped struct{ model.RescorlaWagner }

func (m capped) Start(s *State) Learner {
	learn := m.RescorlaWagner.Start(s)
	return func(t Trial) {
		learn(t)
		s.V[0] = min(s.V[0], 0.3)
	}
}

func TestAFixedGainIsNotTakenForAWrappersOrAGenerator(t *testing.T) {
	Near(t, "embedded", 0, Finals(Run("5 A+", capped{rw}), "weight"), 0.3)
	Near(t, "and pretrained", 0, Finals(Run("5 A+", Pretrained{Model: capped{rw}}), "weight"), 0.3)
	generated := Generate(2, []string{"A"}, func(*rand.Rand) Source { return func(x []float64) float64 { x[0] = 1; return 1 } })
	Near(t, "generated", 1e-15, Finals(Must(Simulate(oneGroup(generated), rw)), "weight"), 0.36)
}
