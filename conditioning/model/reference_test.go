package model_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/model"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

type reference struct {
	Source     struct{ Tool string }
	Parameters struct {
		Alpha   conditioning.PerCue
		BetaOn  *float64 `json:"beta_on"`
		BetaOff *float64 `json:"beta_off"`
		Rate    float64  `json:"lr"`
		Prior   float64  `json:"sigma0_sq"`
		Drift   float64  `json:"sigma_sq"`
		Noise   float64  `json:"tau_sq"`
	}
	Cues   []string
	Trials []struct {
		Cues    []string
		Outcome float64
		Probe   bool
	}
	Expected []struct {
		Prediction    float64
		Variance      *float64 `json:"prediction_variance"`
		LogLikelihood *float64 `json:"log_likelihood"`
		Weights, Gain []float64
		Covariance    [][]float64
	}
}

func (ref reference) simulate() *conditioning.Result {
	var events []conditioning.Event
	for _, trial := range ref.Trials {
		e := conditioning.Event{Cues: conditioning.PerCue{}, Outcome: trial.Outcome, Probe: trial.Probe}
		for _, cue := range trial.Cues {
			e.Cues[cue] = 1
		}
		events = append(events, e)
	}
	p := ref.Parameters
	var m conditioning.Model = model.RescorlaWagner{Alpha: p.Rate, AlphaOf: p.Alpha, BetaOn: p.BetaOn, BetaOff: p.BetaOff}
	if ref.Source.Tool == "filterpy" {
		m = model.Kalman{Prior: p.Prior, Drift: p.Drift, Noise: p.Noise}
	}
	d := Must(conditioning.NewDesign(conditioning.Group{Phases: []conditioning.Phase{conditioning.Sequence(events...)}}))
	return Must(conditioning.Simulate(d, m))
}

func TestOtherSimulatorsAgree(t *testing.T) {
	files := Must(filepath.Glob("testdata/*.json"))
	if len(files) == 0 {
		t.Fatal("no reference files")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			var ref reference
			if err := json.Unmarshal(Must(os.ReadFile(file)), &ref); err != nil || len(ref.Expected) == 0 {
				t.Fatal("unreadable: ", err)
			}
			r := ref.simulate()
			for i, e := range ref.Expected {
				check := func(want float64, variable string, cues ...string) {
					Near(t, variable, 1e-10, Must(Must(r.Series(variable, cues...)).At(i+1)), want)
				}
				check(e.Prediction, "prediction")
				for j, w := range e.Weights {
					check(w, "weight", ref.Cues[j])
				}
				for j, k := range e.Gain {
					check(k, "gain", ref.Cues[j])
				}
				for j, row := range e.Covariance {
					for k, c := range row {
						check(c, "covariance", ref.Cues[j], ref.Cues[k])
					}
				}
				if e.Variance != nil {
					check(*e.Variance, "prediction_variance")
				}
				if e.LogLikelihood != nil {
					check(*e.LogLikelihood, "log_likelihood")
				}
			}
		})
	}
}
