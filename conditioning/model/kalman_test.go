package model_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/go-pavlov/pavlov/conditioning"
	. "github.com/go-pavlov/pavlov/conditioning/internal/simtest"
	"github.com/go-pavlov/pavlov/conditioning/model"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

var kalman = model.Kalman{Prior: 1, Drift: 0.01, Noise: 0.1}

// fourExperiments returns B's weight after classical conditioning and sharing,
// then B's and L's after forward and after backward blocking.
func fourExperiments(m conditioning.Model) []float64 {
	weights := func(design string) []float64 { return Finals(Run(design, m), "weight") }
	return slices.Concat(weights("20 B+"), weights("20 BL+")[:1], weights("20 B+ | 20 BL+"), weights("20 BL+ | 20 B+"))
}

func TestGordonsFourExperiments(t *testing.T) {
	for _, c := range []struct {
		m    conditioning.Model
		want []float64
	}{
		{model.RescorlaWagner{Alpha: 0.2}, []float64{0.988471, 0.499982, 0.994235, 0.005764, 0.994235, 0.499982}},
		{model.Kalman{Prior: 1, Noise: 0.1}, []float64{0.995025, 0.498753, 0.995049, 0.004926, 0.995049, 0.004926}},
		{kalman, []float64{0.999885, 0.499997, 0.999890, 0.000110, 0.999908, 0.042842}},
		{model.Kalman{Prior: 1, Drift: 0.01, Noise: 1}, []float64{0.974856, 0.496048, 0.977755, 0.021951, 0.981107, 0.111882}},
		{model.Kalman{Prior: 0.01, Drift: 0.01, Noise: 0.1}, []float64{0.996819, 0.499885, 0.997436, 0.002563, 0.999597, 0.187961}},
	} {
		Near(t, fmt.Sprintf("%+v", c.m), 1e-6, fourExperiments(c.m), c.want...)
	}
}

func covariance(r *conditioning.Result) []float64 {
	var entries []float64
	for _, a := range r.Design().Cues() {
		for _, b := range r.Design().Cues() {
			entries = append(entries, Must(r.Final("covariance", a, b)))
		}
	}
	return entries
}

func TestKalmanOracles(t *testing.T) {
	Near(t, "after sharing", 1e-6, covariance(Run("20 BL+", kalman)), 0.613956, -0.586044, -0.586044, 0.613956)
	Near(t, "after blocking", 1e-6, covariance(Run("20 BL+ | 20 B+", kalman)), 0.037016, -0.000108, -0.000108, 0.278134)
	Near(t, "endless B", 1e-10, Finals(Run("20 BL+ | 500 B+", kalman), "weight")[1:], 0.0428417641)
	Near(t, "mixed", 1e-6, Finals(Run(mixed, kalman), "weight"), 0.635517, 0.310684)
	Near(t, "likelihood", 1e-6, Must(Run("A+", model.Kalman{Prior: 1, Noise: 1}).Series("log_likelihood")).Mean(), -1.515512)
	fading := kalman
	fading.Retention = new(0.995)
	for phase, want := range map[string]float64{"20 B+": 0.023127, "20 C+": 0.446004, "20 B-": 0.846663} {
		Near(t, "retention, "+phase, 1e-6, Finals(Run("20 BL+ | "+phase, fading), "weight")[1:2], want)
	}
}

func TestKalmanWithoutDriftIsBatchRegression(t *testing.T) {
	phase := conditioning.Generate(40, []string{"A", "B", "C"}, func(rng *rand.Rand) conditioning.Source {
		return func(x []float64) float64 {
			x[rng.IntN(3)], x[rng.IntN(3)] = rng.NormFloat64(), rng.NormFloat64()
			return x[0] - 2*x[1] + rng.NormFloat64()
		}
	})
	m := model.Kalman{Prior: 2, Noise: 0.5}
	r := Must(conditioning.Simulate(Must(conditioning.NewDesign(conditioning.Group{Phases: []conditioning.Phase{phase}})), m))
	x, y := mat.NewDense(40, 3, nil), mat.NewDense(40, 1, nil)
	for i, trial := range Must(r.Trials(1)) {
		y.Set(i, 0, trial.Outcome)
		for _, c := range trial.Cues {
			x.Set(i, c.Index, c.Intensity)
		}
	}
	var gram, inverse, w mat.Dense
	ridge := m.Noise / m.Prior
	gram.Mul(x.T(), x)
	gram.Add(&gram, mat.NewDiagDense(3, []float64{ridge, ridge, ridge}))
	if err := inverse.Inverse(&gram); err != nil {
		t.Fatal(err)
	}
	w.Product(&inverse, x.T(), y)
	inverse.Scale(m.Noise, &inverse)
	Near(t, "weights", 1e-12, Finals(r, "weight"), w.RawMatrix().Data...)
	Near(t, "covariance", 1e-12, covariance(r), inverse.RawMatrix().Data...)
}

func TestKalmanKeepsItsCovarianceOrRefuses(t *testing.T) {
	const text = "5 AB+ | 5 A+"
	Near(t, "near the limit", 1e-13, covariance(Run(text, model.Kalman{Prior: 10, Noise: 1e-8})), 2e-9, -2e-9, -2e-9, 4e-9)
	for cause, m := range map[string]model.Kalman{
		"trial 1: the cues' variance": {Prior: 1e10, Noise: 1e-8},
		"noise is 0":                  {Prior: 1},
		"never learn":                 {Noise: 1},
		"drift is -1":                 {Prior: 1, Drift: -1, Noise: 1},
	} {
		_, err := conditioning.Simulate(Parse(text), m)
		Refused(t, err, cause)
	}
}
