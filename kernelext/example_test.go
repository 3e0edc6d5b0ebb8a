package kernelext_test

import . "github.com/go-pavlov/pavlov/kernelext"

func ExampleCheck() {
	Check("Doubling makes a number larger", Above("twice 3", 2*3, 3), Against(Below("twice −3", 2*-3, -3)))
	// Output:
	// Doubling makes a number larger: holds under a condition
	// For: twice 3: 6 (expected above 3)
	// Against: twice −3: -6 (expected below -3)
}

func ExampleShow() {
	Show(Table{{"Cue", "Weight"}, {"A", "0.5"}})
	// Output:
	// Cue  Weight
	// A    0.5
}
