package local

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/go-pavlov/pavlov/kernelext/cell/machine"
)

const artistPath = machine.Kernelext + "/internal/artist"

// An artist is the process that draws the cells' figures. It is built from the
// library that the cells import, and again whenever that changes.
type artist struct {
	edition int // of the packages, when it was built
	dismiss context.CancelFunc
	ready   chan struct{} // closed once it has started or failed to
	gone    chan struct{} // closed once it has exited
	err     error
	to      *gob.Encoder
	from    *gob.Decoder
}

// prepareArtist starts one in the background, unless the present one will do.
func (m *Machine) prepareArtist() {
	if a := m.artist; a != nil && a.edition == m.edition {
		select {
		case <-a.gone:
		default:
			return
		}
	}
	m.dismissArtist()
	ctx, cancel := context.WithCancel(context.Background())
	a := &artist{edition: m.edition, dismiss: cancel, ready: make(chan struct{}), gone: make(chan struct{})}
	m.artist = a
	program := filepath.Join(m.root, "artist")
	// Unlike "go build", "go run" caches what it links, which spares each later notebook the work.
	build := m.goProcess("run", "-mod=readonly", "-buildvcs=false", "-exec", "cp", artistPath, program)
	go func() {
		defer close(a.gone)
		cmd := exec.CommandContext(ctx, program)
		// macOS remembers a file's signature, and kills a program that was copied over
		// one that has run. Go's linker removes a cell's old program in the same way.
		a.err = os.RemoveAll(program)
		if a.err == nil {
			_, a.err = build.output(ctx)
		}
		if a.err == nil {
			a.err = a.start(cmd)
		}
		close(a.ready)
		if a.err == nil {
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

func (m *Machine) dismissArtist() {
	if m.artist != nil {
		m.artist.dismiss()
		<-m.artist.gone
	}
}

// draw passes a cell's request to the artist and returns its answer.
func (m *Machine) draw(ctx context.Context, request []byte) (answer []byte, err error) {
	m.prepareArtist()
	a := m.artist
	defer context.AfterFunc(ctx, a.dismiss)()
	<-a.ready
	if a.err != nil {
		return nil, a.err
	}
	if err = a.to.Encode(request); err == nil {
		err = a.from.Decode(&answer)
	}
	if err != nil {
		m.dismissArtist()
		return nil, fmt.Errorf("drawing the figure failed: %w", err)
	}
	return answer, nil
}

// withUsual adds to a cell's imports what only the artist is made of, so that edits
// to it are noticed, and the charts, so that the next cell need not ask for them.
func withUsual(imports []string) []string {
	if slices.Contains(imports, machine.Kernelext) {
		return append(slices.Clip(imports), artistPath, machine.Kernelext+"/render", machine.Library+"/conditioning/chart")
	}
	return imports
}
