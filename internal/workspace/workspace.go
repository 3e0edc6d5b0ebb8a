// Package workspace copies the notebooks, and the library they import, into a
// folder of the user's own, and keeps that folder up to date.
package workspace

import (
	_ "embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-pavlov/pavlov/kernelext/notebook"
)

// Files is a workspace's contents, by slash-separated path.
type Files map[string][]byte

var (
	//go:embed files/README.md
	readme []byte
	//go:embed files/start-here.ipynb
	starter []byte
)

// Collect takes what a workspace needs from pavlov's source tree.
func Collect(source fs.FS) (Files, error) {
	files := Files{"README.md": readme, "notebooks/start-here.ipynb": starter}
	return files, fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.Name() == "testdata" || entry.Name() == "simtest" || name == "kernelext/cell" || name == "kernelext/kernel":
			return fs.SkipDir
		case !entry.IsDir() && !strings.HasSuffix(name, "_test.go"):
			files[name], err = fs.ReadFile(source, name)
		}
		return err
	})
}

const assignments = "notebooks/assignments/"

// Stub is the statement that stands in for a solution, as in nbgrader_config.py.
const Stub = "panic(course.NotYet())"

// ForStudents swaps the assignments' sources for copies without the solutions.
func (files Files) ForStudents() error {
	delete(files, assignments+"nbgrader_config.py")
	for _, name := range slices.Collect(maps.Keys(files)) {
		if !strings.HasPrefix(name, assignments+"source/") {
			continue
		}
		n, err := notebook.Parse(files[name])
		if err == nil {
			n, err = n.ForStudents(Stub)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		delete(files, name)
		files[assignments+path.Base(name)] = n.Bytes()
	}
	return nil
}
