package kernelext

import (
	"bytes"
	"compress/gzip"
	_ "embed" // for slider.js
	"encoding/base64"
	"fmt"
	"html"
	"strings"

	"github.com/go-pavlov/pavlov/kernelext/figure"
	"github.com/go-pavlov/pavlov/kernelext/internal/picture"
	"github.com/go-pavlov/pavlov/kernelext/internal/pipe"
)

// sliderScript goes in an attribute, not a script element, because that is what
// works in a notebook and in every export of one.
//
//go:embed slider.js
var sliderScript string

// The script removes this notice, so it stays wherever scripts may not run.
const sliderNotice = "The sliders are off, because scripts may not run here. In Jupyter, run this cell or trust the notebook."

// showFrames shows a still frame, and sliders that swap it.
func showFrames(f figure.Frames) {
	pictures := draw(f.Figures...)
	sliders, first := "", 0
	for _, p := range f.Parameters {
		start := len(p.Values) / 2
		first = first*len(p.Values) + start
		sliders += slider(p, start)
	}
	box := fmt.Sprintf(`<div data-frames="%s" style="width:fit-content;max-width:100%%;margin:auto;text-align:center">`+
		`<div><img src="data:image/svg+xml;base64,%s" alt="%s" style="max-width:100%%" onload="%s"></div>%s<small style="display:block">%s</small></div>`,
		pack(pictures), base64.StdEncoding.EncodeToString([]byte(pictures[first].SVG)), html.EscapeString(f.String()),
		html.EscapeString(sliderScript+"startSliders(this)"), sliders, sliderNotice)
	display(pipe.Display{
		Data:     map[string]any{"text/plain": f.String(), "text/html": box},
		Metadata: map[string]any{pipe.TitleKey: pictures[first].Title},
	})
}

// pack returns the frames as one gzipped list, which is small because they are much alike.
func pack(frames []picture.Picture) string {
	var svgs []string
	for _, p := range frames {
		svgs = append(svgs, p.SVG)
	}
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	Must(zipper.Write([]byte(strings.Join(svgs, "\x00"))))
	MustDo(zipper.Close())
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// slider returns a parameter's name, control and value, as one piece that no
// line break divides. The control counts positions, so it tells assistive
// technology the value separately.
func slider(p figure.Parameter, start int) string {
	var values []string
	for _, v := range p.Values {
		values = append(values, fmt.Sprintf("%.6g", v))
	}
	name := figure.Plain(p.Label)
	return fmt.Sprintf(`<label style="display:inline-flex;align-items:center;gap:0.5em;margin:0.3em 0.5em"><span>%s</span> `+
		`<input type="range" disabled autocomplete="off" min="0" max="%d" value="%d" data-values="%s" `+
		`aria-label="%s" aria-valuetext="%s"> <span style="min-width:4em;text-align:left">%[6]s</span></label>`,
		escape(name), len(values)-1, start, strings.Join(values, " "), html.EscapeString(name), values[start])
}
