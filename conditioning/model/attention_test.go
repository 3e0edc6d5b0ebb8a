package model_test

import (
	"slices"
	"testing"

	"github.com/go-pavlov/pavlov/conditioning"
	. "github.com/go-pavlov/pavlov/conditioning/internal/simtest"
	"github.com/go-pavlov/pavlov/conditioning/model"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

func state(r *conditioning.Result) []float64 {
	return slices.Concat(Finals(r, "weight"), Finals(r, "salience"))
}

func TestDescendantsMatchTheirOracles(t *testing.T) {
	Near(t, "IDBD", 1e-6, state(Run(mixed, model.IDBD{Alpha: 0.2, Theta: 0.5})), 0.421539, 0.240684, 0.210281, 0.194111)
	Near(t, "K1", 1e-6, state(Run(mixed, model.K1{Alpha: 0.2, Theta: 0.5, Noise: 1})), 0.367556, 0.216801, 0.213661, 0.199396)
	_, err := conditioning.Simulate(Parse("A+"), model.IDBD{Theta: 1})
	Refused(t, err, "alpha is 0")
}

func TestMooreStickneyByHand(t *testing.T) {
	// Trial 1 is a tie: α_A = 0.5 − 0.2·0.1. On trial 2, d is +0.5 for A and −0.5 for B.
	r := Run("A+ | AB+", model.MooreStickney{Alpha: 0.5, K: 0.2, Epsilon: 0.1})
	Near(t, "state", 1e-15, state(r), 0.5+0.48*0.5, 0.5, 0.48+0.2*0.52*0.25, 0.5-0.2*0.5*0.25)
}

func TestFreySearsByHand(t *testing.T) {
	// After trial 1, V = 0.4 and α = 0.2. Trial 2 uses those.
	Near(t, "state", 1e-15, state(Run("2 A+", model.FreySears{Alpha: 0.4, Theta: 0.5})), 0.4+0.2*0.6, 0.3)
}

func TestLePelleyUsesTheAbsoluteError(t *testing.T) {
	m := conditioning.Pretrained{Model: model.LePelley{AlphaMack: 0.9, AlphaHall: 0.6, Gamma: 0.5}, Weight: 1}
	Near(t, "salience", 1e-15, Finals(Run("A-", m), "salience_hall"), 0.8)
}

func TestMackintoshsSalienceIsSpecificToTheReinforcer(t *testing.T) {
	r := Run("10 A+(food) | 0 A+(shock)", named("mackintosh"))
	if food, shock := Finals(r.Outcome("food"), "salience")[0], Finals(r.Outcome("shock"), "salience")[0]; food != 1 || shock != 0.5 {
		t.Errorf("salience is %v for food and %v for shock", food, shock)
	}
}
