//go:build unix

package atomicfile_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/go-pavlov/pavlov/internal/atomicfile"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

func oldFile(t *testing.T, mode fs.FileMode) string {
	path := filepath.Join(t.TempDir(), "result.csv")
	MustDo(os.WriteFile(path, []byte("old"), mode))
	return path
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got := string(Must(os.ReadFile(path))); got != want {
		t.Errorf("%s holds %q, want %q", path, got, want)
	}
}

func TestAFileIsReplacedThroughItsLink(t *testing.T) {
	path := oldFile(t, 0o600)
	MustDo(os.Symlink(path, path+".link"))
	reading := Must(os.Open(path))
	defer func() { MustDo(reading.Close()) }()
	MustDo(atomicfile.Write(path+".link", []byte("new")))
	holds(t, path, "new")
	if mode := Must(os.Stat(path)).Mode(); mode != 0o600 {
		t.Errorf("the mode became %v", mode)
	}
}

func TestAReadOnlyFileIsKept(t *testing.T) {
	path := oldFile(t, 0o444)
	Refused(t, atomicfile.Write(path, []byte("new")), "read-only")
	holds(t, path, "old")
}

func TestALogIsKept(t *testing.T) {
	path := oldFile(t, 0o644)
	log := Must(os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0))
	defer func() { MustDo(log.Close()) }()
	for _, name := range []string{path, fmt.Sprint("/dev/fd/", log.Fd())} {
		Refused(t, atomicfile.Write(name, []byte("new")), "output already goes")
	}
	holds(t, path, "old")
}

func TestAPipeIsWrittenTo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	MustDo(syscall.Mkfifo(path, 0o600))
	written := make(chan error)
	go func() { written <- atomicfile.Write(path, []byte("new")) }()
	holds(t, path, "new")
	MustDo(<-written)
	if Must(os.Stat(path)).Mode().Type() != fs.ModeNamedPipe {
		t.Error("the pipe was replaced")
	}
}

func TestWhatIsNoFileIsRefused(t *testing.T) {
	dir := t.TempDir()
	MustDo(os.Symlink("gone", filepath.Join(dir, "link")))
	for name, cause := range map[string]string{".": "it is a folder", "link": "link to gone", "no/such.csv": "there is no folder"} {
		Refused(t, atomicfile.Write(filepath.Join(dir, name), nil), cause)
	}
}
