package render

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/go-pavlov/pavlov/kernelext/figure"
)

// A ticker puts ticks at multiples of 1, 2 or 5 times a power of ten, as
// closely as their labels allow.
type ticker struct {
	figure.Axis
	style      text.Style
	length     vg.Length // of the axis; 0 if not known
	horizontal bool
}

func (t ticker) Ticks(low, high float64) []plot.Tick {
	v := interval{low, high}
	switch {
	case !finite(low) || !finite(high) || v.usable() != v && !t.Log:
		return nil
	case len(t.Categories) > 0:
		return t.categories()
	}
	for most := 8; ; most-- {
		var ticks []plot.Tick
		if t.Log {
			ticks = logTicks(v, most)
		}
		if len(ticks) < 2 && v.usable() == v {
			ticks = linearTicks(v, most, t.Whole)
		}
		if most == 2 || t.fit(ticks) {
			return ticks
		}
	}
}

func (t ticker) fit(ticks []plot.Tick) bool {
	if t.length == 0 {
		return true
	}
	each := 2 * t.style.Font.Size
	for _, tick := range ticks {
		if t.horizontal {
			each = max(each, t.style.Width(tick.Label)+12)
		}
	}
	return each*vg.Length(len(ticks)) <= t.length
}

// categories labels every category, or every few if they would collide.
func (t ticker) categories() []plot.Tick {
	every, room := 1, vg.Length(190)
	if t.length > 0 {
		least := t.style.Font.Size * 1.1
		across := t.horizontal && !t.Upright
		if across {
			least *= 2.5
		}
		each := t.length / vg.Length(len(t.Categories))
		if every = int(math.Ceil(float64(least / each))); across {
			room = each*vg.Length(every) - 2
		}
	}
	var ticks []plot.Tick
	for i := 0; i < len(t.Categories); i += every {
		label := t.Categories[i]
		if t.length > 0 {
			label = shorten(t.style, label, room)
		}
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: label})
	}
	return ticks
}

// roundStep returns the least of 1, 2, 5, 10, 20… (or their tenths) that is at
// least rough, and its power of ten.
func roundStep(rough float64) (step float64, power int) {
	power = int(math.Floor(math.Log10(rough)))
	for _, m := range []float64{1, 2, 5} {
		if step = m * math.Pow10(power); step >= rough {
			return step, power
		}
	}
	return math.Pow10(power + 1), power + 1
}

func linearTicks(v interval, most int, whole bool) []plot.Tick {
	rough := min(v.halfWidth()/float64(most)*2, 1e308)
	if whole {
		rough = max(rough, 1)
	}
	step, power := roundStep(rough)
	size := int(math.Floor(math.Log10(max(math.Abs(v.low), math.Abs(v.high)))))
	var ticks []plot.Tick
	for k := math.Ceil(v.low / step); k*step <= v.high+step*1e-9 && finite(k*step); k++ {
		x := k*step + 0 // adding 0 turns −0 into 0
		label := strconv.FormatFloat(x, 'f', max(0, -power), 64)
		if size >= 7 || size < -4 {
			label = scientific(x, max(0, size-power))
		}
		ticks = append(ticks, plot.Tick{Value: min(x, v.high), Label: strings.Replace(label, "-", "−", 1)})
	}
	return ticks
}

func scientific(x float64, decimals int) string {
	if x == 0 {
		return "0"
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', decimals, 64), "e")
	power, _ := strconv.Atoi(exponent) // FormatFloat wrote it
	return fmt.Sprintf("$%s×10^{%d}$", mantissa, power)
}

func logTicks(v interval, most int) []plot.Tick {
	if v.low <= 0 {
		return nil
	}
	first, last := math.Log10(v.low), math.Log10(v.high)
	step, _ := roundStep(max(1, (last-first)/float64(most)))
	multiples := []float64{1}
	if 3*(last-first) < float64(most) {
		multiples = []float64{1, 2, 5}
	}
	var ticks []plot.Tick
	for power := math.Floor(first/step) * step; power <= last+1e-9; power += step {
		for _, m := range multiples {
			x := m * math.Pow10(int(power))
			label := fmt.Sprintf("$10^{%d}$", int(power))
			if first >= -4 && last <= 5 {
				label = strconv.FormatFloat(x, 'f', max(0, -int(power)), 64)
			} else if m != 1 {
				label = scientific(x, 0)
			}
			if x >= v.low*(1-1e-9) && x <= v.high*(1+1e-9) {
				ticks = append(ticks, plot.Tick{Value: x, Label: label})
			}
		}
	}
	return ticks
}
