package model_test

import (
	"fmt"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/model"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

// With a prior and noise of 1, AB+ gives each cue 1/3. Then A+ explains B away.
func ExampleKalman() {
	result := Must(conditioning.Simulate(Must(conditioning.ParseDesign("AB+ | A+")), model.Kalman{Prior: 1, Noise: 1}))
	fmt.Printf("%.3f\n", Must(result.Series("weight", "B")).Mean())
	// Output: [0.000 0.333 0.200]
}
