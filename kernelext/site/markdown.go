package site

import (
	"bytes"
	"fmt"
	"html/template"
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/go-pavlov/pavlov/kernelext/notebook"
	"github.com/go-pavlov/pavlov/kernelext/site/internal/tex"
)

var converter = goldmark.New(
	goldmark.WithExtensions(extension.GFM),
	goldmark.WithRendererOptions(goldhtml.WithUnsafe())) // notebooks may hold HTML

// A prose is converted Markdown, with the parts that the index quotes.
type prose struct {
	HTML      template.HTML
	headings  []heading
	paragraph template.HTML // the first that has any text
}

type heading struct {
	level int
	text  string        // with any mathematics as typed
	html  template.HTML // with it typeset
}

// A composer converts the Markdown of one file.
type composer struct {
	dir       string // that holds the file, and so its images
	readImage func(path string) ([]byte, error)
	formulas  map[tex.Formula]tex.Result
	warn      func(problem string)
}

// formulasIn returns the mathematics that a composer will need for some Markdown.
func formulasIn(source string) []tex.Formula {
	var formulas []tex.Formula
	_, all := lift(source)
	for _, l := range all {
		if l.formula.TeX != "" {
			formulas = append(formulas, l.formula)
		}
	}
	return formulas
}

// markdown converts text to HTML as Jupyter does. The cell has its attachments.
func (c composer) markdown(source string, cell notebook.Cell) (prose, error) {
	plain, all := lift(source)
	var converted bytes.Buffer
	if err := converter.Convert([]byte(plain), &converted); err != nil {
		return prose{}, err
	}
	// Parsing finds the images and headings that were written as HTML too, and
	// closes what was left open, so that one cell cannot swallow the next.
	root := &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div}
	nodes, err := html.ParseFragment(&converted, root)
	if err != nil {
		return prose{}, err
	}
	for _, n := range nodes {
		root.AppendChild(n)
	}

	var p prose
	for n := range root.Descendants() {
		c.restore(n, all)
		c.retarget(n, cell)
		if level := headingLevel(n); level > 0 {
			h := heading{level, asTyped(textOf(n), all), c.quote(n, all)}
			p.headings = append(p.headings, h)
			anchor(n, h.text)
		}
		if n.DataAtom == atom.P && p.paragraph == "" {
			p.paragraph = c.quote(n, all)
		}
	}
	var out strings.Builder
	for n := range root.ChildNodes() {
		if err := html.Render(&out, n); err != nil {
			return prose{}, err
		}
	}
	p.HTML = template.HTML(out.String())
	return p, nil
}

// restore puts back what was lifted from a node: typeset in running text, and
// as it was typed in code and attributes.
func (c composer) restore(n *html.Node, all []lifted) {
	for i := range n.Attr {
		n.Attr[i].Val = asTyped(n.Attr[i].Val, all)
	}
	if n.Type != html.TextNode || !placeholder.MatchString(n.Data) {
		return
	}
	for outer := range n.Ancestors() {
		switch outer.DataAtom {
		case atom.Code, atom.Pre, atom.Script, atom.Style, atom.Textarea:
			n.Data = asTyped(n.Data, all)
			return
		}
	}
	for _, l := range heldIn(n.Data, all) {
		if err := c.formulas[l.formula].Err; err != nil {
			c.warn(fmt.Sprintf("cannot typeset %.60q: %v", l.source, err))
		}
	}
	n.Type, n.Data = html.RawNode, string(c.typeset(n.Data, all))
}

// heldIn returns what the placeholders in a text stand for.
func heldIn(text string, all []lifted) []lifted {
	var held []lifted
	for _, match := range placeholder.FindAllString(text, -1) {
		held = append(held, lookUp(match, all))
	}
	return held
}

// lookUp returns what a placeholder stands for. One that Markdown made out of
// escapes or entities stands for itself.
func lookUp(held string, all []lifted) lifted {
	if i, err := strconv.Atoi(strings.Trim(held, "@")); err == nil && i < len(all) {
		return all[i]
	}
	return lifted{source: held}
}

func asTyped(text string, all []lifted) string {
	return placeholder.ReplaceAllStringFunc(text, func(held string) string { return lookUp(held, all).source })
}

// punctuated matches a placeholder with the punctuation that must stay on its line.
var punctuated = regexp.MustCompile(`(\(?)(@@[0-9]+@@)([,.;:)?!]*)`)

// typeset returns text as HTML, with its formulas drawn.
func (c composer) typeset(text string, all []lifted) template.HTML {
	return template.HTML(punctuated.ReplaceAllStringFunc(html.EscapeString(text), func(match string) string {
		parts := punctuated.FindStringSubmatch(match)
		drawn := parts[1] + c.formula(lookUp(parts[2], all)) + parts[3]
		if match == parts[2] {
			return drawn
		}
		return `<span class="unbroken">` + drawn + `</span>`
	}))
}

// formula returns one formula as HTML. Its TeX is its alternative text, and
// stands in for it if it could not be drawn.
func (c composer) formula(l lifted) string {
	result, isFormula := c.formulas[l.formula]
	if !isFormula {
		return html.EscapeString(l.source)
	}
	if result.Err != nil {
		return fmt.Sprintf(`<code class="error" title="%s">%s</code>`, html.EscapeString(result.Err.Error()), html.EscapeString(l.source))
	}
	class := "math"
	if l.formula.Display {
		class = "math display"
	}
	return fmt.Sprintf(`<span class="%s" role="img" aria-label="%s">%s</span>`, class, html.EscapeString(strings.TrimSpace(l.formula.TeX)), result.SVG)
}

// quote returns a node's words and formulas, without its links and images, which
// would not work on another page.
func (c composer) quote(n *html.Node, all []lifted) template.HTML {
	return c.typeset(strings.TrimSpace(textOf(n)), all)
}

func textOf(n *html.Node) string {
	var text strings.Builder
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode {
			text.WriteString(inner.Data)
		}
	}
	return text.String()
}

// headingLevel returns 1 for an h1 element, and so on, and 0 for any other node.
func headingLevel(n *html.Node) int {
	return map[atom.Atom]int{atom.H1: 1, atom.H2: 2, atom.H3: 3, atom.H4: 4, atom.H5: 5, atom.H6: 6}[n.DataAtom]
}
