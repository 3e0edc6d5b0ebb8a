//go:build unix

package local

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/go-pavlov/pavlov/kernelext/cell/machine"
	"github.com/go-pavlov/pavlov/kernelext/internal/pipe"
)

// servePipes gives cmd its display pipes and answers them until finish is called.
func (p process) servePipes(ctx context.Context, cmd *exec.Cmd, output *output, stop func(error)) (finish func(), err error) {
	dir, err := os.MkdirTemp(p.pipeDir, "pipes")
	if err != nil {
		return nil, err
	}
	from, to := filepath.Join(dir, "to-kernel"), filepath.Join(dir, "from-kernel")
	cmd.Env = append(cmd.Env, pipe.ToKernelVariable+"="+from, pipe.FromKernelVariable+"="+to)
	reader, holdReader, readErr := makeFIFO(from, unix.O_RDONLY)
	writer, holdWriter, writeErr := makeFIFO(to, unix.O_WRONLY)
	release := func() { _, _ = holdReader.Close(), holdWriter.Close() }
	if err := errors.Join(readErr, writeErr); err != nil {
		release()
		_, _ = reader.Close(), writer.Close()
		return nil, err
	}

	conn, done := relay(reader, writer), make(chan struct{})
	go func() {
		defer close(done)
		draw := func(request []byte) ([]byte, error) { return p.draw(ctx, request) }
		err := machine.Serve(conn, conn, output.display, draw)
		programEnded := errors.Is(err, io.ErrClosedPipe) || errors.Is(err, os.ErrDeadlineExceeded)
		if err != nil && !programEnded {
			stop(err)
		}
	}()
	return func() {
		release()
		_ = conn.SetDeadline(time.Now().Add(grace)) // a process outside the group may have the pipes open
		<-done
		_, _ = conn.Close(), os.RemoveAll(dir)
	}, nil
}

// makeFIFO makes a named pipe and opens one end of it. Until hold is closed, the
// pipe behaves as if its other end were open, whatever the program does.
func makeFIFO(path string, mode int) (end, hold *os.File, err error) {
	if err := unix.Mkfifo(path, 0o600); err != nil {
		return nil, nil, err
	}
	// Opening for both reading and writing never blocks, and nor does opening after that.
	if hold, err = os.OpenFile(path, os.O_RDWR, 0); err != nil {
		return nil, nil, err
	}
	// Unlike os.OpenFile, this gives the same kind of file on every system: one that blocks.
	fd, err := unix.Open(path, mode|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, hold, err
	}
	return os.NewFile(uintptr(fd), path), hold, nil
}

// relay joins two named pipes to a connection in memory, because that can have
// a deadline and on macOS they cannot. It closes each once it has done with it.
func relay(reader, writer *os.File) net.Conn {
	near, far := net.Pipe()
	go func() {
		_, _ = io.Copy(far, reader)
		_, _ = far.Close(), reader.Close()
	}()
	go func() {
		_, _ = io.Copy(writer, far)
		_ = writer.Close()
	}()
	return near
}
