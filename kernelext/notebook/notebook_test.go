package notebook

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/go-pavlov/pavlov/internal/expect"
	"github.com/go-pavlov/pavlov/kernelext/cell"
)

const saved = `{
 "cells": [
  {
   "attachments": {
    "a.png": {
     "image/png": "AAAA"
    }
   },
   "cell_type": "markdown",
   "id": "a",
   "metadata": {
    "nbgrader": {
     "points": 1.0
    }
   },
   "source": [
    "<b>λ & V</b>\n",
    "end"
   ]
  },
  {
   "cell_type": "code",
   "execution_count": null,
   "id": "b",
   "metadata": {},
   "outputs": [],
   "source": []
  }
 ],
 "metadata": {
  "theirs": 12345678901234567890
 },
 "nbformat": 4,
 "nbformat_minor": 5
}
`

func readText(t *testing.T, text string) (*Notebook, string, error) {
	path := filepath.Join(t.TempDir(), "a.ipynb")
	MustDo(os.WriteFile(path, []byte(text), 0o600))
	n, err := Read(path)
	return n, path, err
}

func TestWritingKeepsAllThatWasRead(t *testing.T) {
	for _, text := range []string{saved, "\ufeff" + strings.ReplaceAll(saved, "\n", "\r\n"), strings.Replace(saved, `"source": []`, `"source": ""`, 1)} {
		n, path, err := readText(t, text)
		MustDo(Must(n, err).Write(path))
		if got := string(Must(os.ReadFile(path))); got != saved {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestOutputsAreWrittenWithTheFieldsOfTheirType(t *testing.T) {
	for read, written := range map[string]string{
		`{"ename":"E","evalue":"v","output_type":"error","status":"error","traceback":["v"]}`: `{"ename":"E","evalue":"v","output_type":"error","traceback":["v"]}`,

		`{"ename":"","evalue":"","output_type":"error","traceback":[]}`:                   "",
		`{"name":"stdout","output_type":"stream","text":[]}`:                              "",
		`{"data":{},"execution_count":null,"metadata":{},"output_type":"execute_result"}`: "",
	} {
		n := Must(Parse([]byte(`{"nbformat": 4, "cells": [{"cell_type": "code", "outputs": [` + read + `]}]}`)))
		if got, want := string(encode(n.Cells[0].Outputs[0])), cmp.Or(written, read); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestReadRefuses(t *testing.T) {
	for text, cause := range map[string]string{
		"{\n<<<<<<< HEAD":                  "line 2",
		`{"nbformat": 3}`:                  "nbformat is 3",
		"{\"a\": \"\xe9\"}":                "UTF-8",
		`{"nbformat": 4, "cells": [null]}`: "cell_type",
		`{"nbformat": 4, "metadata": {"kernelspec": {"language": "python"}}}`: "python",
	} {
		_, path, err := readText(t, text)
		Refused(t, err, path, cause)
	}
}

func TestRecorderMergesTextAndUpdates(t *testing.T) {
	r := &recorder{places: map[string]int{}}
	for _, text := range []string{"1", "2"} {
		MustDo(r.Display(cell.Display{DisplayID: "bar", Data: map[string]any{"text/plain": text}}))
		r.Stream("stdout", text)
	}
	if len(r.outputs) != 2 || r.outputs[0].Data.Text("text/plain") != "2" || r.outputs[1].Text != "12" {
		t.Errorf("got %s", encode(r.outputs))
	}
}
