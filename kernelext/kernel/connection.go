package kernel

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/go-pavlov/pavlov/kernelext/kernel/internal/zmtp"
)

// A connection is the file in which Jupyter says where a kernel must listen.
type connection struct {
	Transport, IP, Key string
	Scheme             string `json:"signature_scheme"`
	CurveKey           string `json:"curve_secretkey"`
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
	case c.CurveKey != "":
		err = errors.New(`it asks for CurveZMQ encryption, which this kernel does not have: run "pavlov kernel install" again, and set Jupyter's transport_encryption to "auto"`)
	}
	if err != nil {
		err = fmt.Errorf("connection file %s: %w", path, err)
	}
	return c, err
}

// What a client may do, whether or not it has the key.
const (
	handshakeTime = 10 * time.Second // a real client takes a millisecond, unless the machine is swamped
	maxRequest    = 32 << 20         // bytes: far more than anyone types or pastes into a cell
	maxBacklog    = 128 << 20        // bytes: more than all that one cell may show, once encoded
)

// listen opens the socket at a port.
func (c connection) listen(port int, socketType string, receive func(*zmtp.Peer, [][]byte)) (*zmtp.Socket, error) {
	network, address := "tcp", net.JoinHostPort(c.IP, strconv.Itoa(port))
	switch {
	case c.Transport == "ipc":
		network, address = "unix", fmt.Sprintf("%s-%d", c.IP, port)
		_ = os.Remove(address) // a kernel that was killed leaves its socket behind for the one that replaces it
	case c.IP == "*":
		address = net.JoinHostPort("", strconv.Itoa(port))
	}
	listener, err := net.Listen(network, address)
	if err != nil {
		return nil, err
	}
	config := zmtp.Config{Type: socketType, Handshake: handshakeTime, MaxMessage: zmtp.SmallMessage, MaxBacklog: maxBacklog, Receive: receive}
	switch socketType {
	case "ROUTER":
		config.MaxMessage = maxRequest
	case "REP":
		config.MaxBacklog = zmtp.SmallMessage // a client waits for each heartbeat before sending the next
	}
	return zmtp.Serve(listener, config), nil
}
