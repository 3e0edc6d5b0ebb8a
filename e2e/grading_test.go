//go:build unix

package e2e_test

import (
	"path/filepath"
	"testing"

	. "github.com/go-pavlov/pavlov/internal/expect"
)

func TestNbgrader(t *testing.T) {
	t.Parallel()
	need(t, "nbgrader")
	teacher, student := newWorkspace(t, "--teacher"), newWorkspace(t)
	Contains(t, run(t, filepath.Join(teacher, "notebooks", "assignments"), python(t),
		Must(filepath.Abs("testdata/grading.py")), filepath.Join(student, "notebooks", "assignments")), "graded")
}
