package dataset

import (
	"math"
	"slices"
)

// levels notes enough about some cues' intensities to doubt that they are intensities at all.
type levels struct {
	distinct  []float64 // the first three, which tell two from more
	fractions bool
	unusual   *cell // the first outside 0 to 1
}

func (l *levels) add(x float64, from cell) {
	if len(l.distinct) < 3 && !slices.Contains(l.distinct, x) {
		l.distinct = append(l.distinct, x)
	}
	l.fractions = l.fractions || x != math.Trunc(x)
	if l.unusual == nil && (x < 0 || x > 1) {
		l.unusual = from.keep()
	}
}

// checkNotCodes refuses the likes of 1, 2, 3 or ±0.5, by which people number their stimuli.
func (l *levels) checkNotCodes() error {
	if l.unusual == nil || l.fractions && len(l.distinct) != 2 {
		return nil
	}
	return l.unusual.errorf("%q could be an intensity or the number of a stimulus: give --cue-names numbers if a column is the intensity "+
		"of one cue, and --cue-names whole if each value, 0 too, is a stimulus", l.unusual.text)
}
