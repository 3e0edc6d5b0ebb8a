package chart

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-pavlov/pavlov/conditioning/gradient"
	"github.com/go-pavlov/pavlov/kernelext/figure"
)

// Gradient draws a gradient check: the rule's trace as a line and the central
// differences as rings, for each cue of the first subject.
func Gradient(report gradient.Report) figure.Figure {
	var f figure.Figure
	var starts []gradient.Row // the first row of each panel
	for _, row := range report.Rows {
		if row.Subject > 1 {
			f.Note = "The first subject is shown."
			continue
		}
		if n := len(starts) - 1; n < 0 || starts[n].Group != row.Group || starts[n].Outcome != row.Outcome {
			starts = append(starts, row)
			f.Panels = append(f.Panels, figure.Panel{X: figure.Axis{Label: "After trial", Whole: true}, Y: figure.Axis{Label: "∂V/∂α"}})
		}
		p, cue := &f.Panels[len(f.Panels)-1], figure.Literal(row.Cue)
		i := slices.IndexFunc(p.Lines, func(l figure.Line) bool { return l.Colour == cue })
		if i < 0 {
			i = len(p.Lines)
			p.Lines = append(p.Lines,
				figure.Line{Label: cue + ": trace", Colour: cue},
				figure.Line{Label: cue + ": central difference", Colour: cue, Style: figure.Rings})
		}
		for j, y := range []float64{row.Trace, row.Difference} {
			p.Lines[i+j].Add(float64(row.Trial), y)
		}
	}
	if len(starts) == 0 {
		return figure.Figure{Err: errors.New("the gradient report is empty")}
	}
	for i, row := range starts {
		switch {
		case row.Outcome != starts[0].Outcome || len(starts) > 1 && starts[1].Outcome != starts[0].Outcome:
			f.Panels[i].Title = figure.Literal(fmt.Sprintf("%s: %s", row.Group, row.Outcome))
		case len(starts) > 1:
			f.Panels[i].Title = figure.Literal(row.Group)
		}
	}
	return f
}
