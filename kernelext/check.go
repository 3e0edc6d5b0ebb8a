package kernelext

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-pavlov/pavlov/kernelext/internal/pipe"
)

// Evidence is a measurement together with what was expected of it. A value
// that is NaN meets no expectation.
type Evidence struct {
	text    string
	met     bool
	against bool
}

// Near expects a measured value to be within tolerance of want.
func Near(what string, measured, want, tolerance float64) Evidence {
	expected := number(want, want, tolerance)
	if tolerance != 0 {
		expected += " ± " + number(tolerance, 0, 0)
	}
	return Evidence{
		text: fmt.Sprintf("%s: %s (expected %s)", what, number(measured, want, tolerance), expected),
		met:  math.Abs(measured-want) <= tolerance,
	}
}

// Above expects a measured value to be greater than bound.
func Above(what string, measured, bound float64) Evidence {
	return compared(what, measured, "above", bound, measured > bound)
}

// Below expects a measured value to be less than bound.
func Below(what string, measured, bound float64) Evidence {
	return compared(what, measured, "below", bound, measured < bound)
}

func compared(what string, measured float64, side string, bound float64, met bool) Evidence {
	return Evidence{text: fmt.Sprintf("%s: %s (expected %s %s)", what, number(measured, bound, 0), side, number(bound, measured, 0)), met: met}
}

// Equal expects two values to be the same.
func Equal[T comparable](what string, measured, want T) Evidence {
	return Evidence{text: fmt.Sprintf("%s: %v (expected %v)", what, measured, want), met: measured == want}
}

// Against marks evidence that contradicts the claim if it comes out as expected.
func Against(e Evidence) Evidence {
	e.against = true
	return e
}

// number writes x with the digits needed to tell it from other, or to judge it
// against a tolerance if there is one.
func number(x, other, tolerance float64) string {
	digits, resolution := 4, tolerance
	if tolerance == 0 {
		resolution = math.Abs(x - other)
	}
	if ratio := math.Abs(x) / resolution; ratio > 100 && resolution > 0 {
		digits = int(min(math.Log10(ratio)+2, 17))
	}
	return strconv.FormatFloat(x, 'g', digits, 64)
}

// Check shows a claim with its evidence and its verdict, which follows from
// the evidence: the claim "holds" if all of it is in favour, "fails as stated"
// if all is [Against] it, and "holds under a condition" if there is some of
// each. If any measurement is not as expected, the claim is "not confirmed"
// and the cell fails.
func Check(claim string, evidence Evidence, more ...Evidence) {
	all := append([]Evidence{evidence}, more...)
	var lines, unmet []string
	against := 0
	for _, e := range all {
		prefix := "For: "
		if e.against {
			prefix = "Against: "
			against++
		}
		if !e.met {
			prefix, unmet = "NOT MET: ", append(unmet, e.text)
		}
		lines = append(lines, prefix+e.text)
	}
	verdict, colour := "holds under a condition", "#e69f00"
	switch {
	case len(unmet) > 0:
		verdict, colour = "not confirmed", "#c00000"
	case against == 0:
		verdict, colour = "holds", "#009e73"
	case against == len(all):
		verdict, colour = "fails as stated", "#d55e00"
	}
	measured := strings.Join(lines, "\n")
	display(pipe.Display{
		Data: map[string]any{
			"text/plain": fmt.Sprintf("%s: %s\n%s", claim, verdict, measured),
			"text/html": fmt.Sprintf(`<div style="border-left:4px solid %s;padding:0.2em 0.8em;margin:0.4em 0">%s: <b>%s</b><br><small>%s</small></div>`,
				colour, escape(claim), verdict, strings.ReplaceAll(escape(measured), "\n", "<br>")),
		},
		Metadata: map[string]any{pipe.ClaimKey: map[string]any{pipe.TextKey: claim, pipe.VerdictKey: verdict, pipe.EvidenceKey: measured}},
	})
	if len(unmet) > 0 {
		MustDo(fmt.Errorf("the check of %q failed: %s", claim, strings.Join(unmet, "; ")))
	}
}
