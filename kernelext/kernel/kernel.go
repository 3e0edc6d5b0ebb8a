// Package kernel serves Jupyter's messaging protocol 5.3 over package cell.
package kernel

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/go-pavlov/pavlov/kernelext/cell"
	"github.com/go-pavlov/pavlov/kernelext/kernel/internal/zmtp"
)

// maxQueued is how many requests may wait their turn, and how many replies their client.
const maxQueued = 10_000

type kernel struct {
	wire
	iopub    func(frames [][]byte) // sends to every client
	engine   func() (*cell.Engine, error)
	queue    chan *request // from the shell socket
	count    int           // of executions
	displays map[string]bool
	edits    edits
	shutdown context.CancelFunc
	complain sync.Once

	mu        sync.Mutex
	interrupt context.CancelCauseFunc // of the request in hand
}

// Serve runs a kernel on the sockets that a connection file names, until it is
// told to shut down or ctx ends. A signal on interrupts stops the running cell.
func Serve(ctx context.Context, connectionFile string, interrupts <-chan os.Signal) error {
	c, err := readConnection(connectionFile)
	if err != nil {
		return err
	}
	k := newKernel(func() (*cell.Engine, error) { return cell.New(context.Background(), cell.Config{Dir: "."}) })
	k.key = []byte(c.Key)
	ctx, k.shutdown = context.WithCancel(ctx)
	defer k.shutdown()

	sockets, err := k.listen(c)
	defer func() {
		deadline := time.Now().Add(time.Second / 2) // for the last replies to leave
		for _, s := range sockets {
			s.Close(deadline)
		}
	}()
	if err != nil {
		return err
	}
	go func() {
		for range interrupts {
			k.interruptCell()
		}
	}()
	return k.work(ctx)
}

func newKernel(engine func() (*cell.Engine, error)) *kernel {
	k := &kernel{engine: sync.OnceValues(engine), queue: make(chan *request, maxQueued), displays: map[string]bool{}, interrupt: func(error) {}}
	k.session, k.edits.numbers = rand.Text(), map[string][]int{}
	return k
}

// work handles the queued requests until ctx ends, and then closes the engine.
func (k *kernel) work(ctx context.Context) error {
	for ctx.Err() == nil {
		select {
		case r := <-k.queue:
			k.handle(ctx, r)
		case <-ctx.Done():
		}
	}
	engine, err := k.engine()
	if err != nil {
		return err
	}
	return engine.Close()
}

// listen opens the sockets. With an error it returns those that it did open.
func (k *kernel) listen(c connection) (sockets []*zmtp.Socket, err error) {
	// IOPub comes first, so that a client which reaches the others misses nothing.
	iopub, err := c.listen(c.IOPub, "PUB", nil)
	if err != nil {
		return nil, err
	}
	k.iopub = iopub.Publish
	sockets = append(sockets, iopub)
	for _, channel := range []struct {
		port       int
		socketType string
		receive    func(*zmtp.Peer, [][]byte)
	}{
		{c.Heartbeat, "REP", (*zmtp.Peer).Send},
		{c.Stdin, "ROUTER", nil}, // the kernel never asks for input
		{c.Control, "ROUTER", k.signed(k.answerNow)},
		{c.Shell, "ROUTER", k.signed(k.takeFromShell)},
	} {
		s, err := c.listen(channel.port, channel.socketType, channel.receive)
		if err != nil {
			return sockets, err
		}
		sockets = append(sockets, s)
	}
	return sockets, nil
}

// signed makes a receiver that delivers only the messages with a valid signature.
func (k *kernel) signed(deliver func(*request)) func(*zmtp.Peer, [][]byte) {
	var replies router
	return func(from *zmtp.Peer, frames [][]byte) {
		r, err := k.decode(frames)
		if err != nil {
			// Once, so that a stranger cannot fill the log.
			k.complain.Do(func() { log.Print("pavlov: dropped a message, and will not mention others: ", err) })
			return
		}
		r.replyTo = func(reply [][]byte) { replies.send(from, r, reply) }
		r.missed = replies.admit(from)
		deliver(r)
	}
}

// takeFromShell queues a request. Some front ends send an interrupt or a shutdown
// here, not on the control socket, and those must not wait for the running cell.
func (k *kernel) takeFromShell(r *request) {
	if r.kind == "interrupt_request" || r.kind == "shutdown_request" {
		k.answerNow(r)
	} else {
		k.queue <- r
	}
}

func (k *kernel) answerNow(r *request) { k.busy(r, func() { k.answer(r) }) }

