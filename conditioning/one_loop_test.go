package conditioning_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"

	. "github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/internal/simtest"
	"github.com/go-pavlov/pavlov/conditioning/model"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

// sameWhateverIsRecorded returns the final weights and the diverged subjects, which must not depend on any option.
func sameWhateverIsRecorded(t *testing.T, text string, m Model) (weights Sample, diverged []Divergence) {
	t.Helper()
	for i, option := range []Option{Every(1), Every(2), FinalOnly(), Record("weight")} {
		for _, kept := range []int{1 << 20, 0} {
			KeepOnly(t, kept, 1000)
			r := simtest.Run(text, m, option, Subjects(30), CountDiverged())
			final := Must(r.Series("weight", "A")).Final()
			if weights == nil {
				weights, diverged = final, r.Diverged()
			}
			if !slices.Equal(final, weights) || !slices.Equal(r.Diverged(), diverged) {
				t.Errorf("option %d, keeping %d: %v and %v, want %v and %v", i, kept, final, r.Diverged(), weights, diverged)
			}
		}
	}
	return weights, diverged
}

func TestALeakIsALeakUnderEveryOption(t *testing.T) {
	weights, _ := sameWhateverIsRecorded(t, "100 A+", Leaky{Rate: 0.2, Leak: 0.2})
	Near(t, "the final weight", 1e-12, weights[:1], 0.5)
}

func TestANumberThatOverflowsBrieflyCountsUnderEveryOption(t *testing.T) {
	m := simtest.Rule(func(s *State) Learner {
		odds := s.Report("odds")
		return func(t Trial) {
			s.V[0]++
			*odds = 1 / t.Outcome
		}
	})
	_, diverged := sameWhateverIsRecorded(t, "A+ | A+ 50% | 2 A+", m)
	if len(diverged) == 0 || len(diverged) == 30 || diverged[0].Cause != "the odds overflowed" {
		t.Errorf("diverged: %v", diverged)
	}
}

func TestASweepOfACapturedVariable(t *testing.T) {
	for _, kept := range []int{1 << 20, 4000, 0} { // everything; the summary with final values; the summary alone
		KeepOnly(t, kept, 1000)
		var p float64
		design := oneGroup(Generate(50, []string{"A"}, func(*rand.Rand) Source {
			return func(x []float64) float64 {
				x[0] = 1
				return p
			}
		}))
		p = 0.2
		first := Must(Simulate(design, model.RescorlaWagner{Alpha: 1}, Subjects(100)))
		readEarly := Must(first.Series("weight", "A"))
		p = 0.8

		Near(t, "the mean", 1e-15, []float64{Must(first.Final("weight", "A")), readEarly.Mean()[9], readEarly.Final().Mean()}, 0.2, 0.2, 0.2)
		_, err := first.Trials(1)
		Refused(t, err, "has changed since")
		sample, err := readEarly.At(10)
		if kept == 1<<20 {
			Near(t, "a sample", 1e-15, []float64{Must(sample, err).Mean()}, 0.2)
			continue
		}
		Refused(t, err, "has changed since")
		Refused(t, first.WriteCSV(io.Discard), "has changed since")
		readLate, err := first.Series("weight", "A")
		if kept == 0 {
			Refused(t, err, "has changed since")
		} else {
			Near(t, "final values", 1e-15, []float64{Must(readLate, err).Final().Mean()}, 0.2)
		}
	}
}

func TestARuleThatCannotBeRepeatedIsNotReadTwice(t *testing.T) {
	KeepOnly(t, 4000, 1000)
	var failing atomic.Bool
	m := simtest.Rule(func(s *State) Learner {
		if failing.Load() {
			s.Fail(errors.New("broken"))
		}
		return func(Trial) { s.V[0] = rand.Float64() }
	})
	r := simtest.Run("50 A+", m, Subjects(100))
	weight := Must(r.Series("weight", "A"))
	Near(t, "read again", 0, Must(r.Series("weight", "A")).Final(), weight.Final()...)
	_, _, err := weight.Subject(3)
	Refused(t, err, "random numbers that are not the subject's own")
	failing.Store(true)
	_, err = weight.Samples()
	Refused(t, err, "came out differently", "broken")
}

