//go:build unix

package cell_test

import (
	"bytes"
	"fmt"
	"image/png"
	"strings"
	"testing"

	. "github.com/go-pavlov/pavlov/internal/expect"
)

// These tests run package kernelext where it lives: in a cell, over real pipes.

const useKernelext = `import . "github.com/go-pavlov/pavlov/kernelext"
import "github.com/go-pavlov/pavlov/kernelext/figure"
%%
`

func TestTextAndDisplaysKeepTheirOrder(t *testing.T) {
	var want strings.Builder
	for i := range 200 {
		fmt.Fprintf(&want, "%d[$%d$]", i, i)
	}
	newSession(t).want(useKernelext+`for i := range 200 { fmt.Print(i); Show(Markdown(fmt.Sprintf("$%d$", i))) }`, want.String())
}

func TestShow(t *testing.T) {
	s := newSession(t)
	MustDo(s.try(useKernelext + `Show(figure.Plot("x", "y"), Table{{"<b>", "$1"}}, time.Second, make(Table, 1000))`))
	bundle := s.displays[0].Data
	Must(png.Decode(bytes.NewReader(bundle["image/png"].([]byte))))
	Contains(t, bundle["image/svg+xml"].(string), "<title>y against x.</title>")
	Contains(t, s.displays[1].Data["text/html"].(string), "&lt;b&gt;", "<span>$</span>1")
	Contains(t, s.text.String(), "[y against x.][<b>  $1][1s]", "899 more rows")
}

func TestMustEndsTheCellInOneSentence(t *testing.T) {
	s := newSession(t)
	for i, source := range []string{`Must(0, errors.New("no good"))`, `Show(figure.Figure{Err: errors.New("no good")})`} {
		if err := s.try(useKernelext + source); err == nil || err.Error() != fmt.Sprintf("cell %d, line 4: no good", i+1) {
			t.Errorf("got %v", err)
		}
	}
}

func TestCheck(t *testing.T) {
	s := newSession(t)
	s.want(useKernelext+`Check("A", Near("x", 1.00004, 1, 1e-4))
Check("B", Above("x", 2, 1), Against(Equal("y", "a", "a")))
Check("C", Against(Below("x", 0.99999, 1)))`,
		"[A: holds\nFor: x: 1.00004 (expected 1 ± 0.0001)]"+
			"[B: holds under a condition\nFor: x: 2 (expected above 1)\nAgainst: y: a (expected a)]"+
			"[C: fails as stated\nAgainst: x: 0.99999 (expected below 1)]")
	for _, unmet := range []string{
		`Near("x", math.NaN(), 1, 1)`, `Above("x", 1, 1)`, `Against(Below("x", 2, 1))`, `Equal("x", 1, 1), Equal("x", 1, 2)`,
	} {
		Refused(t, s.try(useKernelext+`Check("D", `+unmet+`)`), `line 4: the check of "D" failed: x:`)
		Contains(t, s.text.String(), "D: not confirmed")
	}
}

func TestProgressUpdatesOneDisplayPerCell(t *testing.T) {
	s := newSession(t)
	const source = useKernelext + `step := Progress("work", 5000)
var wg sync.WaitGroup
for range 5000 { wg.Go(step) }
wg.Wait()`
	MustDo(s.try(source))
	first, last := s.displays[0], s.displays[len(s.displays)-1]
	if first.DisplayID != last.DisplayID || last.Data["text/plain"] != "work: 5000 of 5000" {
		t.Errorf("first %v, last %v", first, last)
	}
	if MustDo(s.try(source)); s.displays[0].DisplayID == first.DisplayID {
		t.Error("a later cell would update this one's bar")
	}
}

func TestSharingThePipeWithGonbuiIsRefused(t *testing.T) {
	const registerAsGonbuiDoes = `gob.RegisterName("github.com/janpfeifer/gonb/gonbui/protocol.CommValue", struct{ Address string }{})` + "\n"
	Refused(t, newSession(t).try(useKernelext+registerAsGonbuiDoes+`Show(Markdown("x"))`), "separate cells")
}
