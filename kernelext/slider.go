package kernelext

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"html"
	"strings"

	"github.com/go-pavlov/pavlov/kernelext/figure"
	"github.com/go-pavlov/pavlov/kernelext/internal/pipe"
)

// slide runs when a slider moves. It is an attribute, not a script element,
// because that is what works in a notebook and in every export of one. Frames
// are much alike, so they travel as one gzipped list.
const slide = `const box = this.closest('[data-frames]');
this.nextElementSibling.textContent = this.dataset.values.split(' ')[this.value];
box.frames ??= new Response(new Blob([Uint8Array.from(atob(box.dataset.frames), c => c.charCodeAt(0))])
  .stream().pipeThrough(new DecompressionStream('gzip'))).text().then(all => all.split('\0'));
box.frames.then(frames => {
  let i = 0;
  for (const s of box.querySelectorAll('input')) i = i * (+s.max + 1) + +s.value;
  box.querySelector('img').src = 'data:image/svg+xml,' + encodeURIComponent(frames[i]);
})`

// showFrames shows a still frame, and sliders that swap it where scripts may run.
func showFrames(f figure.Frames) {
	var svgs []string
	for _, p := range draw(f.Figures...) {
		svgs = append(svgs, p.SVG)
	}
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	Must(zipper.Write([]byte(strings.Join(svgs, "\x00"))))
	MustDo(zipper.Close())

	sliders, first := "", 0
	for _, p := range f.Parameters {
		var values []string
		for _, v := range p.Values {
			values = append(values, fmt.Sprintf("%.6g", v))
		}
		start := len(values) / 2
		first = first*len(values) + start
		sliders += fmt.Sprintf(`<label style="margin:0 1em">%s <input type="range" autocomplete="off" min="0" max="%d" value="%d" data-values="%s" `+
			`style="vertical-align:middle" oninput="%s"> <span style="display:inline-block;min-width:4em;text-align:left">%s</span></label>`,
			escape(figure.Plain(p.Label)), len(values)-1, start, strings.Join(values, " "), html.EscapeString(slide), values[start])
	}
	display(pipe.Display{Data: map[string]any{
		"text/plain": f.String(),
		"text/html": fmt.Sprintf(`<div data-frames="%s" style="width:fit-content;max-width:100%%;text-align:center">`+
			`<img src="data:image/svg+xml;base64,%s" alt="%s" style="max-width:100%%"><br>%s</div>`,
			base64.StdEncoding.EncodeToString(packed.Bytes()), base64.StdEncoding.EncodeToString([]byte(svgs[first])),
			html.EscapeString(f.String()), sliders),
	}})
}
