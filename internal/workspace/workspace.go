// Package workspace copies the notebooks, and the library they import, into a
// folder of the user's own.
package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-pavlov/pavlov/internal/atomicfile"
	"github.com/go-pavlov/pavlov/kernelext/notebook"
)

// Files is a workspace's contents, by slash-separated path.
type Files map[string][]byte

// Collect takes what a workspace needs from pavlov's source tree.
func Collect(source fs.FS) (Files, error) {
	files := Files{}
	return files, fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.Name() == "testdata" || entry.Name() == "simtest":
			return fs.SkipDir
		case !entry.IsDir() && !strings.HasSuffix(name, "_test.go"):
			files[name], err = fs.ReadFile(source, name)
		}
		return err
	})
}

const assignments = "notebooks/assignments/"

// ForStudents swaps the assignments' sources for copies without the solutions.
func (files Files) ForStudents() error {
	delete(files, assignments+"nbgrader_config.py")
	for _, name := range slices.Collect(maps.Keys(files)) {
		if !strings.HasPrefix(name, assignments+"source/") {
			continue
		}
		n, err := notebook.Parse(files[name])
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		delete(files, name)
		files[assignments+path.Base(name)] = n.ForStudents("panic(course.NotYet())").Bytes()
	}
	return nil
}

// Write adds the files that dir lacks, and returns those it left because the
// user's differ. If the library there differs it writes nothing, since a mix
// of two versions might not build.
func (files Files) Write(dir string) (kept []string, err error) {
	var missing []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		target := filepath.Join(dir, name)
		if _, err := os.Lstat(target); errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, name)
			continue
		}
		theirs, err := os.ReadFile(target)
		switch {
		case err != nil:
			return nil, err
		case bytes.Equal(theirs, files[name]):
		case path.Ext(name) == ".go" || name == "go.mod":
			return nil, fmt.Errorf("%s is not this version's, so nothing was written: choose a new folder, and copy your notebooks into it", target)
		default:
			kept = append(kept, target)
		}
	}
	for _, name := range missing {
		target := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return nil, err
		}
		if err := atomicfile.Write(target, files[name]); err != nil {
			return nil, err
		}
	}
	return kept, nil
}
