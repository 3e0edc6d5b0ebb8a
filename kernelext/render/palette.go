package render

import (
	"cmp"
	"image"
	"image/color"
	"slices"
)

// paletted reduces an opaque image to its 256 commonest colours. Figures have
// few, and notebooks come out less than half the size.
func paletted(from *image.RGBA) *image.Paletted {
	type bucket struct{ n, r, g, b, key int }
	keyOf := func(p []uint8) int { return int(p[0]>>3)<<10 | int(p[1]>>3)<<5 | int(p[2]>>3) }
	buckets := make([]bucket, 1<<15)
	for p := range slices.Chunk(from.Pix, 4) {
		key := keyOf(p)
		b := &buckets[key]
		b.n, b.r, b.g, b.b, b.key = b.n+1, b.r+int(p[0]), b.g+int(p[1]), b.b+int(p[2]), key
	}
	buckets = slices.DeleteFunc(buckets, func(b bucket) bool { return b.n == 0 })
	slices.SortStableFunc(buckets, func(a, b bucket) int { return cmp.Compare(b.n, a.n) })

	to := image.NewPaletted(from.Rect, nil)
	var index [1 << 15]uint8
	for i, b := range buckets {
		mean := func(sum int) uint8 { return uint8((sum + b.n/2) / b.n) }
		c := color.RGBA{mean(b.r), mean(b.g), mean(b.b), 0xff}
		if b.key == len(index)-1 {
			c = color.RGBA{0xff, 0xff, 0xff, 0xff} // the background stays white
		}
		if i < 256 {
			to.Palette, index[b.key] = append(to.Palette, c), uint8(i)
		} else {
			index[b.key] = uint8(to.Palette.Index(c))
		}
	}
	for i := range to.Pix {
		to.Pix[i] = index[keyOf(from.Pix[4*i:])]
	}
	return to
}
