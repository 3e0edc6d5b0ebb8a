package notebook_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/go-pavlov/pavlov/internal/expect"
	"github.com/go-pavlov/pavlov/kernelext/notebook"
)

// The tests in e2e compare what is released with nbgrader's own. These are of what nbgrader lets through.

// release returns the students' copy of a notebook of one cell, which has some more fields.
func release(kind, source, fields string) (*notebook.Notebook, error) {
	const layout = `{"nbformat": 4, "metadata": {"widgets": {"state": 4711}}, "cells": [{"cell_type": %q, "source": %s, %s}]}`
	return Must(notebook.Parse(fmt.Appendf(nil, layout, kind, Must(json.Marshal(source)), fields))).ForStudents("panic(0)")
}

const (
	testCell   = `"metadata": {"nbgrader": {"grade": true}}`
	answerCell = `"metadata": {"nbgrader": {"grade": true, "solution": true}}`
)

func TestANearMissIsRefused(t *testing.T) {
	for _, style := range []string{
		"// %s_HIDDEN_TESTS", "// %s-HIDDEN-TESTS", "// %s  HIDDEN TESTS", "// %s\u00a0HIDDEN TESTS", "//%sHIDDENTESTS", "// %s: HIDDEN TESTS",
		"/* %s hidden tests */", "f() // %s Hidden Tests (2 points)", "// %s HIDDEN TEST", "// %s HIDDEN", "// %s HIDEN TESTS",
		"// HIDDEN TESTS %s", "// %s OF HIDDEN TESTS", "**%s Mark Scheme**", "=== %s MARKING SCHEME ===", "<!-- %s solution -->", "// %s SOLUTOIN",
	} {
		begin, end := fmt.Sprintf(style, "BEGIN"), fmt.Sprintf(style, "END")
		for _, fields := range []string{testCell, answerCell} {
			_, err := release("code", begin+"\n4711\n"+end, fields)
			Refused(t, err, "cell 1", fmt.Sprintf("%q", begin), "HIDDEN TESTS")
		}
	}
	_, err := release("code", "// FROM HERE\n4711\n// END HIDDEN TESTS", testCell)
	Refused(t, err, "no BEGIN HIDDEN TESTS above")
}

func TestADamagedCellTypeIsRefused(t *testing.T) {
	for _, fields := range []string{testCell, `"metadata": {"nbgrader": {"solution": "true"}}`, `"metadata": {"nbgrader": "solution"}`} {
		_, err := release("markdown", "4711", fields)
		Refused(t, err, "cell 1", "Create Assignment")
	}
}

func TestAnAnswerLeavesNothingBehindInTheFile(t *testing.T) {
	const question = "50% of ![](attachment:the%20figure%20(1).png) and <img src=\"attachment:a.png.png\">\n"
	const images = `"attachments": {"the figure (1).png": {"image/png": "first"}, "a.png.png": {"image/png": "second"}, "a.png": {"image/png": "4711"}},`
	written := Must(release("markdown", question+"=== BEGIN SOLUTION ===\n![](attachment:a.png)\n=== END SOLUTION ===", images+answerCell))
	Contains(t, string(written.Bytes()), "first", "second", "YOUR ANSWER HERE")
	for _, n := range []*notebook.Notebook{
		written,
		Must(release("markdown", "![](attachment:a.png)", images+answerCell)),
		Must(release("markdown", "BEGIN MARK SCHEME\n![](attachment:a.png)\nEND MARK SCHEME", images+`"metadata": {}`)),
		Must(release("code", "f()", `"execution_count": 4711, "outputs": [{"output_type": "stream", "text": "4711"}], `+testCell)),
		Must(release("raw", "Read this.", `"notes": "4711", "metadata": {"original_source": "4711"}`)),
	} {
		if text := string(n.Bytes()); strings.Contains(text, "4711") {
			t.Error(text)
		}
	}
}

func FuzzForStudents(f *testing.F) {
	f.Add("a\n\t// BEGIN SOLUTION", "// END SOLUTION\nb")
	f.Add("/* BEGIN HIDDEN TESTS */", "END HIDDEN TESTS")
	f.Add("BEGIN MARK SCHEME\nBEGIN SOLUTION", "END SOLUTION\nEND MARK SCHEME")
	f.Fuzz(func(t *testing.T, above, below string) {
		n, err := release("code", above+"\n⟨secret⟩\n"+below, testCell)
		if err != nil {
			return
		}
		source := n.Cells[0].Source
		for _, region := range []string{"SOLUTION", "HIDDEN TESTS", "MARK SCHEME"} {
			inside := strings.LastIndex(above, "BEGIN "+region) > strings.LastIndex(above, "END "+region)
			onlyKind := strings.Count(above, "BEGIN ") == 1 && !strings.Contains(above+below, "⟨")
			if strings.Contains(source, "BEGIN "+region) || inside && onlyKind && strings.Contains(source, "⟨secret⟩") {
				t.Errorf("released %q", source)
			}
		}
	})
}
