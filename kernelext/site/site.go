// Package site runs notebooks and writes them as web pages, with an index of
// their figures and claims.
package site

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/go-pavlov/pavlov/internal/atomicfile"
	"github.com/go-pavlov/pavlov/kernelext/notebook"
)

//go:embed templates
var files embed.FS

// katexURL is where pages load the typesetter from, unless given a copy.
const katexURL = "https://cdn.jsdelivr.net/npm/katex@0.16.22/dist"

// A site is a folder of pages.
type site struct {
	dir       string
	katex     string
	templates *template.Template
}

// An entry is one notebook's run.
type entry struct {
	Name     string // of its files, without the extension
	Notebook *notebook.Notebook
	Err      error // why it did not finish
}

// newSite makes the folder dir. If katexDir is not empty it is the dist folder of
// KaTeX, which is copied in so that the pages work offline.
func newSite(dir, katexDir string) (*site, error) {
	templates, err := template.ParseFS(files, "templates/*")
	if err != nil {
		return nil, err
	}
	s := &site{dir: dir, katex: katexURL, templates: templates}
	if katexDir != "" {
		s.katex = "katex"
		if err := copyKaTeX(os.DirFS(katexDir), filepath.Join(dir, s.katex)); err != nil {
			return nil, fmt.Errorf("cannot copy KaTeX from %s: %w", katexDir, err)
		}
	}
	return s, os.MkdirAll(dir, 0o755)
}

func copyKaTeX(from fs.FS, to string) error {
	fonts, err := fs.Glob(from, "fonts/*.woff2")
	if err != nil {
		return err
	}
	for _, name := range append([]string{"katex.min.js", "katex.min.css"}, fonts...) {
		data, err := fs.ReadFile(from, name)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Join(to, "fonts"), 0o755); err != nil {
			return err
		}
		if err := atomicfile.Write(filepath.Join(to, name), data); err != nil {
			return err
		}
	}
	return nil
}

// A view is what the templates are filled from.
type view struct {
	Title, KaTeX string
	Pages        []page
}

// write saves each entry's executed notebook and page, and index.html.
func (s *site) write(entries []entry) error {
	var pages []page
	for _, e := range entries {
		p, err := newPage(e)
		if err != nil {
			return fmt.Errorf("%s: %w", e.Name, err)
		}
		if err := e.Notebook.Write(filepath.Join(s.dir, e.Name+".ipynb")); err != nil {
			return err
		}
		if err := s.fill(e.Name+".html", "page.html", view{p.Title, s.katex, []page{p}}); err != nil {
			return err
		}
		pages = append(pages, p)
	}
	return s.fill("index.html", "index.html", view{Title: "pavlov", Pages: pages})
}

func (s *site) fill(file, layout string, v view) error {
	var b bytes.Buffer
	if err := s.templates.ExecuteTemplate(&b, layout, v); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(s.dir, file), b.Bytes())
}

// link returns a relative URL for a file, whatever characters its name has.
func link(file string) string { return "./" + url.PathEscape(file) }
