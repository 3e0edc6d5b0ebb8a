//go:build unix

package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/go-pavlov/pavlov/internal/expect"
	"github.com/go-pavlov/pavlov/kernelext/cell"
)

func edit(path, old, replacement string) {
	text := string(Must(os.ReadFile(path)))
	if !strings.Contains(text, old) {
		panic(path + " has no " + old)
	}
	MustDo(os.WriteFile(path, []byte(strings.Replace(text, old, replacement, 1)), 0o644))
}

func TestAWorkspaceRunsAndIsNeverOverwritten(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t)
	tour := filepath.Join(dir, "notebooks", "01-tour.ipynb")
	run(t, dir, pavlov, "run", "--check", tour)

	edit(tour, "A tour of pavlov", "My tour")
	MustDo(os.Remove(filepath.Join(dir, "LICENSE")))
	Contains(t, run(t, "", pavlov, "init", dir), "Kept your "+tour)
	Contains(t, string(Must(os.ReadFile(tour))), "My tour")
	Must(os.Stat(filepath.Join(dir, "LICENSE")))

	other := t.TempDir()
	MustDo(os.WriteFile(filepath.Join(other, "go.mod"), []byte("module mine\n"), 0o644))
	if out, err := exec.Command(pavlov, "init", other).CombinedOutput(); err == nil || len(Must(os.ReadDir(other))) != 1 {
		t.Errorf("init wrote into another module: %s", out)
	}
}

func TestAnEditToTheLibraryShowsInTheNextCell(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t)
	engine := Must(cell.New(t.Context(), cell.Config{Dir: dir}))
	defer func() { MustDo(engine.Close()) }()
	svg := func() string {
		var out svgSink
		MustDo(engine.Execute(t.Context(), 1, `import . "github.com/go-pavlov/pavlov/kernelext"
import "github.com/go-pavlov/pavlov/kernelext/figure"
%%
Show(figure.Plot("x", figure.Literal("y"), figure.Line{X: []float64{0, 1}, Y: []float64{0, 1}}))`, &out))
		return string(out)
	}
	Contains(t, svg(), "#0072B2", ">y<")
	edit(filepath.Join(dir, "kernelext", "render", "style.go"), "{0x00, 0x72, 0xb2, 0xff}", "{0x12, 0x34, 0x56, 0xff}")
	Contains(t, svg(), "#123456")
	edit(filepath.Join(dir, "kernelext", "figure", "figure.go"), "strings.ReplaceAll(text,", `strings.ReplaceAll(text+"!",`)
	Contains(t, svg(), ">y!<")
}

type svgSink string

func (*svgSink) Stream(string, string) {}

func (s *svgSink) Display(d cell.Display) error {
	*s = svgSink(d.Data["image/svg+xml"].(string))
	return nil
}
