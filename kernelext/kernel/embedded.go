package kernel

import (
	"context"

	"github.com/go-pavlov/pavlov/kernelext/cell"
)

// An Embedded kernel has no sockets. It is for a front end that hands it
// messages directly, as JupyterLite does in a browser.
type Embedded struct {
	kernel *kernel
	send   func(Message)
}

// A Message is one that a kernel sends. All but its channel is JSON.
type Message struct {
	Channel                 string // "shell" or "iopub"
	Header, Parent, Content []byte
}

// Embed starts a kernel, which closes the engine when it is told to shut down.
// It then calls closed with the result.
func Embed(engine *cell.Engine, send func(Message), closed func(error)) *Embedded {
	e := &Embedded{kernel: newKernel(func() (*cell.Engine, error) { return engine, nil }), send: send}
	e.kernel.iopub = e.channel("iopub")
	ctx, shutdown := context.WithCancel(context.Background())
	e.kernel.shutdown = shutdown
	go func() { closed(e.kernel.work(ctx)) }()
	return e
}

// Receive takes a request, given its header, metadata and content as JSON. It does not wait for the reply.
func (e *Embedded) Receive(header, metadata, content []byte) error {
	r, err := e.kernel.decode([][]byte{[]byte(delimiter), nil, header, nil, metadata, content})
	if err != nil {
		return err
	}
	r.replyTo = e.channel("shell")
	e.kernel.takeFromShell(r)
	return nil
}

// channel returns what stands in for a socket.
func (e *Embedded) channel(name string) func(frames [][]byte) {
	return func(frames [][]byte) {
		parts := frames[len(frames)-4:] // the third is the metadata, which is always empty
		e.send(Message{Channel: name, Header: parts[0], Parent: parts[1], Content: parts[3]})
	}
}
