// Command artist draws figures for a notebook's cells. The cell engine builds
// it from the same copy of the library as the cells, and keeps it running.
//
// Standard input is a gob stream of requests, each a gob-encoded list of
// figures, and standard output a stream of gob-encoded replies.
package main

import (
	"bytes"
	"encoding/gob"
	"log"
	"os"

	"github.com/go-pavlov/pavlov/kernelext/figure"
	"github.com/go-pavlov/pavlov/kernelext/internal/picture"
)

func main() {
	in, out := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	for {
		var request []byte
		if in.Decode(&request) != nil {
			return // the engine has closed, or died
		}
		var figures []figure.Figure
		var reply picture.Reply
		err := gob.NewDecoder(bytes.NewReader(request)).Decode(&figures)
		if err == nil {
			reply.Pictures, err = picture.Draw(figures, nil)
		}
		if err != nil {
			reply = picture.Reply{Err: err.Error()}
		}
		var answer bytes.Buffer
		if err := gob.NewEncoder(&answer).Encode(reply); err != nil {
			log.Fatal(err)
		}
		if out.Encode(answer.Bytes()) != nil {
			return
		}
	}
}
