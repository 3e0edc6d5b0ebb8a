// Package model holds the built-in learning rules, one to a file.
//
// In the equations V is a cue's weight, x its intensity, λ the outcome,
// V̄ = Σ Vx the prediction and D = λ − V̄ the discrepancy.
//
// A field left out of a struct literal is zero, and zero means zero. The few
// parameters whose neutral value is 1 are pointers, for which nil means 1:
//
//	model.RescorlaWagner{Alpha: 0.5, BetaOff: new(0.2)}
package model

import (
	"fmt"
	"strings"

	"github.com/go-pavlov/pavlov/conditioning"
)

// An Entry is a built-in model as the command line knows it.
type Entry struct {
	Name    string
	Summary string
	Model   conditioning.Model // with its default parameters
}

// All returns the built-in models.
func All() []Entry {
	sutton := Sutton{Alpha: 0.1, Theta: 0.02}
	return []Entry{
		{"rescorla-wagner", "error correction at a fixed rate; Gordon's gradient descent", RescorlaWagner{Alpha: 0.2}},
		{"sutton", "Sutton's salience rule, with our floor at zero", sutton},
		{"sutton-literal", "the rule as he wrote it, with no floor", SuttonLiteral(sutton)},
		{"sutton-first-order", "his approximation from the last discrepancy alone", SuttonFirstOrder(sutton)},
		{"sutton-mackintosh", "his rule on each cue's own discrepancy", SuttonMackintosh(sutton)},
		{"sutton-exact", "our version with the cross terms that his appendix drops", SuttonExact(sutton)},
		{"kalman", "Bayesian inference about drifting weights", Kalman{Prior: 1, Drift: 0.01, Noise: 0.1}},
	}
}

// Named returns a built-in model with its default parameters.
func Named(name string) (conditioning.Model, error) {
	var names []string
	for _, e := range All() {
		if strings.EqualFold(e.Name, name) {
			return e.Model, nil
		}
		names = append(names, e.Name)
	}
	return nil, fmt.Errorf("there is no model %q (the models are: %s)", name, strings.Join(names, ", "))
}

// orOne reads an optional parameter whose default is 1.
func orOne(p *float64) float64 {
	if p == nil {
		return 1
	}
	return *p
}
