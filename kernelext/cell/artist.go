package cell

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
)

const (
	kernelextPath = "github.com/go-pavlov/pavlov/kernelext"
	artistPath    = kernelextPath + "/internal/artist"
)

// An artist is the process that draws the cells' figures. It is built from the
// library that the cells import, and again whenever that changes.
type artist struct {
	load    int // of the package cache, when it was built
	dismiss context.CancelFunc
	ready   chan struct{} // closed once it has started or failed to
	gone    chan struct{} // closed once it has exited
	err     error
	to      *gob.Encoder
	from    *gob.Decoder
}

// prepareArtist starts one in the background, unless the present one will do.
func (e *Engine) prepareArtist() {
	if a := e.artist; a != nil && a.load == e.packages.loads {
		select {
		case <-a.gone:
		default:
			return
		}
	}
	e.dismissArtist()
	ctx, cancel := context.WithCancel(context.Background())
	a := &artist{load: e.packages.loads, dismiss: cancel, ready: make(chan struct{}), gone: make(chan struct{})}
	e.artist = a
	program, dir, env := filepath.Join(e.root, "artist"), e.moduleDir(), e.environment()
	go func() {
		defer close(a.gone)
		cmd := exec.CommandContext(ctx, program)
		if _, a.err = tool(ctx, dir, env, []string{"go", "build", "-mod=readonly", "-buildvcs=false", stripped, "-o", program, artistPath}); a.err == nil {
			a.err = a.start(cmd)
		}
		if close(a.ready); a.err == nil {
			_ = cmd.Wait() // draw notices if it dies
		}
	}()
}

func (a *artist) start(cmd *exec.Cmd) error {
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	a.to, a.from = gob.NewEncoder(in), gob.NewDecoder(out)
	return errors.Join(inErr, outErr, cmd.Start())
}

func (e *Engine) dismissArtist() {
	if e.artist != nil {
		e.artist.dismiss()
		<-e.artist.gone
	}
}

// draw passes a cell's request to the artist and returns its answer.
func (e *Engine) draw(ctx context.Context, request []byte) (answer []byte, err error) {
	e.prepareArtist()
	a := e.artist
	defer context.AfterFunc(ctx, a.dismiss)()
	if <-a.ready; a.err != nil {
		return nil, a.err
	}
	if err = a.to.Encode(request); err == nil {
		err = a.from.Decode(&answer)
	}
	if err != nil {
		e.dismissArtist()
		return nil, fmt.Errorf("drawing the figure failed: %w", err)
	}
	return answer, nil
}

// withArtistSources adds what only the artist is made of, so that edits to it are noticed.
func withArtistSources(imports []string) []string {
	if slices.Contains(imports, kernelextPath) {
		return append(slices.Clip(imports), artistPath, kernelextPath+"/render")
	}
	return imports
}
