package notebook

import (
	"encoding/json"
	"strings"

	"github.com/go-pavlov/pavlov/kernelext/cell"
	"github.com/go-pavlov/pavlov/kernelext/internal/pipe"
)

// An Output is one thing that a cell showed: a "stream", "display_data" or an
// "error". Other kernels also make an "execute_result".
type Output struct {
	Data      Object   `json:"data"`
	ErrorName string   `json:"ename"`
	Error     string   `json:"evalue"`
	Count     *int     `json:"execution_count"`
	Metadata  Object   `json:"metadata"`
	Name      string   `json:"name"`
	Type      string   `json:"output_type"`
	Text      Text     `json:"text"`
	Traceback []string `json:"traceback"`
}

// MarshalJSON implements [json.Marshaler]. The format demands every field of an
// output's type, even an empty one, and allows no others.
func (o Output) MarshalJSON() ([]byte, error) {
	fields := map[string]any{"output_type": o.Type}
	switch o.Type {
	case "stream":
		fields["name"], fields["text"] = o.Name, o.Text
	case "error":
		fields["ename"], fields["evalue"], fields["traceback"] = o.ErrorName, o.Error, o.Traceback
	case "execute_result":
		fields["data"], fields["metadata"], fields["execution_count"] = o.Data, o.Metadata, o.Count
	default:
		fields["data"], fields["metadata"] = o.Data, o.Metadata
	}
	return encode(fields), nil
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

// A recorder is the [cell.Sink] that builds a cell's outputs.
type recorder struct {
	outputs []Output
	open    strings.Builder // the text of the last output, if it is a stream
	places  map[string]int  // in outputs, by display id
}

func (r *recorder) Stream(name, text string) {
	if n := len(r.outputs); n == 0 || r.outputs[n-1].Name != name {
		r.outputs = append(r.outputs, Output{Type: "stream", Name: name})
		r.open.Reset()
	}
	r.open.WriteString(text)
	r.outputs[len(r.outputs)-1].Text = Text(r.open.String())
}

func (r *recorder) Display(d cell.Display) error {
	o := Output{Type: "display_data", Data: Object{}, Metadata: Object{}}
	for mime, value := range d.Data {
		if text, ok := value.(string); ok && (strings.HasPrefix(mime, "text/") || mime == "image/svg+xml") {
			value = Text(text)
		}
		o.Data[mime] = encode(value)
	}
	for key, value := range d.Metadata {
		o.Metadata[key] = encode(value)
	}
	if i, update := r.places[d.DisplayID]; update {
		r.outputs[i] = o
		return nil
	}
	if d.DisplayID != "" {
		r.places[d.DisplayID] = len(r.outputs)
	}
	r.outputs = append(r.outputs, o)
	return nil
}
