package conditioning_test

import (
	"fmt"
	"log"

	"github.com/go-pavlov/pavlov/conditioning"
)

// Leaky is a whole learning rule.
type Leaky struct {
	Rate, Leak float64 `range:"0,1"`
}

func (m Leaky) Start(s *conditioning.State) conditioning.Learner {
	return func(t conditioning.Trial) {
		d := t.Outcome - s.Predict(t)
		for _, c := range t.Cues {
			s.V[c.Index] += m.Rate*d*c.Intensity - m.Leak*s.V[c.Index]
		}
	}
}

func ExampleSimulate() {
	design, err := conditioning.ParseDesign(`
		Blocking: 10 A+ | 10 AB+ | B?
		Control:  10 C+ | 10 AB+ | B?`)
	if err != nil {
		log.Fatal(err)
	}
	result, err := conditioning.Simulate(design, Leaky{Rate: 0.2, Leak: 0.01})
	if err != nil {
		log.Fatal(err)
	}
	probes, err := result.Probes()
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range probes {
		fmt.Printf("%s: %s predicts %.2f\n", p.Group, p.Stimulus, p.Prediction.Mean())
	}
	// Output:
	// Blocking: B predicts 0.10
	// Control: B predicts 0.49
}