func TestDataTellsARuleItsGroupAndStream(t *testing.T) {
	m := simtest.Rule(func(s *State) Learner {
		return func(Trial) { s.V[0] = float64(len(s.Group())) + s.Rand().Float64() }
	})
	trials := Must(simtest.Run("2 A+", rw).Trials(1))
	data := Data{Cues: []string{"A"}}
	for i, group := range []string{"", "", "Lesion"} {
		data.Subjects = append(data.Subjects, Subject{ID: fmt.Sprint(i), Group: group, Trials: trials, Responses: []float64{0, 0}})
	}
	all := Must(data.Predict(m, nil))
	if all[1] == all[3] || math.Floor(all[5]) != 6 {
		t.Errorf("predictions %v", all)
	}
	Near(t, "alone", 0, Must(Data{Cues: data.Cues, Subjects: data.Subjects[2:]}.Predict(m, nil)), all[4:]...)
	Near(t, "replayed", 0, Must(Must(data.Replay(m, 3)).Series("prediction")).Mean(), all[4:]...)
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	trials := 0
	m := simtest.Rule(func(*State) Learner {
		return func(Trial) {
			trials++
			cancel()
		}
	})
	_, err := Run("100000 A+", m, Until(ctx))
	if !errors.Is(err, context.Canceled) || trials > 1000 {
		t.Errorf("got %v after %d trials", err, trials)
	}
}

func TestTheErrorIsRecordedUnlessARuleHasItsOwn(t *testing.T) {
	Near(t, "errors", 1e-15, Must(simtest.Run("2 A+ | A? | A-", rw).Series("error")).Mean(), 1, 0.8, -0.36)
	own := simtest.Rule(func(s *State) Learner {
		each := s.ReportVector("error")
		return func(Trial) { each[0] = 7 }
	})
	Near(t, "its own", 0, Must(simtest.Run("A+", own).Series("error", "A")).Mean(), 7)
}

func TestResponsesByKindAndBlock(t *testing.T) {
	design := Must(simtest.Parse("alternating 3 A+ / 3 AB- | | B?").WithConfigural())
	r := Must(Simulate(design, model.RescorlaWagner{Alpha: 0.5, AlphaOf: PerCue{"B": 0, "A&B": 0}}))
	var got []string
	for _, response := range Must(r.Responses(4)) {
		got = append(got, fmt.Sprint(response))
	}
	// A's weight before each trial is 0, 0.5, 0.25, 0.625, 0.3125 and 0.65625.
	want := []string{"{A+ A 1 1 4 [0.125]}", "{A+ A 1 5 6 [0.3125]}", "{AB- AB 1 1 4 [0.5625]}", "{AB- AB 1 5 6 [0.65625]}", "{B? B 3 7 7 [0]}"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAReplayKeepsItsPhasesAndTrials(t *testing.T) {
	r := simtest.Run("3 A+(food) / 3 B+(shock) 50% | | A? | 2 A-", rw).Outcome("food")
	trials := Must(r.Trials(1))
	data := Data{Cues: r.Design().Cues(), Subjects: []Subject{{Trials: trials, Responses: make([]float64, len(trials))}}}
	replayed := Must(data.Replay(rw, 1))
	if got := Must(replayed.Trials(1)); !reflect.DeepEqual(got, trials) {
		t.Errorf("the trials are %v, want %v", got, trials)
	}
	if probes := Must(replayed.Probes()); len(probes) != 1 || probes[0].Phase != 3 {
		t.Errorf("the probes are %v", probes)
	}
	trials[1].Others = []float64{1, 1}
	Refused(t, data.Check(), "trial 2", "2 other outcomes")
	trials[0].Position.Phase = -1
	Refused(t, data.Check(), "trial 1", "phase is -1")
}
