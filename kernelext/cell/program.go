package cell

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"github.com/go-pavlov/pavlov/kernelext/internal/pipe"
)

// runProgram runs a built cell. If it fails, the error quotes its last words.
func (x *execution) runProgram(ctx context.Context) error {
	out := &lastWords{Sink: x.out}
	p := process{dir: x.Dir, env: x.environment(), args: append([]string{x.program()}, x.args...), timeout: x.Timeout, pipeDir: x.root, draw: x.draw}
	err := p.run(ctx, out)
	if _, exited := errors.AsType[*exec.ExitError](err); exited && strings.TrimSpace(out.stderr) != "" {
		return failure{strings.TrimSpace(out.stderr), err}
	}
	return err
}

// Traceback returns the lines to show for an error from [Engine.Execute]. A
// program that failed has already shown its own words, so they are not repeated.
func Traceback(err error) []string {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return []string{exit.Error()}
	}
	return strings.Split(err.Error(), "\n")
}

// lastWords passes output on, and keeps the end of standard error.
type lastWords struct {
	Sink
	stderr string
}

func (w *lastWords) Stream(name, text string) {
	const kept = 4000 // bytes
	if name == "stderr" {
		w.stderr += text
		w.stderr = w.stderr[max(0, len(w.stderr)-kept):]
		text = pipe.NamePositions(text)
	}
	w.Sink.Stream(name, text)
}

// serve answers a program's display pipe until it closes. It calls deliver for
// each display, and with nil when the program asks for a flush.
func (p process) serve(ctx context.Context, from io.Reader, to io.Writer, deliver func(*Display) error) error {
	if err := pipe.Register(); err != nil {
		return err
	}
	decoder, encoder := gob.NewDecoder(from), gob.NewEncoder(to)
	for {
		var d Display
		err := decoder.Decode(&d)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("the cell sent something that needs GoNB: %w", err)
		}
		switch comm, isComm := d.Data[pipe.CommKey].(pipe.CommValue); {
		case !isComm:
			err = deliver(&d)
		case comm.Address == pipe.SyncAddress:
			err = errors.Join(deliver(nil), encoder.Encode(pipe.CommValue{Address: pipe.AckAddress, Value: comm.Value}))
		case comm.Address == pipe.DrawAddress:
			request, _ := comm.Value.([]byte)
			if comm.Value, err = p.draw(ctx, request); err == nil {
				err = encoder.Encode(comm)
			}
		default:
			err = errors.New("widgets need GoNB")
		}
		if err != nil {
			return err
		}
	}
}
