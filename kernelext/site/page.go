package site

import (
	"cmp"
	"encoding/base64"
	"html/template"
	"regexp"
	"strings"

	"github.com/go-pavlov/pavlov/kernelext/notebook"
)

type page struct {
	Title, URL, Source string
	Err                error
	Cells              []pageCell
	Claims             []claim
	Figures            []thumbnail
}

type pageCell struct {
	Number      int
	Prose, Code template.HTML
	Outputs     []output
}

// An output has one of Image, HTML and Text.
type output struct {
	Image template.URL
	Alt   string
	HTML  template.HTML
	Text  string
	Error bool
}

type claim struct {
	notebook.Claim
	Cell int
}

// Class returns the verdict as a CSS class.
func (c claim) Class() string { return strings.ReplaceAll(c.Verdict, " ", "-") }

type thumbnail struct {
	output
	Cell int
}

var heading = regexp.MustCompile(`(?m)^# +(.+)$`)

func newPage(e entry) (page, error) {
	p := page{URL: link(e.Name + ".html"), Source: link(e.Name + ".ipynb"), Err: e.Err}
	for i, c := range e.Notebook.Cells {
		pc := pageCell{Number: i + 1}
		var err error
		switch c.Type {
		case "markdown":
			if match := heading.FindStringSubmatch(c.Source); match != nil {
				p.Title = cmp.Or(p.Title, strings.TrimSpace(match[1]))
			}
			pc.Prose, err = markdown(c.Source, c.Attachment)
		case "code":
			pc.Code, err = highlight(c.Source)
		default:
			pc.Outputs = []output{{Text: c.Source}}
		}
		if err != nil {
			return p, err
		}
		for _, o := range c.Outputs {
			shown, err := newOutput(o)
			if err != nil {
				return p, err
			}
			if pc.Outputs = append(pc.Outputs, shown); shown.Image != "" {
				p.Figures = append(p.Figures, thumbnail{shown, pc.Number})
			}
			if found, ok := o.Claim(); ok {
				p.Claims = append(p.Claims, claim{found, pc.Number})
			}
		}
		p.Cells = append(p.Cells, pc)
	}
	p.Title = cmp.Or(p.Title, e.Name)
	return p, nil
}

// newOutput picks an output's richest form. HTML is trusted: it comes from code
// that the user has just run.
func newOutput(o notebook.Output) (output, error) {
	switch image := dataURL(o.Data); {
	case o.Type == "stream":
		return output{Text: string(o.Text), Error: o.Name == "stderr"}, nil
	case o.Type == "error":
		return output{Text: o.Error, Error: true}, nil
	case o.Data.Text("text/html") != "":
		return output{HTML: template.HTML(o.Data.Text("text/html"))}, nil
	case image != "":
		return output{Image: template.URL(image), Alt: o.Data.Text("text/plain")}, nil
	case o.Data.Text("text/markdown") != "":
		html, err := markdown(o.Data.Text("text/markdown"), nil)
		return output{HTML: html}, err
	}
	return output{Text: o.Data.Text("text/plain")}, nil
}

// dataURL embeds a bundle's image, or returns "" if it has none.
func dataURL(bundle notebook.Object) string {
	if svg := bundle.Text("image/svg+xml"); svg != "" {
		return "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString([]byte(svg))
	}
	for _, mime := range []string{"image/png", "image/jpeg", "image/gif"} {
		if data := bundle.Text(mime); data != "" {
			return "data:" + mime + ";base64," + strings.Join(strings.Fields(data), "")
		}
	}
	return ""
}
