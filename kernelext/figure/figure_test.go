package figure_test

import (
	"fmt"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	. "github.com/go-pavlov/pavlov/internal/expect"
	"github.com/go-pavlov/pavlov/kernelext/figure"
)

func TestRuns(t *testing.T) {
	for label, want := range map[string][]figure.Run{
		`$\bar{V}_{tone}^2$ x_1`: {{Text: "V", Bar: true}, {Text: "tone", Level: -1}, {Text: "2", Level: 1}, {Text: " x_1"}},
		`$\alpha - \nosuch$`:     {{Text: `α − \nosuch`}},
		`$5 or $10`:              {{Text: "$5 or $10"}},
		`$x_{$ y`:                {{Text: "x y"}},
	} {
		if got := figure.Runs(label); !reflect.DeepEqual(got, want) {
			t.Errorf("Runs(%q) = %v, want %v", label, got, want)
		}
	}
}

func TestLiteralTextStaysText(t *testing.T) {
	Property(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[$\\_^{}a ]{0,12}`).Draw(t, "text")
		figure.Runs(text) // must end, whatever it is given
		if got := figure.Plain(figure.Literal(text)); got != text {
			t.Fatalf("%q became %q", text, got)
		}
	})
}

func TestEditsLeaveTheOriginalAlone(t *testing.T) {
	original := figure.Plot("x", "y", figure.Line{Label: "A"})
	edited := original.Rename("A", "B").XLabel("t").With(figure.Line{Label: "C"})
	if original.String() != "y against x, for A." || edited.String() != "y against t, for B, C." {
		t.Errorf("original %q, edited %q", original, edited)
	}
}

func TestErrorsSurviveComposition(t *testing.T) {
	good := figure.Plot("x", "y")
	Refused(t, figure.Overlay(figure.Beside(good, good.Rename("Z", "B"))).Titled("t").Err, `no label "Z"`)
	Refused(t, figure.Stack(good, figure.Beside(good, good)).Err, "same number of panels")
	Refused(t, good.YRange(1, 1).Err, "from 1 to 1")
}

func ExampleOverlay() {
	curve := figure.Plot("Trial", `$\bar{V}$`, figure.Line{Label: "A", X: []float64{1, 2}, Y: []float64{0, 1}})
	fmt.Println(figure.Overlay(curve.Titled("Fast"), curve.Titled("Slow")).Titled("Two rates"))
	// Output: Two rates. V̄ against Trial, for Fast, Slow.
}

func TestSweeps(t *testing.T) {
	frames := figure.Sweep2(figure.Vary("a", 1, 2), figure.Vary("b", 0.1, 0.2, 0.3), func(a, b float64) figure.Figure {
		return figure.Plot("x", "y", figure.Line{X: []float64{a}, Y: []float64{b}})
	})
	if l := frames.Overlay().Panels[0].Lines[4]; l.Label != "a = 2, b = 0.2" || l.X[0] != 2 || l.Y[0] != 0.2 {
		t.Errorf("the fifth line is %v", l)
	}
	Refused(t, figure.Sweep(figure.Vary("a", make([]float64, 401)...), nil).Err(), "401 frames")
	Refused(t, figure.Sweep(figure.Vary("a", 7), func(float64) figure.Figure { return figure.Stack().YRange(1, 0) }).Overlay().Err, "at a = 7")
}
