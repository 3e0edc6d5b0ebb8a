// Package kernel serves Jupyter's messaging protocol 5.3 over package cell.
package kernel

import (
	"context"
	"crypto/rand"
	"errors"
	"log"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"

	"github.com/go-pavlov/pavlov/kernelext/cell"
)

type kernel struct {
	wire
	sockets
	engine   func() (*cell.Engine, error)
	queue    chan *request // from the shell socket
	count    int           // of executions
	displays map[string]bool
	shutdown context.CancelFunc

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
	open, closeSockets := context.WithCancel(context.WithoutCancel(ctx))
	defer closeSockets()
	k := &kernel{queue: make(chan *request, 10_000), displays: map[string]bool{}, interrupt: func(error) {}}
	k.key, k.session = []byte(c.Key), rand.Text()
	if k.sockets, err = c.listen(open); err != nil {
		return err
	}
	ctx, k.shutdown = context.WithCancel(ctx)
	defer k.shutdown()
	k.engine = sync.OnceValues(func() (*cell.Engine, error) { return cell.New(open, cell.Config{Dir: "."}) })

	go k.echoHeartbeats(open)
	go k.receive(open, k.shell, func(r *request) { k.queue <- r })
	go k.receive(open, k.control, func(r *request) { k.busy(r, func() { k.answer(r) }) })
	go func() {
		for range interrupts {
			k.interruptCell()
		}
	}()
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
	time.Sleep(20 * time.Millisecond) // IOPub has a queue of its own, and no way to flush it
	return engine.Close()
}

func (k *kernel) echoHeartbeats(ctx context.Context) {
	for ctx.Err() == nil {
		if ping, err := k.heartbeat.Recv(); err == nil {
			_ = k.heartbeat.Send(ping) // its sender has gone
		}
	}
}

func (k *kernel) receive(ctx context.Context, socket zmq4.Socket, deliver func(*request)) {
	for ctx.Err() == nil {
		message, err := socket.Recv()
		if err != nil {
			continue
		}
		if r, err := k.decode(socket, message.Frames); err != nil {
			log.Print("pavlov: dropped a message: ", err)
		} else {
			deliver(r)
		}
	}
}

func (k *kernel) publish(parent *request, kind string, content object) {
	if err := k.send(k.iopub, [][]byte{[]byte(kind)}, parent, kind, content); err != nil {
		log.Printf("pavlov: cannot publish %s: %v", kind, err)
	}
}

func (k *kernel) reply(r *request, content object) {
	if content["status"] == nil {
		content["status"] = "ok"
	}
	if err := k.send(r.socket, r.route, r, strings.TrimSuffix(r.kind, "request")+"reply", content); err != nil {
		log.Printf("pavlov: cannot answer %s: %v", r.kind, err)
	}
}

func (k *kernel) busy(r *request, work func()) {
	k.publish(r, "status", object{"execution_state": "busy"})
	work()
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
			k.busy(next, func() { k.reply(next, object{"status": "aborted", "execution_count": k.count}) })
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
			"protocol_version": protocolVersion, "implementation": "pavlov", "implementation_version": "1",
			"banner": "pavlov's Go kernel. %help lists its commands.", "help_links": []object{},
			"language_info": object{"name": "go", "version": runtime.Version(), "mimetype": "text/x-go", "file_extension": ".go"},
		})
	case "is_complete_request":
		k.reply(r, object{"status": cell.Completeness(r.content.Code), "indent": ""})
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
		k.reply(r, failure(err))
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
