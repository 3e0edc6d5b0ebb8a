//go:build unix

package e2e_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/go-pavlov/pavlov/internal/expect"
)

func TestTheAnalysisNotebookOnlyReadsAResearchersFiles(t *testing.T) {
	t.Parallel()
	jupyter := need(t, "jupyter-nbconvert")
	dir := filepath.Join(newWorkspace(t), "notebooks")
	study := Must(os.ReadFile("../conditioning/dataset/testdata/faults/base.csv"))
	theirs := []string{"trials.csv", "estimates.csv", "regressors.csv", "fit.pdf"}
	for _, name := range theirs {
		MustDo(os.WriteFile(filepath.Join(dir, name), study, 0o644))
	}
	template := filepath.Join(dir, "13-analysis.ipynb")
	analyse := func() string {
		run(t, dir, jupyter, "--execute", "--to", "notebook", "--ExecutePreprocessor.kernel_name=pavlov", "--output", "done", template)
		return string(Must(os.ReadFile(filepath.Join(dir, "done.ipynb"))))
	}
	edit(template, `const file = \"\"`, `const file = \"trials.csv\"`)
	edit(template, `{\"face\"}`, `{\"cue\"}`)
	edit(template, `\"shock\",`, `\"US\",`)
	edit(template, `\"group\",`, `\"grp\",`)
	done := analyse()
	Contains(t, done, "Data: 12 subjects (6 in ctl", "less ctl", "<progress", "The results are in the folder")
	if strings.Contains(done, ": holds") || strings.Contains(done, "Data: 16 subjects") {
		t.Error("the simulated study was checked or analysed")
	}
	edit(template, `\"grp\",`, `\"\",`)
	Contains(t, analyse(), "Data: 12 subjects with")

	for _, name := range theirs {
		if !bytes.Equal(Must(os.ReadFile(filepath.Join(dir, name))), study) {
			t.Errorf("%s was changed", name)
		}
	}
	if saved := Must(filepath.Glob(filepath.Join(dir, "results *", "*"))); len(saved) != 6 {
		t.Errorf("two runs saved %q", saved)
	}
}
