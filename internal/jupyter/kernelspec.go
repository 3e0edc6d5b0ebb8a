// Package jupyter registers pavlov's kernel with Jupyter, and starts JupyterLab.
package jupyter

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/go-pavlov/pavlov/internal/atomicfile"
	"github.com/go-pavlov/pavlov/kernelext/cell"
)

// Install registers the kernel "pavlov" for this user or, given a prefix, under
// prefix/share/jupyter. It returns the kernel's folder.
func Install(prefix string) (string, error) {
	data := filepath.Join(prefix, "share", "jupyter")
	if prefix == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		data = filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "jupyter")
		if runtime.GOOS == "darwin" {
			data = filepath.Join(home, "Library", "Jupyter")
		}
		data = cmp.Or(os.Getenv("JUPYTER_DATA_DIR"), data)
	}
	return writeKernelSpec(data, "pavlov")
}

// writeKernelSpec puts a copy of this program beside its kernel.json, since
// under "go run" the original is temporary.
func writeKernelSpec(dataDir, name string) (string, error) {
	if err := cell.Supported(); err != nil {
		return "", err
	}
	dir, dirErr := filepath.Abs(filepath.Join(dataDir, "kernels", name))
	self, selfErr := os.Executable()
	goTool, goErr := exec.LookPath("go")
	if err := errors.Join(dirErr, selfErr, goErr); err != nil {
		return "", err
	}
	binary, err := os.ReadFile(self)
	if err != nil {
		return "", err
	}
	program := filepath.Join(dir, "pavlov")
	spec, err := json.MarshalIndent(struct {
		Argv          []string `json:"argv"`
		DisplayName   string   `json:"display_name"`
		Language      string   `json:"language"`
		InterruptMode string   `json:"interrupt_mode"`
	}{[]string{program, "kernel", "serve", "--go-dir", filepath.Dir(goTool), "{connection_file}"}, "Go (pavlov)", "go", "message"}, "", " ")
	if err = errors.Join(err, os.MkdirAll(dir, 0o755)); err != nil {
		return "", err
	}
	if err := errors.Join(atomicfile.Write(program, binary), os.Chmod(program, 0o755)); err != nil {
		return "", err
	}
	return dir, atomicfile.Write(filepath.Join(dir, "kernel.json"), spec)
}
