//go:build pavlov_artist

package picture

import (
	"bytes"
	"encoding/gob"
	"errors"

	"github.com/go-pavlov/pavlov/kernelext/figure"
)

// Draw asks the kernel's artist to draw the figures. Our engine builds cells
// with this file, which spares each of them linking gonum/plot.
func Draw(figures []figure.Figure, ask func(request []byte) ([]byte, error)) ([]Picture, error) {
	for _, f := range figures {
		if f.Err != nil {
			return nil, f.Err // gob cannot carry it
		}
	}
	var request bytes.Buffer
	if err := gob.NewEncoder(&request).Encode(figures); err != nil {
		return nil, err
	}
	answer, err := ask(request.Bytes())
	if err != nil {
		return nil, err
	}
	var reply Reply
	if err := gob.NewDecoder(bytes.NewReader(answer)).Decode(&reply); err != nil {
		return nil, err
	}
	if reply.Err != "" {
		return nil, errors.New(reply.Err)
	}
	return reply.Pictures, nil
}
