package model_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/go-pavlov/pavlov/conditioning"
	. "github.com/go-pavlov/pavlov/conditioning/internal/simtest"
	"github.com/go-pavlov/pavlov/conditioning/model"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

func predictions(r *conditioning.Result) []float64 { return Must(r.Series("prediction")).Mean() }

func named(name string) conditioning.Model { return Must(model.Named(name)) }

func TestImprovementsMatchTheirOracles(t *testing.T) {
	Near(t, "change-point", 1e-6, predictions(Run(mixed, named("change-point")))[1:], 0.818182, 0.890985, -0.210810, -0.367039)
	Near(t, "mixture", 1e-6, predictions(Run(mixed, named("mixture")))[1:], 0.863636, 0.942868, -0.343905, 0.304686)
	Near(t, "student-t", 1e-6, Finals(Run(mixed, named("student-t")), "weight"), 0.759308, 0.179574)
	Near(t, "an outlier", 1e-6, Finals(Run("20 A+ | A=10", named("student-t")), "weight"), 1.019074)
}

func TestImprovementsReduceToKalman(t *testing.T) {
	const text = "15 A+ 70% / 15 A(B*0.5)=-2 | 15 BC++"
	for _, m := range []conditioning.Model{
		model.StudentT{Prior: 1, Drift: 0.01, Noise: 0.1, Nu: 1e14},
		model.ChangePoint{Prior: 1, Drift: 0.01, Noise: 0.1, Hypotheses: 3},
		model.Mixture{Prior: 1, Drift: 0.01, Noise: 0.1, Hazard: 0.3},
	} {
		from := func(m conditioning.Model) []float64 {
			return predictions(Run(text, conditioning.Pretrained{Model: m, Weight: 0.3}))
		}
		Near(t, fmt.Sprintf("%T", m), 1e-10, from(m), from(kalman)...)
	}
}

func TestChangePointEvidenceSumsOverSegmentations(t *testing.T) {
	const hazard = 0.1
	trials := []string{"A+", "AB+", "AB-", "B+", "A+", "B=2"}
	evidence := func(m conditioning.Model, trials []string) float64 {
		text := "0 AB+"
		for _, trial := range trials {
			text += "|" + trial
		}
		return math.Exp(floats.Sum(Must(Run(text, m).Series("log_likelihood")).Mean()))
	}
	want := 0.0
	for cuts := range 1 << (len(trials) - 1) {
		p, from := 1.0, 0
		for i := 1; i < len(trials); i++ {
			if cuts>>(i-1)&1 == 1 {
				p, from = p*hazard*evidence(kalman, trials[from:i]), i
			} else {
				p *= 1 - hazard
			}
		}
		want += p * evidence(kalman, trials[from:])
	}
	Near(t, "ratio", 1e-12, []float64{evidence(named("change-point"), trials) / want}, 1)
}

func TestMixtureRelearnsAtOnce(t *testing.T) {
	v := predictions(Run("20 A+ | 20 A- | 20 A+", model.Mixture{Prior: 0.05, Drift: 0.001, Noise: 0.05, Hazard: 0.05, Concentration: 1}))
	high := func(v float64) bool { return v >= 0.8 }
	if first, again := slices.IndexFunc(v, high), slices.IndexFunc(v[40:], high); first != 5 || again != 1 {
		t.Errorf("it took %d trials and then %d, want 5 and 1", first, again)
	}
}

func TestWhiteningNetworkOracles(t *testing.T) {
	for name, want := range map[string][]float64{
		"whitening-network-plain": {0.988471, 0.499664, 0.989729, 0.010346, 0.998245, 0.080222},
		"whitening-network":       {0.971967, 0.496913, 0.974336, 0.025478, 0.986599, 0.090388},
	} {
		Near(t, name, 1e-6, fourExperiments(named(name)), want...)
	}
	Near(t, "guarded", 1e-6, Finals(Run("1000 BL+ | 20 B+", named("whitening-network")), "weight")[1:], 0.086612)
	Near(t, "plain", 0.05, Finals(Run("60 BL+ | 20 B+", named("whitening-network-plain")), "weight")[1:], -22.2)
	Near(t, "an absent cue", 1e-9, Finals(Run("9000 A+ | 0 B+", named("whitening-network-plain")), "weight"), 1, 0)
}

func TestRelaxationSettlesOnTheSolvedActivity(t *testing.T) {
	before, after := Run("10 BL+", named("whitening-network")), Run("10 BL+ | B+", named("whitening-network"))
	entry := func(a, b string) float64 { return Must(before.Final("lateral", a, b)) }
	path := model.Relax([][]float64{{entry("B", "B"), entry("B", "L")}, {entry("L", "B"), entry("L", "L")}}, []float64{1, 0}, 0.1, 3000)
	z := func(cue string) float64 { return Must(after.Series("whitened", cue)).Mean()[10] }
	Near(t, "activity", 1e-9, path[3000], z("B"), z("L"))
}

func TestLongRunsStaySound(t *testing.T) {
	wild := conditioning.Generate(100_000, []string{"A", "B"}, func(rng *rand.Rand) conditioning.Source {
		return func(x []float64) float64 {
			x[0], x[rng.IntN(2)] = 1, 1
			if rng.IntN(100) == 0 {
				return 100 * rng.NormFloat64() // its likelihood is far below the least float
			}
			return x[0] + 0.3*rng.NormFloat64()
		}
	})
	calm := Must(conditioning.ParsePhase("150 A+ / 150 AB+"))
	d := Must(conditioning.NewDesign(conditioning.Group{Phases: []conditioning.Phase{wild, calm}}))
	for _, name := range []string{"kalman", "student-t", "change-point", "mixture", "whitening-network"} {
		m := named(name)
		if name == "mixture" { // its weights include a hazard's share of every outlier it remembers
			m = Must(conditioning.Set(m, "hazard", 0.001))
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r := Must(conditioning.Simulate(d, m, conditioning.FinalOnly()))
		runtime.ReadMemStats(&after)
		if grown := after.TotalAlloc - before.TotalAlloc; grown > 200_000 {
			t.Errorf("%s allocated %d bytes", name, grown)
		}
		Near(t, name, 0.15, Finals(r, "weight"), 1, 0)
		if _, err := r.Variable("covariance"); err == nil {
			if c := covariance(r); c[1] != c[2] || c[0] <= 0 || c[0]*c[3] <= c[1]*c[2] {
				t.Errorf("%s has covariance %v", name, c)
			}
		}
	}
}
