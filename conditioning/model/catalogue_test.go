package model_test

import (
	"slices"
	"testing"

	"github.com/go-pavlov/pavlov/conditioning"
	. "github.com/go-pavlov/pavlov/conditioning/internal/simtest"
	"github.com/go-pavlov/pavlov/conditioning/model"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

const mixed = "A+ | AB+ | AB- | B+ | A+"

func TestEveryParameterMatters(t *testing.T) {
	const varied = "8 A+ | 8 AB+ | 8 AB- | 4 B++ | 4 A+"
	for _, e := range model.All() {
		before := predictions(Run(varied, e.Model))
		for _, p := range Must(conditioning.Parameters(e.Model)) {
			names := []string{p.Name}
			if p.Of != nil {
				names = append(names, p.Name+".B")
			}
			for _, name := range names {
				value := p.Value/2 + 0.35
				if name == "hypotheses" {
					value = 1
				}
				changed := Must(conditioning.Set(e.Model, name, value))
				if slices.Equal(before, predictions(Run(varied, changed))) {
					t.Errorf("%s ignores %s", e.Name, name)
				}
			}
		}
	}
}

func TestAbsentCuesKeepTheirSalience(t *testing.T) {
	for _, e := range model.All() {
		if salience, err := Run("5 A+ | 5 B+", e.Model).Series("salience", "A"); err == nil {
			Near(t, e.Name, 0, salience.Final(), Must(salience.At(6))...)
		}
	}
}

func TestNamedListsTheModels(t *testing.T) {
	_, err := model.Named("rw")
	Refused(t, err, `"rw"`, "rescorla-wagner", "kalman")
}
