package render

import (
	"math"

	"gonum.org/v1/plot/vg/draw"

	"github.com/go-pavlov/pavlov/kernelext/figure"
)

// contour maps the unit circle through the Cholesky factor of the covariance.
func contour(e figure.Ellipse) (xs, ys []float64) {
	a, b := math.Sqrt(e.VarX), 0.0
	if a > 0 {
		b = e.Cov / a
	}
	c := math.Sqrt(max(0, e.VarY-b*b))
	const sides = 96
	for i := range sides + 1 {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / sides)
		xs, ys = append(xs, e.X+a*cos), append(ys, e.Y+b*cos+c*sin)
	}
	return xs, ys
}

func (p *panel) addEllipse(e figure.Ellipse, key *legend) {
	pen := key.linePen(figure.Line{Label: e.Label, Style: figure.Marked})
	xs, ys := contour(e)
	p.x.include(xs...)
	p.y.include(ys...)
	p.x.below, p.x.above = 0.05, 0.05
	p.add(func(c draw.Canvas, at projection) {
		outline := project(at, xs, ys)
		c.FillPolygon(translucent(pen.colour, 0x16), c.ClipPolygonXY(outline))
		c.StrokeLines(pen.line(), c.ClipLinesXY(outline)...)
		if centre := at(e.X, e.Y); c.Contains(centre) {
			pen.mark(c, centre)
		}
	})
}
