//go:build unix

package e2e_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/go-pavlov/pavlov/internal/expect"
	"github.com/go-pavlov/pavlov/internal/workspace"
	"github.com/go-pavlov/pavlov/kernelext/notebook"
)

// A gradedCell has one of the types in nbgrader's Create Assignment panel.
type gradedCell struct{ kind, source string }

// assignmentOf returns a notebook that nbgrader accepts as a source.
func assignmentOf(cells ...gradedCell) []byte {
	var all []any
	for i, c := range cells {
		id := fmt.Sprint("cell", i)
		cell := map[string]any{"id": id, "cell_type": "markdown", "source": c.source, "metadata": map[string]any{
			"nbgrader": map[string]any{
				"schema_version": 3, "grade_id": id, "points": 1, "locked": false,
				"solution": c.kind == "answer" || c.kind == "written",
				"grade":    c.kind == "tests" || c.kind == "written",
				"task":     c.kind == "task",
			},
		}}
		if c.kind != "written" && c.kind != "task" {
			cell["cell_type"], cell["outputs"], cell["execution_count"] = "code", []any{}, nil
		}
		all = append(all, cell)
	}
	return Must(json.Marshal(map[string]any{
		"nbformat": 4, "nbformat_minor": 5, "cells": all,
		"metadata": map[string]any{"kernelspec": map[string]string{"name": "gonb", "display_name": "Go", "language": "go"}},
	}))
}

func plant(path, text string) {
	MustDo(os.MkdirAll(filepath.Dir(path), 0o700))
	MustDo(os.WriteFile(path, []byte(text), 0o600))
}

// bothReleases returns pavlov's copy for students and nbgrader's, or why each made none.
func bothReleases(course, name string, cells ...gradedCell) (ours, theirs []byte, ourErr, theirErr error) {
	source := "source/" + name + "/" + name + ".ipynb"
	files := workspace.Files{"notebooks/assignments/" + source: assignmentOf(cells...)}
	plant(filepath.Join(course, source), string(assignmentOf(cells...)))
	ourErr = files.ForStudents()
	ours = files["notebooks/assignments/"+name+".ipynb"]

	generate := exec.Command("nbgrader", "generate_assignment", name)
	generate.Dir = course
	if said, err := generate.CombinedOutput(); err != nil {
		return ours, nil, ourErr, fmt.Errorf("%w: %s", err, said)
	}
	theirs, theirErr = os.ReadFile(filepath.Join(course, "release", name, name+".ipynb"))
	return ours, theirs, ourErr, theirErr
}

func TestStudentsCopiesAreNbgraders(t *testing.T) {
	t.Parallel()
	need(t, "nbgrader")
	course := filepath.Join(newWorkspace(t, "--teacher"), "notebooks", "assignments")
	cells := []gradedCell{
		{"answer", "func f() int { return 4711 }"},
		{"written", "It is 4711."},
		{"written", "Why?\n\nBEGIN MARK SCHEME\n4711\nEND MARK SCHEME"},
		{"answer", "// BEGIN SOLUTION\n4711 // end of solution\n// BEGIN HIDDEN TESTS\n// END SOLUTION"},
		{"task", "In the end solutions converge.\n## One solution\nThe marking scheme is hidden, as are the tests."},
		{"tests", "endSolution := startSolution()\n// Hidden tests follow.\n// BEGIN VISIBLE TESTS"},
	}
	styles := []string{
		"%s", "// %s", "//%s", "/* %s */", "// --- %s ---", "### %s", "=== %s ===", "<!-- %s -->", "**%s**", "\t\t// %s ", "  \t// %s\r",
		"\u00a0\u2003// %s", "x := 4711 // %s", "// %s (4711 points)", "// RE%sS",
	}
	layouts := []string{"<\n4711\n>", "a\n<\n4711\n>\nb\n", "a\n\n<\n>", "<\n4711\n>\na\n<\n\n4711\n>\n\nb"}
	regions := []gradedCell{{"answer", "SOLUTION"}, {"written", "SOLUTION"}, {"tests", "HIDDEN TESTS"}, {"task", "MARK SCHEME"}}
	for _, region := range regions {
		for i, style := range styles {
			for j, layout := range layouts {
				begin := fmt.Sprintf(style, "BEGIN "+region.source)
				end := fmt.Sprintf(styles[(i+j)%len(styles)], "END "+region.source)
				cells = append(cells, gradedCell{region.kind, strings.NewReplacer("<", begin, ">", end).Replace(layout)})
			}
		}
	}
	ours, theirs, ourErr, theirErr := bothReleases(course, "marks", cells...)
	if ourErr != nil || theirErr != nil {
		t.Fatalf("pavlov: %v\nnbgrader: %v", ourErr, theirErr)
	}
	got, want := Must(notebook.Parse(ours)).Cells, Must(notebook.Parse(theirs)).Cells
	for i, c := range cells {
		if got[i].Source != want[i].Source || strings.Contains(got[i].Source, "4711") {
			t.Errorf("%q became %q, and for nbgrader %q", c.source, got[i].Source, want[i].Source)
		}
	}

	for name, c := range map[string]gradedCell{
		"unended": {"tests", "/* BEGIN HIDDEN TESTS */\n4711"},
		"nested":  {"task", "BEGIN MARK SCHEME\nBEGIN MARK SCHEME\n4711\nEND MARK SCHEME"},
		"oneline": {"answer", "/* BEGIN SOLUTION */ 4711 /* END SOLUTION */"},
	} {
		if _, _, ourErr, theirErr := bothReleases(course, name, c); ourErr == nil || theirErr == nil {
			t.Errorf("both should refuse %q\npavlov: %v\nnbgrader: %v", c.source, ourErr, theirErr)
		}
	}
}
