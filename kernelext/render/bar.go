package render

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/go-pavlov/pavlov/kernelext/figure"
)

func (p *panel) addBars(bars []figure.Bar, key *legend) {
	if len(bars) == 0 {
		return
	}
	p.x.Categories = slices.Clone(p.x.Categories)
	count, most := map[string]int{}, 0
	for _, b := range bars {
		if !slices.Contains(p.x.Categories, b.Category) {
			p.x.Categories = append(p.x.Categories, b.Category)
		}
		count[b.Category]++
		most = max(most, count[b.Category])
	}
	p.x.include(-0.5, float64(len(p.x.Categories))-0.5)
	p.y.include(0)
	width, placed := min(0.8/float64(most), 0.4), map[string]int{}
	for _, b := range bars {
		colour := key.fill(b.Label)
		x := float64(slices.Index(p.x.Categories, b.Category)) + width*(float64(placed[b.Category])-float64(count[b.Category]-1)/2)
		placed[b.Category]++
		if !p.y.accepts(b.Value) {
			p.addLine(figure.Line{Colour: b.Label, X: []float64{x}, Y: []float64{math.NaN()}}, key)
			continue
		}
		p.y.include(b.Value)
		whisker := b.Low < b.High && finite(b.Low) && finite(b.High)
		if whisker {
			p.y.include(b.Low, b.High)
		}
		p.add(func(c draw.Canvas, at projection) {
			base, top := at(x-0.46*width, 0), at(x+0.46*width, b.Value)
			if math.Abs(float64(top.Y-base.Y)) < 1 { // a response of zero still shows
				base.Y, top.Y = base.Y-0.5, base.Y+0.5
			}
			c.FillPolygon(colour, c.ClipPolygonXY([]vg.Point{base, {X: top.X, Y: base.Y}, top, {X: base.X, Y: top.Y}}))
			if whisker {
				low, high, serif := at(x, b.Low), at(x, b.High), vg.Point{X: 3}
				c.StrokeLines(draw.LineStyle{Color: ink, Width: 0.9}, c.ClipLinesXY(
					[]vg.Point{low, high}, []vg.Point{low.Sub(serif), low.Add(serif)}, []vg.Point{high.Sub(serif), high.Add(serif)})...)
			}
		})
	}
}
