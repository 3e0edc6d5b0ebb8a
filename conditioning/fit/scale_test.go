package fit_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/fit"
	. "github.com/go-pavlov/pavlov/conditioning/internal/simtest"
	"github.com/go-pavlov/pavlov/conditioning/model"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

// inUnits returns the data with its outcomes and intensities multiplied.
func inUnits(data conditioning.Data, outcome, intensity float64) conditioning.Data {
	data.Subjects = slices.Clone(data.Subjects)
	for i, s := range data.Subjects {
		data.Subjects[i].Trials = nil
		for _, t := range s.Trials {
			t.Outcome *= outcome
			t.Others = floats.ScaleTo(make([]float64, len(t.Others)), outcome, t.Others)
			t.Cues = slices.Clone(t.Cues)
			for c := range t.Cues {
				t.Cues[c].Intensity *= intensity
			}
			data.Subjects[i].Trials = append(data.Subjects[i].Trials, t)
		}
	}
	return data
}

func TestUnitsChangeNoRulesEstimates(t *testing.T) {
	data := Must(study.Simulate(model.Sutton{Alpha: 0.1, Theta: 0.05}))
	for name, m := range Must(model.Defaults("sutton", "idbd", "kalman", "pearce-hall")) {
		want := Must(fit.Pooled(data, m, fit.WithoutIntervals()))
		for _, units := range [][2]float64{{100, 70}, {1e-6, 0.5}} {
			got := Must(fit.Pooled(inUnits(data, units[0], units[1]), m, fit.WithoutIntervals()))
			Near(t, name, 1e-3, []float64{got.NLL, got.Estimates[0].Value, value(got, "slope")[0] * units[0]},
				want.NLL, want.Estimates[0].Value, value(want, "slope")[0])
		}
	}
}

func TestWeightsAreInTheDatasUnits(t *testing.T) {
	trained := conditioning.Pretrained{Model: rw, Weight: 0.5}
	data := inUnits(Must(study.Simulate(trained)), 100, 2)
	free := Must(fit.Pooled(data, rw, fit.Free("weight")))
	Near(t, "weight", 1, value(free, "weight"), 25)
	Contains(t, free.String(), "outcomes divided by 100 and intensities divided by 2")

	fixed := Must(fit.Pooled(data, rw, fit.Fix("weight", 25)))
	given := Must(fit.Pooled(data, conditioning.Pretrained{Model: rw, Weight: 25}))
	Near(t, "NLL", 2, []float64{fixed.NLL}, free.NLL)
	Near(t, "NLL", 1e-9, []float64{given.NLL}, fixed.NLL)
}

func TestSubjectsShareOneScaleAndRecoveryUsesNone(t *testing.T) {
	doses := fit.Study{Design: Parse("Low: 40 A=0.5 50%\nHigh: 40 A=2 50%"), Subjects: 1, Sigma: 0.002}
	sutton := model.Sutton{Alpha: 0.1, Theta: 0.01}
	data := Must(doses.Simulate(sutton))
	for _, f := range Must(fit.PerSubject(data, sutton)).Fits {
		Near(t, "theta for outcomes halved", 0.008, value(f, "theta"), 0.04)
	}
	Near(t, "theta", 0.001, value(Must(fit.Pooled(data, sutton, fit.Unscaled())), "theta"), 0.01)
	recovered := Must(doses.Recover(sutton, fit.Ranges{"theta": {0.01, 0.01}}))
	Near(t, "theta", 0.001, []float64{recovered[0].Estimates[1].Value}, 0.01)
}
