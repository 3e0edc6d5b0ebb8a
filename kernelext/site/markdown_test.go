package site

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/go-pavlov/pavlov/internal/expect"
	"github.com/go-pavlov/pavlov/kernelext/notebook"
	"github.com/go-pavlov/pavlov/kernelext/site/internal/tex"
)

// convert converts Markdown with each formula drawn as its TeX in brackets.
func convert(dir, source string, cell notebook.Cell) (text prose, warnings string) {
	c := composer{dir, os.ReadFile, map[tex.Formula]tex.Result{}, func(problem string) { warnings += problem + "\n" }}
	for _, f := range formulasIn(source) {
		c.formulas[f] = tex.Result{SVG: "⟦" + string(escaped(f.TeX)) + "⟧"}
	}
	return Must(c.markdown(source, cell)), warnings
}

func TestMathematicsIsFoundAsInJupyter(t *testing.T) {
	const nested = `\begin{align}a&=\begin{matrix}\begin{matrix}1\end{matrix}\end{matrix}\\b_1&=c_1\end{align}`
	for source, want := range map[string][]string{
		`$a_1 * b_2 * c$ and *so*`:                              {"a_1 * b_2 * c"},
		`$x$, $\{y\}$, $ a<b $, $c$$d$`:                         {"x", `\{y\}`, " a<b ", "c", "d"},
		"$$\na \\\\\n- b\n=\n$$":                                {"\na \\\\\n- b\n=\n"},
		nested + " and " + nested:                               {nested, nested},
		`\begin{matrix}\begin{matrix}1\end{matrix}\end{matrix}`: {`\begin{matrix}\begin{matrix}1\end{matrix}\end{matrix}`},
		`$5 or $3, if $ x $ is $1 + 2 $`:                        {" x ", "1 + 2 "},
		`$\text{if $x$}$`:                                       {`\text{if $x$}`},
		`\\(a\\) \\[b\\]`:                                       {"a", "b"},
		`$\frac{1$ and $y$`:                                     {`\frac{1`, "y"},
		"`$a$` costs \\$5, or $6 and $7":                        nil,
		"```\n$a$\n```":                                         nil,
		"$5 today\n\nand 6$ tomorrow":                           nil,
		`\begin{align} is never closed`:                         nil,
	} {
		var got []string
		for _, f := range formulasIn(source) {
			got = append(got, f.TeX)
		}
		if strings.Join(got, "|") != strings.Join(want, "|") {
			t.Errorf("in %q found %q, want %q", source, got, want)
		}
	}
}

func TestMarkdown(t *testing.T) {
	for source, want := range map[string]string{
		`$a<b$ and *so*`:                       `<span class="math" role="img" aria-label="a&lt;b">⟦a&lt;b⟧</span> and <em>so</em>`,
		"($x$), so":                            `<span class="unbroken">(<span class="math" role="img" aria-label="x">⟦x⟧</span>),</span> so`,
		"$$x$$":                                `class="math display"`,
		"| a |\n|---|\n| $|x|$ |":              `⟦|x|⟧</span></td>`,
		"    $a<b$ is code":                    "<code>$a&lt;b$ is code",
		"@@0@@ $x$ &#64;@9@@":                  `@@0@@ <span`,
		"[a](b.ipynb#c) [d](http://e/f.ipynb)": `<a href="b.html#c">a</a> <a href="http://e/f.ipynb">`,
		`<a href="b.ipynb">b</a>`:              `href="b.html"`,
		"## Step 2: the *big* $x$, twice":      `<h2 id="Step-2:-the-big-$x$,-twice">`,
		"<div><b>left open":                    "</b></div>",
	} {
		text, _ := convert("", source, notebook.Cell{})
		Contains(t, string(text.HTML), want)
	}
}

func TestImagesGoIntoThePage(t *testing.T) {
	dir := t.TempDir()
	MustDo(os.Mkdir(filepath.Join(dir, "my figures"), 0o755))
	for _, name := range []string{"my figures/rat.PNG", "notes.txt"} {
		MustDo(os.WriteFile(filepath.Join(dir, name), []byte("rat"), 0o644))
	}
	cell := Must(notebook.Parse([]byte(`{"nbformat": 4, "cells": [{"cell_type": "markdown", "attachments": {
		"a b.png": {"image/png": "AAAA"}, "v.svg": {"image/svg+xml": "PHN2Zy8+"}}}]}`))).Cells[0]
	for source, want := range map[string]string{
		"![x](attachment:a%20b.png)":               `src="data:image/png;base64,AAAA"`,
		`<img src="attachment:a b.png" width="9">`: `src="data:image/png;base64,AAAA"`,
		"![x](attachment:v.svg)":                   `src="data:image/svg+xml;base64,PHN2Zy8+"`,
		"![x](<my figures/rat.PNG>)":               `src="data:image/png;base64,cmF0"`,
		`<img src="./my%20figures/rat.PNG?v=2">`:   `src="data:image/png;base64,cmF0"`,
		"![x](https://example.org/a.png)":          `src="https://example.org/a.png"`,
		"![x](gone.png)":                           "an image is missing",
		"![x](attachment:gone.png)":                `no image named "gone.png"`,
		"![x](notes.txt)":                          `"notes.txt" is not the name of an image`,
	} {
		text, warnings := convert(dir, source, cell)
		Contains(t, string(text.HTML)+warnings, want)
	}
}

// Whatever is lifted out of a cell can be put back as it was.
func FuzzLift(f *testing.F) {
	f.Add("a $x$ `$y$` @@0@@ $$z$$ \\begin{a}\\end{a} \\\\(w\\\\)")
	f.Add("@@0$x$")
	f.Fuzz(func(t *testing.T, source string) {
		if plain, all := lift(source); asTyped(plain, all) != source {
			t.Errorf("%q became %q", source, asTyped(plain, all))
		}
	})
}

func TestHighlight(t *testing.T) {
	got := string(Must(highlight("!echo '\n%%\nfor x < 1 {}")))
	Contains(t, got, `<span class="cp">%%`, `<span class="k">for</span>`, "&lt;")
	if strings.Contains(got, `class="err"`) {
		t.Errorf("a command was read as Go: %s", got)
	}
}
