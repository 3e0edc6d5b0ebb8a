package model_test

import (
	"testing"

	. "github.com/go-pavlov/pavlov/conditioning/internal/simtest"
	"github.com/go-pavlov/pavlov/conditioning/model"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

func TestRescorlaWagnerBetas(t *testing.T) {
	weights := func(m model.RescorlaWagner) []float64 { return Must(Run("A+ | A-", m).Series("weight", "A")).Mean() }
	Near(t, "both", 1e-15, weights(model.RescorlaWagner{Alpha: 0.5, BetaOn: new(0.2), BetaOff: new(0.1)}), 0, 0.1, 0.095)
	Near(t, "left out", 1e-15, weights(model.RescorlaWagner{Alpha: 0.2}), 0, 0.2, 0.16)
	Near(t, "zero", 1e-15, weights(model.RescorlaWagner{Alpha: 0.2, BetaOff: new(0.0)}), 0, 0.2, 0.2)
}

func TestDecayIgnoresWhatFollows(t *testing.T) {
	for _, phase := range []string{"20 B+", "20 C+", "20 B-"} {
		r := Run("20 BL+ | "+phase, model.RescorlaWagner{Alpha: 0.3, Decay: 0.05})
		Near(t, phase, 1e-6, Finals(r, "weight")[1:2], 0.165455)
	}
}
