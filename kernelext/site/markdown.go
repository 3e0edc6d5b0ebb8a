package site

import (
	"fmt"
	"html"
	"html/template"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"

	"github.com/go-pavlov/pavlov/kernelext/notebook"
)

// Markdown would read TeX's underscores, backslashes and bars as its own. So,
// as Jupyter does, the mathematics is lifted out first and put back afterwards.
var (
	// The first group matches what may hold a dollar sign that is not mathematics.
	maths = regexp.MustCompile("(?s)(```.*?```|~~~.*?~~~|``.+?``|`[^`]+`|\\\\[$\\\\])" +
		`|\$\$(.+?)\$\$|(\\begin\{[a-zA-Z]+\*?\}.*?\\end\{[a-zA-Z]+\*?\})|\$((?:\\.|[^$\s\\])(?:(?:\\.|[^$\\\n]|\n[^$\n])*?(?:\\.|[^$\s\\]))?)\$`)
	placeholder = regexp.MustCompile("\uf8f0([0-9]+)\uf8f1") // between private-use characters

	converter = goldmark.New(
		goldmark.WithExtensions(extension.GFM),
		goldmark.WithParserOptions(parser.WithAutoHeadingID()),
		goldmark.WithRendererOptions(goldhtml.WithUnsafe())) // notebooks may hold HTML
)

// markdown converts text to HTML, marking its mathematics for the page's typesetter.
func markdown(source string, attachment func(name string) notebook.Object) (template.HTML, error) {
	var lifted []string
	plain := []byte(maths.ReplaceAllStringFunc(source, func(match string) string {
		groups := maths.FindStringSubmatch(match)
		if groups[1] != "" {
			return match
		}
		class := "math display"
		if groups[4] != "" {
			class = "math"
		}
		lifted = append(lifted, fmt.Sprintf(`<span class="%s">%s</span>`, class, html.EscapeString(groups[2]+groups[3]+groups[4])))
		return fmt.Sprintf("\uf8f0%d\uf8f1", len(lifted)-1)
	}))
	document := converter.Parser().Parse(text.NewReader(plain))
	if err := ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			retarget(n, attachment)
		}
		return ast.WalkContinue, nil
	}); err != nil {
		return "", err
	}
	var b strings.Builder
	err := converter.Renderer().Render(&b, plain, document)
	return template.HTML(placeholder.ReplaceAllStringFunc(b.String(), func(match string) string {
		if i, err := strconv.Atoi(placeholder.FindStringSubmatch(match)[1]); err == nil && i < len(lifted) {
			return lifted[i]
		}
		return match
	})), err
}

var siblingNotebook = regexp.MustCompile(`^((?:\./)?[^/:]+)\.ipynb(#.*)?$`)

// retarget points links to neighbouring notebooks at their pages, and embeds pasted images.
func retarget(n ast.Node, attachment func(string) notebook.Object) {
	switch n := n.(type) {
	case *ast.Link:
		n.Destination = siblingNotebook.ReplaceAll(n.Destination, []byte("$1.html$2"))
	case *ast.Image:
		if name, ok := strings.CutPrefix(string(n.Destination), "attachment:"); ok && attachment != nil {
			if unescaped, err := url.PathUnescape(name); err == nil {
				n.Destination = []byte(dataURL(attachment(unescaped)))
			}
		}
	}
}
