package notebooks_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/go-pavlov/pavlov/internal/expect"
	"github.com/go-pavlov/pavlov/kernelext/notebook"
)

var update = flag.Bool("update", false, "copy the README's figure from its notebook")

func TestCommittedNotebooksAreSmallAndClean(t *testing.T) {
	paths := Must(filepath.Glob("[0-9]*.ipynb"))
	if len(paths) == 0 {
		t.Fatal("no notebooks")
	}
	for _, path := range paths {
		if size := Must(os.Stat(path)).Size(); size >= 1_000_000 {
			t.Errorf("%s has %d bytes", path, size)
		}
		for i, c := range Must(notebook.Read(path)).Cells {
			if c.Type == "code" && c.Count == nil {
				t.Errorf("%s: cell %d has not been run", path, i+1)
			}
			for _, o := range c.Outputs {
				if o.Type == "error" || o.Name == "stderr" {
					t.Errorf("%s: cell %d shows %s%s", path, i+1, o.Error, o.Text)
				}
			}
		}
	}
}

func TestTheReadmesFigureIsCurrent(t *testing.T) {
	const path = "../docs/figure-1.svg"
	for _, c := range Must(notebook.Read("02-sutton-figures.ipynb")).Cells {
		for _, o := range c.Outputs {
			if !strings.HasPrefix(o.Data.Text("text/plain"), "Figure 1.") {
				continue
			}
			svg := o.Data.Text("image/svg+xml")
			if *update {
				MustDo(os.WriteFile(path, []byte(svg), 0o644))
			}
			if string(Must(os.ReadFile(path))) != svg {
				t.Errorf("%s is stale: run go test ./notebooks -update", path)
			}
			return
		}
	}
	t.Error("the notebook has no Figure 1")
}
