package render

import (
	"image"
	"image/color"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// pdfCanvas repairs gonum's PDF canvas, whose text is limited to Windows-1252
// and so has no Greek, by drawing the letters' outlines.
type pdfCanvas struct{ vg.Canvas }

func (c pdfCanvas) FillString(f font.Face, at vg.Point, s string) {
	var buffer sfnt.Buffer
	var path vg.Path
	em := fixed.I(int(f.Face.UnitsPerEm()))
	for i, r := range s {
		glyph, _ := f.Face.GlyphIndex(&buffer, r) // on error it is 0, the glyph for a missing character
		segments, _ := f.Face.LoadGlyph(&buffer, glyph, em, nil)
		end := i + len(string(r))
		origin := at.Add(vg.Point{X: f.Width(s[:end]) - f.Width(string(r))})
		var pen vg.Point
		for _, segment := range segments {
			var p [3]vg.Point
			for j, arg := range segment.Args {
				p[j] = origin.Add(vg.Point{X: vg.Length(arg.X), Y: -vg.Length(arg.Y)}.Scale(f.Font.Size / vg.Length(em)))
			}
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(p[0])
			case sfnt.SegmentOpLineTo:
				path.Line(p[0])
			case sfnt.SegmentOpQuadTo: // PDF has only cubic curves
				path.CubeTo(pen.Add(p[0].Scale(2)).Scale(1.0/3), p[1].Add(p[0].Scale(2)).Scale(1.0/3), p[1])
			case sfnt.SegmentOpCubeTo:
				path.CubeTo(p[0], p[1], p[2])
			}
			pen = path[len(path)-1].Pos
		}
	}
	if len(path) > 0 {
		c.Fill(path)
	}
}

// DrawImage also turns images the right way up, which that canvas does not.
func (c pdfCanvas) DrawImage(r vg.Rectangle, img image.Image) {
	c.Push()
	defer c.Pop()
	c.Translate(vg.Point{Y: r.Min.Y + r.Max.Y})
	c.Scale(1, -1)
	c.Canvas.DrawImage(r, img)
}

// SetColor undoes the multiplying by opacity that would turn bands grey: that
// canvas applies the opacity itself.
func (c pdfCanvas) SetColor(colour color.Color) {
	if translucent, ok := colour.(color.NRGBA); ok {
		colour = color.RGBA(translucent)
	}
	c.Canvas.SetColor(colour)
}
