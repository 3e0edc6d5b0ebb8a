package rankone

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-pavlov/pavlov/conditioning"
)

func TestEverySizeMatchesTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	random := func(n int) []float64 { // and four more, which must be left alone
		numbers := make([]float64, n+4)
		for i := range numbers {
			numbers[i] = rng.NormFloat64() * float64(min(1, rng.IntN(5)))
		}
		return numbers
	}
	for n := range 80 {
		m, z := random(n*n), random(n)
		var x []conditioning.Cue
		for _, i := range rng.Perm(n)[:min(n, n%5)] {
			x = append(x, conditioning.Cue{Index: i, Intensity: rng.NormFloat64()})
		}
		want := slices.Clone(z)
		for j := range n {
			want[j] = 0
			for _, c := range x {
				want[j] += float64(m[c.Index*n+j] * c.Intensity)
			}
		}
		if Product(z[:n], m, x); !slices.Equal(z, want) {
			t.Errorf("Product is wrong for %d cues", n)
		}

		u := random(n)[:n]
		want = slices.Clone(m)
		for i := range n * n {
			want[i] -= float64(u[i/n] * u[i%n] * 0.3)
		}
		if Subtract(m, u, 0.3); !slices.Equal(m, want) {
			t.Errorf("Subtract is wrong for %d cues", n)
		}
	}
}

func TestNothingOutOfRangeIsTouched(t *testing.T) {
	u := []float64{1, 1, 1, 1}
	for name, call := range map[string]func(){
		"a cue past the last": func() { Product(make([]float64, 4), make([]float64, 16), []conditioning.Cue{{Index: 4}}) },
		"a negative cue":      func() { Product(make([]float64, 4), make([]float64, 16), []conditioning.Cue{{Index: -1}}) },
		"a short product":     func() { Product(make([]float64, 4), make([]float64, 15), []conditioning.Cue{{Index: 3}}) },
		"a short subtraction": func() { Subtract(make([]float64, 15), u, 1) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}