func (k *kernel) publish(parent *request, kind string, content object) {
	frames, err := k.encode([][]byte{[]byte(kind)}, parent, kind, content)
	if err != nil {
		log.Printf("pavlov: cannot publish %s: %v", kind, err)
		return
	}
	k.iopub(frames)
}

func (k *kernel) reply(r *request, content object) {
	if content["status"] == nil {
		content["status"] = "ok"
	}
	frames, err := k.encode(r.route, r, strings.TrimSuffix(r.kind, "request")+"reply", content)
	if err != nil {
		log.Printf("pavlov: cannot answer %s: %v", r.kind, err)
		return
	}
	r.replyTo(frames)
}

// busy does the work of a request. A fault in it fails that request alone, and
// the user keeps the kernel with all that it remembers.
func (k *kernel) busy(r *request, work func()) {
	for _, missed := range r.missed {
		k.finishAgain(missed)
	}
	k.publish(r, "status", object{"execution_state": "busy"})
	defer k.publish(r, "status", object{"execution_state": "idle"})
	defer func() {
		if fault := recover(); fault != nil {
			log.Printf("pavlov: %s: %v\n%s", r.kind, fault, debug.Stack())
			err := fmt.Errorf("a fault in pavlov's kernel, whose log has the details: %v", fault)
			reply := errorReply(err)
			if r.kind == "execute_request" {
				k.publish(r, "error", errorOutput(err))
				reply["execution_count"] = k.count
			}
			k.reply(r, reply)
		}
	}()
	work()
}

// finishAgain announces the end of a request whose client was away the first
// time. JupyterLab waits for that as well as for the reply.
func (k *kernel) finishAgain(r *request) {
	if r.ran && !r.content.Silent {
		const note = "This cell ended while the connection was down, so its output may be incomplete.\n"
		k.publish(r, "stream", object{"name": "stderr", "text": note})
	}
	k.publish(r, "status", object{"execution_state": "idle"})
}

func (k *kernel) interruptCell() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.interrupt(errors.New("interrupted"))
}

// handle deals with one request from the shell socket.
func (k *kernel) handle(ctx context.Context, r *request) {
	interruptible, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	k.mu.Lock()
	k.interrupt = cancel
	k.mu.Unlock()

	var doomed []*request
	k.busy(r, func() {
		switch r.kind {
		case "execute_request":
			doomed = k.execute(interruptible, r)
		case "complete_request", "inspect_request":
			k.assist(interruptible, r)
		default:
			k.answer(r)
		}
	})
	for _, next := range doomed {
		if next.kind == "execute_request" {
			// With an execution count, the cell would look as if it had passed.
			k.busy(next, func() { k.reply(next, object{"status": "aborted"}) })
		} else {
			k.handle(ctx, next)
		}
	}
}

// answer deals with the requests that need no engine, from either socket.
func (k *kernel) answer(r *request) {
	switch r.kind {
	case "kernel_info_request":
		k.reply(r, object{
			"protocol_version": protocolVersion, "implementation": "pavlov", "implementation_version": "1.0.0",
			"banner": "pavlov's Go kernel. %help lists its commands.", "help_links": []object{},
			"language_info": object{
				"name": "go", "version": strings.TrimPrefix(runtime.Version(), "go"), "mimetype": "text/x-go", "file_extension": ".go",
			},
		})
	case "is_complete_request":
		reply := object{"status": cell.Completeness(r.content.Code)}
		if reply["status"] == "incomplete" {
			reply["indent"] = ""
		}
		k.reply(r, reply)
	case "history_request":
		k.reply(r, object{"history": []object{}})
	case "comm_info_request":
		k.reply(r, object{"comms": object{}})
	case "interrupt_request":
		k.interruptCell()
		k.reply(r, object{})
	case "shutdown_request":
		k.reply(r, object{"restart": r.content.Restart})
		k.shutdown()
	}
}

// assist answers Tab and Shift-Tab. The protocol counts the cursor in characters.
func (k *kernel) assist(ctx context.Context, r *request) {
	code := []rune(r.content.Code)
	cursor := min(max(r.content.Cursor, 0), len(code))
	before, after := string(code[:cursor]), string(code[cursor:])
	engine, err := k.engine()
	switch {
	case err != nil:
		k.reply(r, errorReply(err))
	case r.kind == "complete_request":
		names, typed := engine.Complete(ctx, before, after)
		k.reply(r, object{"matches": append([]string{}, names...), "cursor_start": cursor - len([]rune(typed)), "cursor_end": cursor, "metadata": object{}})
	default:
		data := object{}
		if help := engine.Inspect(ctx, before, after); help != "" {
			data["text/plain"] = help
		}
		k.reply(r, object{"found": len(data) > 0, "data": data, "metadata": object{}})
	}
}
