package model_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"github.com/go-pavlov/pavlov/conditioning"
	. "github.com/go-pavlov/pavlov/conditioning/internal/simtest"
	"github.com/go-pavlov/pavlov/conditioning/model"
	"github.com/go-pavlov/pavlov/conditioning/realtime"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

// course returns the one subject's numbers through a trial.
func course(r *conditioning.Result, variable string, trial int) []float64 {
	var values []float64
	for _, step := range Must(r.TimeCourse(variable, trial)) {
		values = append(values, step.Mean())
	}
	return values
}

func TestOtherTimedSimulatorsAgree(t *testing.T) {
	files := Must(filepath.Glob("testdata/timed/*.json"))
	if len(files) != 10 {
		t.Fatalf("%d reference files", len(files))
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			var ref struct {
				Model, Design string
				Parameters    map[string]any
				Trials        []struct{ Value, Error []float64 }
			}
			MustDo(json.Unmarshal(Must(os.ReadFile(file)), &ref))
			name := ref.Model
			if features := ref.Parameters["features"]; features != "csc" {
				name += fmt.Sprint("-", features)
			}
			m := Must(model.Named(name))
			for parameter, value := range ref.Parameters {
				switch value := value.(type) {
				case float64:
					m = Must(conditioning.Set(m, parameter, value))
				case bool:
					m = Must(conditioning.Set(m, parameter, map[bool]float64{true: 1}[value]))
				}
			}
			r := Run(ref.Design, m)
			for i, trial := range ref.Trials {
				Near(t, fmt.Sprint("values on trial ", i+1), 1e-10, course(r, "value", i+1), trial.Value...)
				if trial.Error != nil {
					Near(t, fmt.Sprint("errors on trial ", i+1), 1e-10, course(r, "error", i+1), trial.Error...)
				}
			}
		})
	}
}

func TestTDConvergesToTheDiscountedOutcome(t *testing.T) {
	const g = 0.9
	r := Run("400 A[2-6]+ ~1 | A[2-6]- ~1", model.TD{Alpha: 0.3, Gamma: g, Trace: 0.5})
	Near(t, "values", 1e-12, course(r, "value", 400), 0, 0, g*g*g, g*g, g, 1, 0)
	Near(t, "errors", 1e-12, course(r, "error", 400), 0, g*g*g*g, 0, 0, 0, 0, 0)
	Near(t, "at an omission", 1e-12, course(r, "error", 401), 0, g*g*g*g, 0, 0, 0, -1, 0)
	Near(t, "prediction", 1e-12, Must(Must(r.Series("prediction")).At(400)), 1)
	Near(t, "weight", 1e-12, Must(Must(r.Series("weight", "A")).At(400)), g*g*g)
}

func TestTDAfterAFewTrials(t *testing.T) {
	const alpha, gamma, n, steps = 0.3, 0.9, 7, 5
	design := fmt.Sprintf("%d A[0-%d]+ | A[0-%d]?", n, steps, steps)
	var noTrace, fullTrace []float64
	for k := float64(steps); k >= 1; k-- {
		noTrace = append(noTrace, math.Pow(gamma, k-1)*distuv.Binomial{N: n, P: alpha}.Survival(k-1))
		fullTrace = append(fullTrace, math.Pow(gamma, k-1)*(1-math.Pow(1-alpha, n)))
	}
	Near(t, "trace 0", 1e-12, course(Run(design, model.TD{Alpha: alpha, Gamma: gamma}), "value", n+1), noTrace...)
	Near(t, "trace 1", 1e-12, course(Run(design, model.TD{Alpha: alpha, Gamma: gamma, Trace: 1}), "value", n+1), fullTrace...)
}

func TestKalmanTDWithNoDriftIsRegression(t *testing.T) {
	const n, g, prior, noise = 6, 0.8, 2.0, 0.5
	h := mat.NewDense(4, 3, []float64{-g, 0, 0, 1, -g, 0, 0, 1, -g, 0, 0, 1}) // the steps of A[1-4]+
	var left mat.Dense
	left.Mul(h.T(), h)
	left.Scale(n, &left)
	left.Add(&left, mat.NewDiagDense(3, []float64{noise / prior, noise / prior, noise / prior}))
	var w mat.VecDense
	MustDo(w.SolveVec(&left, mat.NewVecDense(3, []float64{0, 0, n})))
	r := Run("6 A[1-4]+ | A[1-4]?", model.KalmanTD{Prior: prior, Noise: noise, Gamma: g})
	Near(t, "values", 1e-12, course(r, "value", n+1)[1:], w.RawVector().Data...)
}

