package lite

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"mime"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/go-pavlov/pavlov/kernelext/notebook"
)

// listFiles returns a line for each of the user's files that reaches readers:
// those that they get whole, and those that go into the pages.
func listFiles(notebooks string, published files) ([]string, error) {
	notes := map[string]string{}
	var markdown []string // all that the pages have
	for name, data := range published {
		notes[name] = ""
		n, err := notebook.Parse(data)
		if err != nil {
			continue // it is some other kind of file
		}
		if slices.ContainsFunc(n.Cells, func(c notebook.Cell) bool { return len(c.Outputs) > 0 }) {
			notes[name] = ", with its saved outputs"
		}
		if hasPage(name) {
			notes[name] += ", and a page with all that it shows when run"
			for _, c := range n.Cells {
				if c.Type == "markdown" {
					markdown = append(markdown, c.Source)
				}
			}
		}
	}

	var inPages []string
	if opening, err := os.ReadFile(filepath.Join(notebooks, openingName)); err == nil {
		inPages, markdown = append(inPages, openingName), append(markdown, string(opening))
	}
	for _, text := range markdown {
		inPages = append(inPages, imagesIn(text)...)
	}
	for _, name := range inPages {
		switch err := checkFile(notebooks, filepath.Join(notebooks, name)); {
		case errors.Is(err, fs.ErrNotExist): // the page will warn of it
		case err != nil:
			return nil, fmt.Errorf("%s cannot go into the pages, since %w", name, err)
		case published[name] == nil:
			notes[name] = ", in the pages"
		}
	}

	var lines []string
	for name, note := range notes {
		lines = append(lines, name+linkNote(notebooks, name)+note)
	}
	slices.Sort(lines)
	return lines, nil
}

// linkNote says where a file in a folder really is, if a link leads from its name to somewhere else.
func linkNote(dir, name string) string {
	dir, dirErr := filepath.EvalSymlinks(dir)
	target, err := filepath.EvalSymlinks(filepath.Join(dir, name))
	if dirErr != nil || err != nil || target == filepath.Join(dir, name) {
		return ""
	}
	return " (a link to " + target + ")"
}

var converter = goldmark.New(goldmark.WithRendererOptions(goldhtml.WithUnsafe())) // Markdown may hold HTML

// imagesIn returns the relative paths of the images that some Markdown shows. A page has copies of them.
func imagesIn(markdown string) []string {
	var page bytes.Buffer
	_ = converter.Convert([]byte(markdown), &page) // fails only if writing does
	root, err := html.Parse(&page)
	if err != nil {
		return nil // making the page will fail too
	}
	var images []string
	for n := range root.Descendants() {
		for _, a := range n.Attr {
			if n.Data != "img" || a.Key != "src" {
				continue
			}
			u, err := url.Parse(a.Val)
			if err == nil && !u.IsAbs() && !path.IsAbs(u.Path) && strings.HasPrefix(mime.TypeByExtension(path.Ext(u.Path)), "image/") {
				images = append(images, path.Clean(u.Path))
			}
		}
	}
	return images
}
