// Package notebook reads, runs and writes Jupyter notebooks in format 4.
package notebook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/go-pavlov/pavlov/internal/atomicfile"
)

const maxFileBytes = 256 << 20

// An Object is a JSON object whose values are kept as they were read.
type Object map[string]json.RawMessage

// A Notebook is a list of cells. What pavlov has no use for is written back unchanged.
type Notebook struct {
	Cells []Cell
	rest  Object
}

// A Cell is Markdown, code or raw text.
type Cell struct {
	Type    string
	Source  string
	Count   *int // of a code cell: its place in the order of execution, if it has run
	Outputs []Output
	rest    Object
}

// Read loads a notebook file.
func Read(path string) (*Notebook, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	tooLarge := fmt.Errorf("%s is over the limit of %d MiB", path, maxFileBytes>>20)
	if info, err := file.Stat(); err == nil && info.Size() > maxFileBytes {
		return nil, tooLarge
	}
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(encoding.UTF8Validator)), maxFileBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(data) > maxFileBytes { // a pipe has no size
		return nil, tooLarge
	}
	n, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s is not a notebook that pavlov can read: %w", path, err)
	}
	return n, nil
}

// Parse reads a notebook from UTF-8.
func Parse(data []byte) (*Notebook, error) {
	var file struct {
		Format   int `json:"nbformat"`
		Metadata struct{ Kernelspec struct{ Language string } }
		Cells    []Cell
	}
	if err := json.Unmarshal(data, &file); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
		}
		return nil, err
	}
	if file.Format != 4 {
		return nil, fmt.Errorf("its nbformat is %d, not 4", file.Format)
	}
	if language := file.Metadata.Kernelspec.Language; language != "" && !strings.EqualFold(language, "go") {
		return nil, fmt.Errorf("its language is %s, not Go", language)
	}
	n := &Notebook{Cells: file.Cells}
	return n, json.Unmarshal(data, &n.rest)
}

// Write saves the notebook atomically.
func (n *Notebook) Write(path string) error { return atomicfile.Write(path, n.Bytes()) }

// Bytes returns the notebook's file, laid out as Jupyter does it.
func (n *Notebook) Bytes() []byte {
	fields := Object{}
	maps.Copy(fields, n.rest)
	fields["cells"] = encode(append([]Cell{}, n.Cells...))
	var b bytes.Buffer
	_ = json.Indent(&b, encode(fields), "", " ") // encode's output is valid
	return append(b.Bytes(), '\n')
}

// UnmarshalJSON implements [json.Unmarshaler].
func (c *Cell) UnmarshalJSON(data []byte) error {
	var cell struct {
		Type    string `json:"cell_type"`
		Source  Text
		Count   *int `json:"execution_count"`
		Outputs []Output
	}
	if err := json.Unmarshal(data, &cell); err != nil {
		return err
	}
	if cell.Type == "" {
		return errors.New("a cell has no cell_type")
	}
	*c = Cell{Type: cell.Type, Source: string(cell.Source), Count: cell.Count, Outputs: cell.Outputs}
	return json.Unmarshal(data, &c.rest)
}

// MarshalJSON implements [json.Marshaler].
func (c Cell) MarshalJSON() ([]byte, error) {
	fields := Object{"metadata": encode(Object{})}
	maps.Copy(fields, c.rest)
	fields["cell_type"], fields["source"] = encode(c.Type), encode(Text(c.Source))
	if c.Type == "code" {
		fields["execution_count"], fields["outputs"] = encode(c.Count), encode(append([]Output{}, c.Outputs...))
	}
	return encode(fields), nil
}

// Attachment returns the forms of an image that was pasted into a Markdown cell.
func (c Cell) Attachment(name string) Object {
	var attachments map[string]Object
	if json.Unmarshal(c.rest["attachments"], &attachments) != nil {
		return nil
	}
	return attachments[name]
}

// cellMetadata is the part of a cell's metadata that pavlov acts on.
type cellMetadata struct {
	Tags    []string
	Jupyter struct {
		SourceHidden bool `json:"source_hidden"`
	}
}

func (c Cell) metadata() cellMetadata {
	var m cellMetadata
	_ = json.Unmarshal(c.rest["metadata"], &m) // an entry of the wrong type is left out, and the rest are read
	return m
}

// SourceHidden reports whether the cell's code is collapsed in Jupyter.
func (c Cell) SourceHidden() bool { return c.metadata().Jupyter.SourceHidden }

// Text is a string that a notebook may store as a list of lines.
type Text string

// UnmarshalJSON implements [json.Unmarshaler].
func (t *Text) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, (*string)(t))
	}
	var lines []string
	err := json.Unmarshal(data, &lines)
	*t = Text(strings.Join(lines, ""))
	return err
}

// MarshalJSON implements [json.Marshaler].
func (t Text) MarshalJSON() ([]byte, error) {
	return encode(slices.AppendSeq([]string{}, strings.Lines(string(t)))), nil
}

// Text returns a value that is text, or "" if there is none.
func (o Object) Text(key string) string {
	var t Text
	if json.Unmarshal(o[key], &t) != nil {
		return ""
	}
	return string(t)
}

// encode writes JSON as Jupyter does, without escaping HTML. A value that JSON
// cannot hold, such as NaN, becomes null.
func encode(value any) json.RawMessage {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	if e.Encode(value) != nil {
		return json.RawMessage("null")
	}
	return bytes.TrimSpace(b.Bytes())
}
