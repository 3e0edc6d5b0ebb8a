package cell

import (
	"strings"
	"testing"
)

func FuzzSplit(f *testing.F) {
	f.Add("import \"os\"\nconst ( a = iota; b )\ntype T[X any] int\nfunc (t *T[X]) m() {}\n%env A \"b c\"\n!echo \\\n  d\n%% -x\nfmt.Println(a)")
	f.Add("%%writefile a.txt\r\ntext")
	f.Add("package main\nvar x, _ = 1, 2\nfunc init_a() {}\n//gonb:%exec init_a")
	f.Fuzz(func(t *testing.T, text string) {
		Completeness(text)
		c, err := split(1, text)
		if err != nil {
			return
		}
		lines := strings.Count(text, "\n")
		if got := strings.Count(c.code, "\n"); c.code != "" && got != lines && got != lines+1 {
			t.Fatalf("a cell of %d lines gave code of %d", lines+1, got+1)
		}
		for _, command := range c.commands {
			if _, err := command.arguments(); err != nil || !strings.ContainsAny(command.name()[:1], "%!") {
				t.Fatalf("command %q: %v", command.text, err)
			}
		}
		if added, main, err := parse(c); err == nil {
			_, _, _ = compose(declarations{}.merge(added), main, func(string, []string) (string, error) { return "", nil }) // must not panic
		}
	})
}
