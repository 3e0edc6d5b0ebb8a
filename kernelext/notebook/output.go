package notebook

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/go-pavlov/pavlov/kernelext/cell"
	"github.com/go-pavlov/pavlov/kernelext/internal/pipe"
)

// An Output is one thing that a cell showed: a "stream", "display_data" or an
// "error". The fields are in the alphabetical order in which Jupyter writes them.
type Output struct {
	Data      Object   `json:"data,omitzero"`
	ErrorName string   `json:"ename,omitzero"`
	Error     string   `json:"evalue,omitzero"`
	Count     *int     `json:"execution_count,omitzero"`
	Metadata  Object   `json:"metadata,omitzero"`
	Name      string   `json:"name,omitzero"`
	Type      string   `json:"output_type"`
	Text      Text     `json:"text,omitzero"`
	Traceback []string `json:"traceback,omitzero"`
}

// A Claim is the finding of one kernelext.Check.
type Claim struct {
	Text, Verdict string
	Evidence      []string
}

// Claim returns the finding that the output shows, if it shows one.
func (o Output) Claim() (Claim, bool) {
	var fields Object
	if json.Unmarshal(o.Metadata[pipe.ClaimKey], &fields) != nil {
		return Claim{}, false
	}
	return Claim{fields.Text(pipe.TextKey), fields.Text(pipe.VerdictKey), strings.Split(fields.Text(pipe.EvidenceKey), "\n")}, true
}

// What one cell may show. Text past the limit is dropped; displays past theirs stop the cell.
const (
	maxStreamBytes  = 1 << 20
	maxDisplayBytes = 64 << 20
)

// A recorder is the [cell.Sink] that builds a cell's outputs.
type recorder struct {
	outputs  []Output
	open     strings.Builder // the text of the last output, if it is a stream
	streamed int
	sizes    []int          // of each output's data
	shown    int            // their sum
	places   map[string]int // in outputs, by display id
}

func (r *recorder) Stream(name, text string) {
	room := maxStreamBytes - r.streamed
	if room < 0 {
		return
	}
	if r.streamed += len(text); len(text) > room {
		text = text[:room] + "\n[The rest of this cell's text is left out.]\n"
	}
	if n := len(r.outputs); n == 0 || r.outputs[n-1].Name != name {
		r.outputs, r.sizes = append(r.outputs, Output{Type: "stream", Name: name}), append(r.sizes, 0)
		r.open.Reset()
	}
	r.open.WriteString(text)
	r.outputs[len(r.outputs)-1].Text = Text(r.open.String())
}

func (r *recorder) Display(d cell.Display) error {
	o, size := Output{Type: "display_data", Data: Object{}, Metadata: Object{}}, 100
	for mime, value := range d.Data {
		if text, ok := value.(string); ok && (strings.HasPrefix(mime, "text/") || mime == "image/svg+xml") {
			value = Text(text)
		}
		o.Data[mime] = encode(value)
		size += len(o.Data[mime])
	}
	for key, value := range d.Metadata {
		o.Metadata[key] = encode(value)
	}
	i, update := r.places[d.DisplayID]
	if !update {
		i = len(r.outputs)
		r.outputs, r.sizes = append(r.outputs, o), append(r.sizes, 0)
	}
	if d.DisplayID != "" {
		r.places[d.DisplayID] = i
	}
	r.shown += size - r.sizes[i]
	if r.outputs[i], r.sizes[i] = o, size; r.shown > maxDisplayBytes {
		return errors.New("stopped after showing 64 MiB, the limit for one cell")
	}
	return nil
}
