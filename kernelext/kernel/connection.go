package kernel

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"

	"github.com/go-zeromq/zmq4"
)

// A connection is the file in which Jupyter says where a kernel must listen.
type connection struct {
	Transport, IP, Key string
	Scheme             string `json:"signature_scheme"`
	Shell              int    `json:"shell_port"`
	Control            int    `json:"control_port"`
	Stdin              int    `json:"stdin_port"`
	IOPub              int    `json:"iopub_port"`
	Heartbeat          int    `json:"hb_port"`
}

func readConnection(path string) (c connection, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	switch err = json.Unmarshal(data, &c); {
	case err != nil:
	case c.IP == "" || c.Transport != "tcp" && c.Transport != "ipc":
		err = errors.New(`it needs an "ip", and a "transport" of tcp or ipc`)
	case c.Key != "" && c.Scheme != "hmac-sha256":
		err = fmt.Errorf("signature scheme %q is not supported", c.Scheme)
	}
	if err != nil {
		err = fmt.Errorf("connection file %s: %w", path, err)
	}
	return c, err
}

type sockets struct{ shell, control, stdin, iopub, heartbeat zmq4.Socket }

// listen opens the sockets, which last as long as ctx.
func (c connection) listen(ctx context.Context) (sockets, error) {
	var errs []error
	open := func(socket zmq4.Socket, port int) zmq4.Socket {
		endpoint := "tcp://" + net.JoinHostPort(c.IP, strconv.Itoa(port))
		if c.Transport == "ipc" {
			endpoint = fmt.Sprintf("ipc://%s-%d", c.IP, port)
		}
		errs = append(errs, socket.Listen(endpoint))
		context.AfterFunc(ctx, func() { _ = socket.Close() })
		return socket
	}
	// IOPub comes first, so that a client which reaches the others misses nothing.
	s := sockets{iopub: open(zmq4.NewPub(ctx), c.IOPub)}
	s.heartbeat, s.stdin = open(zmq4.NewRep(ctx), c.Heartbeat), open(zmq4.NewRouter(ctx), c.Stdin)
	s.control, s.shell = open(zmq4.NewRouter(ctx), c.Control), open(zmq4.NewRouter(ctx), c.Shell)
	return s, errors.Join(errs...)
}
