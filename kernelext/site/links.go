package site

import (
	"encoding/base64"
	"fmt"
	"mime"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/go-pavlov/pavlov/kernelext/notebook"
)

// link returns a relative URL for a file, whatever characters its name has.
func link(file string) string { return "./" + url.PathEscape(file) }

// anchor gives a heading the id that Jupyter does, which is its text with hyphens
// for spaces, and a link to itself.
func anchor(heading *html.Node, text string) {
	id := strings.ReplaceAll(text, " ", "-")
	if i := slices.IndexFunc(heading.Attr, func(a html.Attribute) bool { return a.Key == "id" }); i >= 0 {
		id = heading.Attr[i].Val
	} else {
		heading.Attr = append(heading.Attr, html.Attribute{Key: "id", Val: id})
	}
	heading.AppendChild(&html.Node{Type: html.ElementNode, Data: "a", Attr: []html.Attribute{
		{Key: "class", Val: "anchor"}, {Key: "href", Val: "#" + url.PathEscape(id)}, {Key: "aria-label", Val: "Link to this heading"},
	}})
}

var siblingNotebook = regexp.MustCompile(`^((?:\./)?[^/:]+)\.ipynb(#.*)?$`)

// retarget points a link to a neighbouring notebook at its page, and embeds an image.
func (c composer) retarget(n *html.Node, cell notebook.Cell) {
	for i, a := range n.Attr {
		switch {
		case n.DataAtom == atom.A && a.Key == "href":
			n.Attr[i].Val = siblingNotebook.ReplaceAllString(a.Val, "$1.html$2")
		case n.DataAtom == atom.Img && a.Key == "src":
			source, err := c.image(a.Val, cell)
			if err != nil {
				c.warn(err.Error())
				continue
			}
			n.Attr[i].Val = source
		}
	}
}

// image returns the data of an attachment or of a file near the notebook, so that
// the page needs nothing beside it. Any other address it leaves alone.
func (c composer) image(address string, cell notebook.Cell) (string, error) {
	name, attached := strings.CutPrefix(address, "attachment:")
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	if attached {
		if data := dataURL(cell.Attachment(name)); data != "" {
			return data, nil
		}
		return "", fmt.Errorf("no image named %q is attached", name)
	}
	u, err := url.Parse(address)
	if err != nil {
		return "", err
	}
	if u.IsAbs() || u.Host != "" || strings.HasPrefix(u.Path, "/") {
		return address, nil
	}
	kind := mime.TypeByExtension(filepath.Ext(u.Path))
	if !strings.HasPrefix(kind, "image/") {
		return "", fmt.Errorf("%q is not the name of an image", u.Path)
	}
	data, err := c.readImage(filepath.Join(c.dir, filepath.FromSlash(u.Path)))
	if err != nil {
		return "", fmt.Errorf("an image is missing: %w", err)
	}
	return encoded(kind, data), nil
}

func encoded(kind string, data []byte) string {
	return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data)
}

// dataURL embeds a bundle's image, or returns "" if it has none.
func dataURL(bundle notebook.Object) string {
	// An output holds SVG as text, and JupyterLab attaches it in base64.
	if svg := bundle.Text("image/svg+xml"); strings.Contains(svg, "<") {
		return encoded("image/svg+xml", []byte(svg))
	}
	for _, kind := range []string{"image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp"} {
		if data := bundle.Text(kind); data != "" {
			return "data:" + kind + ";base64," + strings.Join(strings.Fields(data), "")
		}
	}
	return ""
}
