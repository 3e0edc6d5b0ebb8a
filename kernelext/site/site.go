// Package site runs notebooks and writes them as web pages, with an index of
// their figures and claims. Each page is one file, which needs no network.
package site

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"net/url"
	"path/filepath"

	"github.com/go-pavlov/pavlov/kernelext/notebook"
	"github.com/go-pavlov/pavlov/kernelext/site/internal/tex"
)

var (
	//go:embed templates/*.html
	layouts embed.FS
	//go:embed templates/style.css
	style string
	//go:embed templates/page.js
	script string
)

const indexName = "index.html"

// A site is some notebooks that have been run, and the text that introduces them.
type site struct {
	entries   []entry
	opening   opening
	live      string // as in Batch
	warn      func(path, problem string)
	readImage func(path string) ([]byte, error)
}

// An entry is one notebook's run.
type entry struct {
	Path     string
	Name     string // of its files in the site, without the extension
	Notebook *notebook.Notebook
	Err      error // why it did not finish
}

// An opening is the Markdown that the index starts with.
type opening struct{ path, text string }

// files returns the names of all that the site writes.
func (s site) files() []string {
	names := []string{indexName}
	for _, e := range s.entries {
		names = append(names, e.Name+".html", e.Name+".ipynb")
	}
	return names
}

// formulas returns the mathematics of every page, which is quickest typeset at once.
func (s site) formulas() []tex.Formula {
	formulas := formulasIn(s.opening.text)
	for _, e := range s.entries {
		for _, c := range e.Notebook.Cells {
			if c.Type == "markdown" {
				formulas = append(formulas, formulasIn(c.Source)...)
			}
			for _, o := range c.Outputs {
				formulas = append(formulas, formulasIn(markdownOf(o))...)
			}
		}
	}
	return formulas
}

// compose makes the index, which holds the pages.
func (s site) compose() (index, error) {
	formulas := tex.Typeset(s.formulas())
	composerFor := func(path string) composer {
		return composer{filepath.Dir(path), s.readImage, formulas, func(problem string) { s.warn(path, problem) }}
	}
	var pages []*page
	for i, e := range s.entries {
		p, err := newPage(e, composerFor(e.Path))
		if err != nil {
			return index{}, fmt.Errorf("%s: %w", e.Path, err)
		}
		if s.live != "" {
			p.Live = s.live + "?" + url.Values{"path": {filepath.Base(e.Path)}}.Encode()
		}
		if i > 0 {
			p.Previous = pages[i-1]
			p.Previous.Next = p
		}
		pages = append(pages, p)
	}
	text, err := composerFor(s.opening.path).markdown(s.opening.text, notebook.Cell{})
	if err != nil {
		return index{}, fmt.Errorf("%s: %w", s.opening.path, err)
	}
	x := newIndex(text, pages)
	x.Live = s.live
	return x, nil
}

// write saves each entry's executed notebook and page, and the index.
func (s site) write(to folder) error {
	x, err := s.compose()
	if err != nil {
		return err
	}
	templates, err := template.New("").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(style) },
		"script": func() template.JS { return template.JS(script) },
	}).ParseFS(layouts, "templates/*")
	if err != nil {
		return err
	}
	for i, e := range s.entries {
		if err := to.write(e.Name+".ipynb", e.Notebook.Bytes()); err != nil {
			return err
		}
		if err := fill(to, e.Name+".html", templates.Lookup("page.html"), x.Pages[i]); err != nil {
			return err
		}
	}
	return fill(to, indexName, templates.Lookup("index.html"), x)
}

func fill[View index | *page](to folder, name string, layout *template.Template, view View) error {
	var b bytes.Buffer
	if err := layout.Execute(&b, view); err != nil {
		return err
	}
	return to.write(name, b.Bytes())
}
