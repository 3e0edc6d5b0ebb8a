package site

import (
	"strings"
	"testing"

	. "github.com/go-pavlov/pavlov/internal/expect"
	"github.com/go-pavlov/pavlov/kernelext/notebook"
)

func TestMarkdownLeavesTeXAlone(t *testing.T) {
	pasted := func(string) notebook.Object { return notebook.Object{"image/png": []byte(`"AAAA"`)} }
	for source, want := range map[string]string{
		`$a_1 * b_2 * c$ and *so*`:             `<span class="math">a_1 * b_2 * c</span> and <em>so</em>`,
		`$x$, $\{y\}$, $a<b$`:                  `<span class="math">x</span>, <span class="math">\{y\}</span>, <span class="math">a&lt;b</span>`,
		"$$\na \\\\\n- b\n=\n$$":               "<span class=\"math display\">\na \\\\\n- b\n=\n</span>",
		`\begin{align}a_1&=b_1\end{align}`:     `<span class="math display">\begin{align}a_1&amp;=b_1\end{align}</span>`,
		"| a |\n|---|\n| $|x|$ |":              `<td><span class="math">|x|</span></td>`,
		"`$a$` costs \\$5, or $6 and $7":       `<code>$a$</code> costs $5, or $6 and $7`,
		"```\n$a$\n```":                        "<code>$a$\n</code>",
		"[a](b.ipynb#c) [d](http://e/f.ipynb)": `<a href="b.html#c">a</a> <a href="http://e/f.ipynb">`,
		"![x](attachment:a.png)":               `src="data:image/png;base64,AAAA"`,
	} {
		Contains(t, string(Must(markdown(source, pasted))), want)
	}
}

func TestHighlight(t *testing.T) {
	got := string(Must(highlight("!echo '\n%%\nfor x < 1 {}")))
	Contains(t, got, `<span class="cp">%%`, `<span class="k">for</span>`, "&lt;")
	if strings.Contains(got, `class="err"`) {
		t.Errorf("a command was read as Go: %s", got)
	}
}
