//go:build unix

package e2e_test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/go-pavlov/pavlov/internal/expect"
	"github.com/go-pavlov/pavlov/kernelext/notebook"
)

func TestProtocol(t *testing.T) {
	t.Parallel()
	Contains(t, run(t, "", python(t), "testdata/protocol.py"), "\nOK")
}

// nbconvert runs them through nbclient, by the route that the manual gives.
func TestEveryNotebookGivesItsCommittedOutputsOnTheKernel(t *testing.T) {
	t.Parallel()
	out, paths := t.TempDir(), Must(filepath.Glob("../notebooks/[0-9]*.ipynb"))
	run(t, "", need(t, "jupyter-nbconvert"),
		append([]string{"--to=notebook", "--execute", "--ExecutePreprocessor.kernel_name=pavlov", "--output-dir", out}, paths...)...)
	for _, path := range paths {
		if changed := notebook.ChangedOutputs(Must(notebook.Read(path)), Must(notebook.Read(filepath.Join(out, filepath.Base(path))))); len(changed) > 0 {
			t.Errorf("%s: cells %v differ", path, changed)
		}
	}
}

// macOS kills a program whose file has been rewritten since it first ran.
func TestInstallingAgainMakesANewFile(t *testing.T) {
	t.Parallel()
	prefix := t.TempDir()
	program, first := filepath.Join(prefix, "share", "jupyter", "kernels", "pavlov", "pavlov"), filepath.Join(prefix, "first")
	run(t, "", pavlov, "kernel", "install", "--prefix", prefix)
	MustDo(os.Link(program, first))
	run(t, "", program, "kernel", "install", "--prefix", prefix)
	if os.SameFile(Must(os.Stat(program)), Must(os.Stat(first))) {
		t.Error("the program was rewritten in place")
	}
}
