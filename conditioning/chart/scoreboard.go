package chart

import (
	"fmt"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/phenomena"
	"github.com/go-pavlov/pavlov/kernelext/figure"
)

// Scoreboard scores the models on every phenomenon and draws the grid.
func Scoreboard(models conditioning.Models) figure.Figure {
	board, err := phenomena.Score(models)
	if err != nil {
		return figure.Figure{Err: err}
	}
	return Board(board)
}

// Board draws a scoreboard that has already been worked out.
func Board(b phenomena.Board) figure.Figure {
	p := figure.Panel{X: figure.Axis{Label: "Model", Upright: len(b.Models) > 3}, Y: figure.Axis{Label: "Phenomenon"}, Heat: &figure.Heat{}}
	for i, name := range b.Models {
		p.X.Categories = append(p.X.Categories, figure.Literal(fmt.Sprintf("%s (%d)", name, b.Totals[i])))
	}
	for i, effect := range b.Phenomena {
		if effect.Note != "" {
			effect.Name += " *"
		}
		p.Y.Categories = append(p.Y.Categories, figure.Literal(effect.Name))
		p.Heat.Z, p.Heat.Text = append(p.Heat.Z, nil), append(p.Heat.Text, nil)
		for _, s := range b.Squares[i] {
			p.Heat.Z[i] = append(p.Heat.Z[i], [...]float64{0, -1, 0.5, 0.2}[s.Verdict])
			p.Heat.Text[i] = append(p.Heat.Text[i], [...]string{"", "+", "−", "!"}[s.Verdict])
		}
	}
	return figure.Figure{
		Panels: []figure.Panel{p}, Width: min(max(8, 3+0.27*float64(len(b.Models))), 50), Height: 8.5,
		Alt: fmt.Sprintf("A grid of %d phenomena by models, which predict these numbers of them: %v.", len(b.Phenomena), p.X.Categories),
		Note: "+ predicted; − the opposite; blank, no effect; ! diverged. Totals are in brackets.\n" +
			"* The effect or its explanation is disputed, or depends on the preparation. Sensory preconditioning and backward " +
			"conditioned inhibition have the same training and opposite results.",
	}
}

// Phenomenon draws what is behind one square of the scoreboard: the weights in
// both arms, with the model's verdict as the title.
func Phenomenon(name string, m conditioning.Model) figure.Figure {
	p, err := phenomena.Named(name)
	if err != nil {
		return figure.Figure{Err: err}
	}
	square, err := p.Score(m)
	if err != nil {
		return figure.Figure{Err: err}
	}
	result, err := p.Simulate(m, conditioning.Record("weight"), conditioning.CountDiverged())
	if err != nil {
		return figure.Figure{Err: err}
	}
	measure := "Test"
	if p.ByRate {
		measure = "Rate"
	}
	f := Weights(result).Titled(p.Name + ": " + square.Verdict.String())
	f.Note = fmt.Sprintf("%s: %s is %.3f against %s at %.3f in the control; it should be %s. %s\n%s", measure,
		p.Experimental.Test, square.Experimental, p.Control.Test, square.Control, [...]string{"lower", "the same", "higher"}[p.Observed+1], p.Note, f.Note)
	return f
}
