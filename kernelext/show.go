package kernelext

import (
	"fmt"

	"github.com/go-pavlov/pavlov/kernelext/figure"
	"github.com/go-pavlov/pavlov/kernelext/internal/pipe"
	"github.com/go-pavlov/pavlov/kernelext/render"
)

// Show displays each item in the richest form it has: a [figure.Figure] or a
// [*render.Drawing] as an image, [Markdown] typeset, anything with a method
//
//	Table() [][]string
//
// as a table (under its Caption, if it has that method too), and the rest as
// text. An item that holds an error ends the cell, as [Must] does.
func Show(items ...fmt.Stringer) {
	for _, item := range items {
		if failed, ok := item.(interface{ Err() error }); ok {
			MustDo(failed.Err())
		}
		switch item := item.(type) {
		case figure.Figure:
			showDrawing(Must(render.Draw(item)))
		case *figure.Figure:
			Show(*item)
		case *render.Drawing:
			showDrawing(item)
		case Markdown:
			display(pipe.Display{Data: map[string]any{"text/markdown": string(item), "text/plain": string(item)}})
		case tabular:
			showTable(item)
		default:
			display(pipe.Display{Data: map[string]any{"text/plain": fmt.Sprint(item)}})
		}
	}
}

// Markdown is text to be typeset, with TeX between dollar signs.
type Markdown string

func (m Markdown) String() string { return string(m) }

// showDrawing sends PNG beside SVG because JupyterLab shows no SVG in a
// notebook that is not yet trusted, such as a fresh clone.
func showDrawing(d *render.Drawing) {
	const pixelsPerPoint = 96.0 / 72
	width, _ := d.Size()
	display(pipe.Display{
		Data: map[string]any{"image/svg+xml": string(Must(d.SVG())), "image/png": Must(d.PNG()), "text/plain": d.String()},
		Metadata: map[string]any{
			"alt":       d.String(),
			"image/png": map[string]any{"alt": d.String(), "width": int(width * pixelsPerPoint)},
		},
	})
}
