package model_test

import (
	"strings"
	"testing"

	"github.com/go-pavlov/pavlov/conditioning"
	. "github.com/go-pavlov/pavlov/conditioning/internal/simtest"
	"github.com/go-pavlov/pavlov/conditioning/model"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

func probed(r *conditioning.Result) []float64 {
	var means []float64
	for _, p := range Must(r.Probes()) {
		means = append(means, p.Prediction.Mean())
	}
	return means
}

func TestPearceSolvesNegativePatterning(t *testing.T) {
	r := Run("alternating 8 A+ / 8 B+ / 8 AB- | blocked A? / B? / BA? / ?", model.Pearce{BetaOn: 0.3, BetaOff: 0.3})
	Near(t, "A, B, AB and nothing", 0.0005, probed(r), 0.751, 0.751, 0.251, 0)
	Near(t, "each cue alone", 1e-14, Finals(r, "alone"), probed(r)[:2]...)
}

func TestLatentCauseRenews(t *testing.T) {
	m := model.LatentCause{Concentration: 1.3, A: 1, B: 1, Causes: 10}
	Near(t, "in each context", 0.0005, probed(Run("8 AX+ | 8 AY- | blocked AX? / AY? / AZ?", m)), 0.884, 0.116, 0.5)
}

func TestModelsWithoutWeightsDoNotPretend(t *testing.T) {
	for _, name := range []string{"pearce", "latent-cause"} {
		r := Run("5 A+ | A?", named(name))
		_, err := r.Final("weight", "A")
		Refused(t, err, "has no weights")
		if text := r.String() + CSV(r); strings.Contains(strings.ToLower(text), "weight") {
			t.Errorf("%s shows weights:\n%s", name, text)
		}
		Contains(t, r.String(), "Prediction")
		_, err = conditioning.Run("A+", conditioning.Pretrained{Model: named(name), Weight: 1})
		Refused(t, err, "has no weights")
	}
}

func TestHeiDITreatsOtherOutcomesAsStimuli(t *testing.T) {
	m := model.HeiDI{Alpha: 0.4, AlphaUS: 0.4}
	asOutcome := Run("6 A+(food)+(shock) | 3 A+(food) 0% +(shock) | A?", m).Outcome("shock")
	asCue := Run("6 AF+ | 3 A+ | A?", m)
	Near(t, "predictions for the shock", 1e-14, probed(asOutcome), probed(asCue)...)
}

// With two causes, the posterior after the outcome follows from the prediction
// before it by Bayes's rule, but only if each feature's probabilities sum to 1.
func TestLatentCausesProbabilitiesSumToOne(t *testing.T) {
	for _, a := range []float64{0.1, 1, 4} {
		m := model.LatentCause{Concentration: 1, A: a, B: 1, Causes: 10}
		with, without := Run("A+ | A+", m), Run("A+ | A-", m)
		chance := Must(with.MeanAt(2, "prediction"))
		// P(old cause, outcome) + P(old cause, no outcome) is P(old cause).
		old := 0.0
		for r, p := range map[*conditioning.Result]float64{with: chance, without: 1 - chance} {
			posterior := Must(r.MeanAt(2, "posterior"))
			if Must(r.MeanAt(2, "cause")) == 2 {
				posterior = 1 - posterior
			}
			old += posterior * p
		}
		seenAgain, seenFirst := (1+a)/(2+a), a/(1+a)
		Near(t, "the chance of the old cause", 1e-12, []float64{old}, seenAgain/(seenAgain+seenFirst))
	}

	// A cue that is never shown is as likely to be absent under a new cause as b/(a + b) says.
	m := model.LatentCause{Concentration: 1, A: 0.1, B: 1, Causes: 10}
	old, fresh := 1.1/2.1*2/2.1, 0.1/1.1*1/1.1
	Near(t, "the prediction", 1e-12, probed(Run("A+ / 0 B+ | A?", m)), (old*1.1/2.1+fresh*0.1/1.1)/(old+fresh))
	m.B = 0
	_, err := conditioning.Run("A+", m)
	Refused(t, err, "parameter b is 0")
}
