package rankone_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-pavlov/pavlov/conditioning/internal/rankone"
)

func TestEverySizeMatchesTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := range 80 {
		numbers := make([]float64, n+n*n+4) // the last four must be left alone
		for i := range numbers {
			numbers[i] = rng.NormFloat64()
		}
		u, m := numbers[:n], numbers[n:]
		want := slices.Clone(m)
		for i := range n * n {
			want[i] -= float64(u[i/n] * u[i%n] * 0.3)
		}
		if rankone.Subtract(m, u, 0.3); !slices.Equal(m, want) {
			t.Errorf("wrong for %d cues", n)
		}
	}
}