func TestKalmanTDRampsAfterAnEmptyStep(t *testing.T) {
	r := Run("2000 A[1-5]+ | A[1-5]?", model.KalmanTD{Prior: 100, Noise: 1, Gamma: 1})
	Near(t, "values", 1e-4, course(r, "value", 2001), 0, 0.2, 0.4, 0.6, 0.8)
}

func TestUntimedTheyAreTheirParents(t *testing.T) {
	Property(t, func(rt *rapid.T) {
		text := written(ordinary(rt)) + " | (A*0.5)B=-2 | A?"
		gamma := rapid.Float64Range(0, 1).Draw(rt, "gamma")
		for _, pair := range [][2]conditioning.Model{
			{model.TD{Alpha: 0.2, Gamma: gamma, Trace: 0.5}, model.RescorlaWagner{Alpha: 0.2}},
			{model.KalmanTD{Prior: 1, Drift: 0.1, Noise: 0.3, Gamma: gamma}, model.Kalman{Prior: 1, Drift: 0.1, Noise: 0.3}},
		} {
			timed, parent := Run(text, Must(conditioning.Set(pair[0], "weight.A", 0.3))), Run(text, Must(conditioning.Set(pair[1], "weight.A", 0.3)))
			Near(t, text, 1e-12, predictions(timed), predictions(parent)...)
			Near(t, text, 1e-12, Finals(timed, "weight"), Finals(parent, "weight")...)
		}
	})
}

// textbookTD visits every trace on every step.
func textbookTD(m model.TD) conditioning.Model {
	return Rule(func(s *conditioning.State) conditioning.Learner {
		w := realtime.NewWeights(s, m.Features)
		e := make([]float64, len(w.W))
		return w.Learner(realtime.Rule{
			Error: func(step realtime.Step) float64 { return step.Outcome + m.Gamma*w.Value(step.Next) - w.Value(step.Now) },
			Learn: func(step realtime.Step, delta float64) {
				for _, x := range step.Now {
					e[x.Index] += x.Intensity
				}
				for i := range e {
					w.W[i] += m.Alpha * delta * e[i]
					e[i] *= m.Gamma * m.Trace
				}
				if step.Last {
					clear(e)
				}
			},
		})
	})
}

func TestDeferredTracesAreTheTextbooks(t *testing.T) {
	Property(t, func(rt *rapid.T) {
		features := rapid.SampledFrom([]realtime.Features{
			realtime.Presence{Level: 0.5, OutcomeFeatures: true}, realtime.SerialCompound{}, realtime.SerialCompound{Persist: true, OutcomeFeatures: true},
			realtime.Microstimulus{Microstimuli: 3, Width: 0.2, Memory: 0.8, OutcomeFeatures: true},
		}).Draw(rt, "features")
		m := model.TD{Alpha: 0.1, Gamma: 0.9, Trace: rapid.Float64Range(0, 1).Draw(rt, "trace"), Features: features}
		text := written(timedPhases(rt))
		got, want := Run(text, m), Run(text, textbookTD(m))
		for trial := range got.Groups()[0].Len() {
			Near(t, text, 1e-12, course(got, "error", trial+1), course(want, "error", trial+1)...)
		}
	})
}

func TestTimedModelsRefuseTooManyFeatures(t *testing.T) {
	_, err := conditioning.Run("A[0-3000]+", conditioning.Stepped{Model: named("kalman-td"), Step: 1})
	Refused(t, err, "3000 features", "limit is 2000")
}

func BenchmarkTDSteps(b *testing.B) {
	for _, name := range []string{"td", "td-presence", "td-microstimulus"} {
		for _, steps := range []int{100, 1000, 10_000} {
			design := Parse(fmt.Sprintf("200 A[%d-%d]+ ~%d", steps/10, steps/2, steps/2))
			m := insisting(Must(conditioning.Set(named(name), "alpha", 0.001)))
			b.Run(fmt.Sprint(name, "/", steps), func(b *testing.B) {
				for b.Loop() {
					Must(conditioning.Simulate(design, m))
				}
			})
		}
	}
}
