package figure

import (
	"fmt"
	"slices"
)

const maxFrames = 400

// A Parameter is a slider: a label, and the values that it stops at.
type Parameter struct {
	Label  string
	Values []float64
}

// Vary returns a Parameter.
func Vary(label string, values ...float64) Parameter { return Parameter{label, values} }

// Frames is a figure drawn in advance for every setting of some parameters.
// Shown, it has a slider for each, which starts in the middle; its axes and
// colours hold still from frame to frame.
type Frames struct {
	Parameters []Parameter
	Figures    []Figure // the last parameter changes fastest
	err        error
}

// Sweep calls draw for each value of a parameter.
func Sweep(p Parameter, draw func(x float64) Figure) Frames {
	f := newFrames(p)
	for i := 0; i < len(p.Values) && f.err == nil; i++ {
		f.Figures = append(f.Figures, draw(p.Values[i]))
	}
	return f
}

// Sweep2 calls draw for each pair of values of two parameters.
func Sweep2(p, q Parameter, draw func(x, y float64) Figure) Frames {
	f := newFrames(p, q)
	for i := 0; i < len(p.Values)*len(q.Values) && f.err == nil; i++ {
		f.Figures = append(f.Figures, draw(p.Values[i/len(q.Values)], q.Values[i%len(q.Values)]))
	}
	return f
}

func newFrames(parameters ...Parameter) Frames {
	f := Frames{Parameters: parameters}
	if n := f.settings(); n == 0 || n > maxFrames {
		f.err = fmt.Errorf("the sweep has %d frames; the range is 1 to %d", n, maxFrames)
	}
	return f
}

func (f Frames) settings() int {
	n := 1
	for _, p := range f.Parameters {
		n *= len(p.Values)
	}
	return n
}

// setting names the parameters' values in frame i.
func (f Frames) setting(i int) string {
	text := ""
	for _, p := range slices.Backward(f.Parameters) {
		text = join(", ", fmt.Sprintf("%s = %.6g", p.Label, p.Values[i%len(p.Values)]), text)
		i /= len(p.Values)
	}
	return text
}

// Err reports why the frames, or one of them, could not be made.
func (f Frames) Err() error {
	if f.err == nil && len(f.Figures) != f.settings() {
		return fmt.Errorf("there are %d figures for %d settings", len(f.Figures), f.settings())
	}
	for i, fig := range f.Figures {
		if fig.Err != nil {
			return fmt.Errorf("at %s: %w", Plain(f.setting(i)), fig.Err)
		}
	}
	return f.err
}

// Overlay draws all the frames on one pair of axes, labelled by their settings.
func (f Frames) Overlay() Figure {
	if err := f.Err(); err != nil {
		return Figure{Err: err}
	}
	labelled := slices.Clone(f.Figures)
	for i := range labelled {
		labelled[i].Title = f.setting(i)
	}
	return Overlay(labelled...)
}

// String describes the first frame and names the sliders.
func (f Frames) String() string {
	if err := f.Err(); err != nil {
		return err.Error()
	}
	labels := ""
	for _, p := range f.Parameters {
		labels = join(" and ", labels, Plain(p.Label))
	}
	return f.Figures[0].String() + " With sliders for " + labels + "."
}
