package render

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/go-pavlov/pavlov/kernelext/figure"
)

// pixel is the width within which points cannot be told apart.
const pixel = vg.Inch / pngDPI

func (p *panel) addLine(l figure.Line, key *legend) {
	pen := key.linePen(l)
	var leftOut []float64
	for i, x := range l.X {
		if p.x.include(x); p.x.accepts(x) && p.y.accepts(l.Y[i]) {
			p.y.include(l.Y[i])
			continue
		}
		if p.omitted++; p.x.accepts(x) {
			leftOut = append(leftOut, x)
		}
	}
	covers := p.covers(l, pen)
	p.add(func(c draw.Canvas, at projection) {
		marked := grid{}
		for _, part := range p.stretches(l.X, l.Y) {
			points := project(at, l.X[part.from:part.to], l.Y[part.from:part.to])
			dot := pen
			if pen.joins() && len(points) == 1 {
				dot.style = figure.Dots // a lone point would vanish
			} else if pen.joins() {
				stroke(c, pen, points, covers[part.from:part.to])
			}
			for i := 0; i < len(points) && dot.style != figure.Solid && dot.style != figure.Dashed; i++ {
				if c.Contains(points[i]) && marked.claim(points[i]) {
					dot.mark(c, points[i])
				}
			}
		}
		for _, x := range leftOut {
			if point := (vg.Point{X: at(x, 1).X, Y: c.Min.Y + 4}); marked.claim(point) {
				c.DrawGlyph(draw.GlyphStyle{Color: pen.colour, Radius: 3, Shape: draw.CrossGlyph{}}, point)
			}
		}
	})
}

// covers reports which of a line's points lie exactly on an earlier solid
// line, as the weights of cues in one compound do.
func (p *panel) covers(l figure.Line, pen pen) []bool {
	const most = 50_000 // points remembered in a panel
	covers := make([]bool, len(l.X))
	if !pen.joins() || l.Style == figure.Dashed || len(p.drawn)+len(l.X) > most {
		return covers
	}
	for i, x := range l.X {
		under, taken := p.drawn[[2]float64{x, l.Y[i]}]
		if covers[i] = taken && under != pen.colour; !taken {
			p.drawn[[2]float64{x, l.Y[i]}] = pen.colour
		}
	}
	return covers
}

// stroke joins the points, in dashes where a solid line would hide another.
func stroke(c draw.Canvas, pen pen, points []vg.Point, covers []bool) {
	hides := func(segment int) bool { return covers[segment] && covers[segment+1] }
	for from, to := 0, 1; to < len(points); to++ {
		if to < len(points)-1 && hides(to) == hides(from) {
			continue
		}
		style := pen.line()
		if hides(from) {
			style.Dashes = []vg.Length{4, 4}
		}
		c.StrokeLines(style, c.ClipLinesXY(pieces(thin(points[from:to+1]))...)...)
		from = to
	}
}

// pieces cuts up a very jagged line, since the rasteriser's time is quadratic in
// how often one path crosses a row. Pieces share a segment, which keeps the joins.
func pieces(points []vg.Point) (all [][]vg.Point) {
	const longest = 100 * vg.Inch // up and down
	from, travel := 0, 0.0
	for i := 1; i < len(points); i++ {
		if travel += math.Abs(float64(points[i].Y - points[i-1].Y)); travel > float64(longest) {
			all, from, travel = append(all, points[from:i+1]), i-1, 0
		}
	}
	return append(all, points[from:])
}

func (p *panel) addBand(l figure.Line, key *legend) {
	colour := translucent(key.linePen(l).colour, 0x38)
	if len(l.Low) == 0 {
		return
	}
	p.y.include(l.Low...)
	p.y.include(l.High...)
	low := slices.Clone(l.Low)
	for i := range low {
		if !p.y.accepts(l.High[i]) {
			low[i] = math.NaN()
		} else if p.y.Log {
			low[i] = max(low[i], math.SmallestNonzeroFloat64) // runs off the bottom
		}
	}
	p.add(func(c draw.Canvas, at projection) {
		for _, part := range p.stretches(l.X, low) {
			x := l.X[part.from:part.to]
			under := thin(project(at, x, low[part.from:part.to]))
			slices.Reverse(under)
			outline := append(thin(project(at, x, l.High[part.from:part.to])), under...)
			c.FillPolygon(colour, c.ClipPolygonXY(outline))
		}
	})
}

type stretch struct{ from, to int }

// stretches returns the unbroken runs of points that the axes can show.
func (p *panel) stretches(x, y []float64) []stretch {
	var all []stretch
	for i := range x {
		if !p.x.accepts(x[i]) || !p.y.accepts(y[i]) {
			continue
		}
		if n := len(all) - 1; n >= 0 && all[n].to == i {
			all[n].to++
		} else {
			all = append(all, stretch{i, i + 1})
		}
	}
	return all
}

func project(at projection, x, y []float64) []vg.Point {
	points := make([]vg.Point, len(x))
	for i := range points {
		points[i] = at(x[i], y[i])
	}
	return points
}

// thin keeps the ends of a line and, of the successive points in each pixel
// column, the lowest and the highest.
func thin(points []vg.Point) []vg.Point {
	kept := []vg.Point{points[0]}
	column := func(i int) float64 { return math.Floor(float64(points[i].X / pixel)) }
	for from, last := 1, len(points)-1; from < last; {
		low, high, to := from, from, from+1
		for ; to < last && column(to) == column(from); to++ {
			if points[to].Y < points[low].Y {
				low = to
			} else if points[to].Y > points[high].Y {
				high = to
			}
		}
		if kept = append(kept, points[min(low, high)]); low != high {
			kept = append(kept, points[max(low, high)])
		}
		from = to
	}
	return append(kept, points[len(points)-1])
}

// A grid remembers where markers stand, so that thousands are not drawn on one spot.
type grid map[[2]int]bool

func (g grid) claim(p vg.Point) bool {
	const spacing = 1.5
	cell := [2]int{int(p.X / spacing), int(p.Y / spacing)}
	free := !g[cell]
	g[cell] = true
	return free
}
