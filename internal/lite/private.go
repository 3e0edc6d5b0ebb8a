package lite

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/go-pavlov/pavlov/internal/workspace"
	"github.com/go-pavlov/pavlov/kernelext/notebook"
)

// courseFolders are those in which nbgrader keeps answers, and students' work and marks.
var courseFolders = []string{"source", "release", "submitted", "autograded", "feedback"}

// checkPlace returns an error for a path that leads into one of the courseFolders, by whatever links.
func checkPlace(notebooks, path string) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	for _, name := range courseFolders {
		private, err := os.Stat(filepath.Join(notebooks, "assignments", name))
		for dir := path; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if info, err := os.Stat(dir); err == nil && os.SameFile(info, private) {
				return fmt.Errorf("it is in assignments/%s, which is private: copy what is meant for readers out of there", name)
			}
		}
	}
	return nil
}

// jsonSpaces undoes the escapes that would hide a mark in a notebook's file.
var jsonSpaces = strings.NewReplacer(`\n`, "\n", `\r`, "\n", `\t`, "\t")

// checkText returns an error for a file that has a region that students must not see, or
// is a notebook in which one of the cells that they answer in is filled.
func checkText(data []byte) error {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // Windows may save UTF-16
	if err != nil {
		return err
	}
	if line, found := notebook.FindMark(jsonSpaces.Replace(string(data))); found {
		return fmt.Errorf("it has %.80q, which marks a solution, a hidden test or a mark scheme", line)
	}
	if n, err := notebook.Parse(data); err == nil && n.HasAnswers(workspace.Stub) {
		return errors.New("it is an assignment with answers filled in")
	}
	return nil
}

// checkFile returns an error that says why readers must not have a file, if they must not.
func checkFile(notebooks, path string) error {
	if err := checkPlace(notebooks, path); err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return checkText(data)
}
