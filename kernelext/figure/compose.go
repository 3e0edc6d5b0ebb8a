package figure

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// Beside puts the figures' panels in one row. A figure's title joins its panels' titles.
func Beside(figures ...Figure) Figure {
	f := merge(figures)
	f.Columns = len(f.Panels)
	return f
}

// Stack gives each figure a row of its own. A figure's title joins its panels' titles.
func Stack(figures ...Figure) Figure {
	f := merge(figures)
	for _, row := range figures {
		if f.Columns != 0 && len(row.Panels) != f.Columns {
			f.Err = cmp.Or(f.Err, errors.New("figures can be stacked only if they have the same number of panels"))
		}
		f.Columns = len(row.Panels)
	}
	return f
}

// Overlay draws all the figures' panels on the axes of the first. The titles
// of the figures and panels go to the legend.
func Overlay(figures ...Figure) Figure {
	f := merge(figures)
	if len(f.Panels) == 0 {
		return f
	}
	var labels []string
	for _, p := range f.Panels {
		labels = appendNew(labels, p.labels()...)
	}
	first := f.Panels[0]
	all := Panel{X: first.X, Y: first.Y, Square: first.Square, Phases: first.Phases}
	for _, p := range f.Panels {
		if p.Heat != nil {
			f.Err = cmp.Or(f.Err, errors.New("a heat map cannot be overlaid"))
		}
		retitle := func(label *string) {
			if len(labels) == 1 && p.Title != "" {
				*label = "" // the title alone tells the marks apart
			}
			*label = join(": ", p.Title, *label)
		}
		p.eachLabel(retitle)
		for i := range p.Lines {
			if p.Lines[i].Colour != "" {
				retitle(&p.Lines[i].Colour)
			}
		}
		all.Bars = append(all.Bars, p.Bars...)
		all.Ellipses = append(all.Ellipses, p.Ellipses...)
		all.Lines = append(all.Lines, p.Lines...)
		all.Phases = commonPhases(all.Phases, p.Phases)
	}
	f.Panels = []Panel{all}
	return f
}

// commonPhases keeps the boundaries if a and b agree on them, and the labels they share.
func commonPhases(a, b []Phase) []Phase {
	if !slices.EqualFunc(a, b, func(p, q Phase) bool { return p.From == q.From && p.To == q.To }) {
		return nil
	}
	for i := range a {
		if a[i].Label != b[i].Label {
			a[i].Label = ""
		}
	}
	return a
}

func merge(figures []Figure) Figure {
	var all Figure
	var notes []string
	for _, f := range figures {
		all.Panels = append(all.Panels, f.edit(func(p *Panel) { p.Title = join(", ", f.Title, p.Title) }).Panels...)
		all.Err = cmp.Or(all.Err, f.Err)
		notes = appendNew(notes, strings.Split(f.Note, "\n")...)
	}
	all.Note = strings.Join(notes, "\n")
	return all
}
