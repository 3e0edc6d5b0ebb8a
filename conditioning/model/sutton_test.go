package model_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-pavlov/pavlov/conditioning"
	. "github.com/go-pavlov/pavlov/conditioning/internal/simtest"
	"github.com/go-pavlov/pavlov/conditioning/model"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

func TestSuttonVariantsMatchExactArithmetic(t *testing.T) {
	p := model.Sutton{Alpha: 0.2, Theta: 0.1}
	paper := []float64{0.584, 0.07048448, 0.312320512, 0.474344565, 0.221028297, 0.235609839, 0.161959444}
	for name, c := range map[string]struct {
		m    conditioning.Model
		want []float64 // predictions on trials 3 to 5, final weights, final saliences
	}{
		"floored":     {p, paper},
		"literal":     {model.SuttonLiteral(p), paper},
		"first-order": {model.SuttonFirstOrder(p), []float64{0.584, 0.07048448, 0.28776448, 0.424289663, 0.162503071, 0.191685446, 0.098996294}},
		"mackintosh":  {model.SuttonMackintosh(p), []float64{0.624, 0.164, 0.332605952, 0.510688009, 0.357811552, 0.266831953, 0.231832}},
		"exact":       {model.SuttonExact(p), []float64{0.584, 0.07048448, 0.305499392, 0.452676798, 0.221028297, 0.211918325, 0.150685644}},
	} {
		r := Run(mixed, c.m)
		Near(t, name, 1e-9, slices.Concat(Must(r.Series("prediction")).Mean()[2:], Finals(r, "weight"), Finals(r, "salience")), c.want...)
	}
	Near(t, "trace", 1e-9, Finals(Run(mixed, p), "trace"), 1.180961373, 1.007768395)
}

func TestThetaZeroIsRescorlaWagner(t *testing.T) {
	const text = "9 A(B*0.5)+ 50% / 9 B=-1"
	want := Finals(Run(text, model.RescorlaWagner{Alpha: 0.3}), "weight")
	p := model.Sutton{Alpha: 0.3}
	for _, m := range []conditioning.Model{p, model.SuttonLiteral(p), model.SuttonFirstOrder(p), model.SuttonExact(p)} {
		Near(t, "weights", 1e-15, Finals(Run(text, m), "weight"), want...)
	}
}

func TestOnlyTheLiteralRuleExplodesUnderPartialReinforcement(t *testing.T) {
	exploded := func(m conditioning.Model) int {
		r := Run("10000 A+ 50%", m, conditioning.Subjects(50), conditioning.FinalOnly(), conditioning.CountDiverged())
		bounded := slices.DeleteFunc(Must(r.Series("weight", "A")).Final(), func(v float64) bool { return math.Abs(v) > 10 })
		return 50 - len(bounded)
	}
	p := model.Sutton{Alpha: 0.3, Theta: 0.02}
	if floored, literal := exploded(p), exploded(model.SuttonLiteral(p)); floored != 0 || literal < 45 {
		t.Errorf("of 50 subjects, %d exploded with the floor and %d without", floored, literal)
	}
}
