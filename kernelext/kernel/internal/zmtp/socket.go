// Package zmtp is the listening side of ZeroMQ's wire protocol, ZMTP 3.0, as far
// as a Jupyter kernel needs it.
//
// Anyone on the machine can connect to a kernel's ports, so no peer is trusted.
// Each has goroutines of its own, a deadline for its handshake, and limits on
// what it may send and on how far it may fall behind.
package zmtp

import (
	"bufio"
	"bytes"
	"errors"
	"maps"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// SmallMessage is a limit with room for any handshake, subscription or heartbeat.
const SmallMessage = 4 << 10

// Config says what a socket is and what it allows each peer.
type Config struct {
	Type       string        // "ROUTER", "PUB" or "REP"
	Handshake  time.Duration // a peer that takes longer is dropped
	MaxMessage int           // bytes; a peer that sends more at once is dropped
	MaxBacklog int           // bytes; a peer that leaves more unread is dropped

	// Receive is called with each message, in order for any one peer. It may be nil.
	Receive func(from *Peer, frames [][]byte)
}

// A Socket serves all the peers that connect to one address.
type Socket struct {
	config   Config
	listener net.Listener

	mu    sync.Mutex
	peers map[*Peer]bool
}

// Serve accepts peers from a listener until the socket is closed.
func Serve(listener net.Listener, config Config) *Socket {
	s := &Socket{config: config, listener: listener, peers: map[*Peer]bool{}}
	go func() {
		for {
			conn, err := listener.Accept()
			switch {
			case errors.Is(err, net.ErrClosed):
				return
			case err != nil:
				time.Sleep(100 * time.Millisecond) // out of file descriptors, until a peer leaves
			default:
				go s.serve(conn)
			}
		}
	}()
	return s
}

func (s *Socket) serve(conn net.Conn) {
	defer func() { _ = conn.Close() }()
	if conn.SetDeadline(time.Now().Add(s.config.Handshake)) != nil {
		return
	}
	identity, err := handshake(conn, s.config.Type)
	if err != nil || conn.SetDeadline(time.Time{}) != nil {
		return
	}
	p := &Peer{Identity: identity, conn: conn, maxBacklog: s.config.MaxBacklog}
	s.mu.Lock()
	s.peers[p] = true
	s.mu.Unlock()
	defer func() {
		p.gone.Store(true)
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.peers, p)
	}()

	for r := bufio.NewReader(conn); ; {
		frames, isCommand, err := readMessage(r, s.config.MaxMessage)
		if err != nil {
			return
		}
		// A PING has a time to live, of two bytes, and then what its PONG must repeat.
		if ping, ok := bytes.CutPrefix(frames[0], []byte("\x04PING")); isCommand && ok && len(ping) >= 2 {
			p.enqueue(appendFrame(nil, commandFlag, append([]byte("\x04PONG"), ping[2:]...)))
		}
		if !isCommand && s.config.Receive != nil {
			s.config.Receive(p, frames)
		}
	}
}

func (s *Socket) connected() []*Peer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.peers))
}

// Publish sends a message to every peer, and waits for none. Topics are left to
// the subscribers, which filter for themselves; Jupyter's take everything.
func (s *Socket) Publish(frames [][]byte) {
	encoded := encodeMessage(frames)
	for _, p := range s.connected() {
		p.enqueue(encoded)
	}
}

// Close gives the peers until a deadline to take what has been sent, and then drops them.
func (s *Socket) Close(deadline time.Time) {
	_ = s.listener.Close()
	for _, p := range s.connected() {
		for p.behind() && time.Now().Before(deadline) {
			time.Sleep(time.Millisecond)
		}
		_ = p.conn.Close()
	}
}

// A Peer is one connection.
type Peer struct {
	Identity string // what it calls itself, or ""; any peer can claim any

	conn       net.Conn
	maxBacklog int
	gone       atomic.Bool

	mu      sync.Mutex
	queue   net.Buffers
	backlog int // bytes queued or being written; while there are any, write is running
}

// Gone reports whether the connection has ended.
func (p *Peer) Gone() bool { return p.gone.Load() }

// Send queues a message. It does not wait, and does nothing if the peer has gone.
func (p *Peer) Send(frames [][]byte) { p.enqueue(encodeMessage(frames)) }

func (p *Peer) enqueue(encoded []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.backlog > p.maxBacklog {
		_ = p.conn.Close() // a real client connects again by itself
		return
	}
	if p.backlog == 0 {
		go p.write()
	}
	p.queue = append(p.queue, encoded)
	p.backlog += len(encoded)
}

func (p *Peer) behind() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.backlog > 0
}

// write sends the queue until it is empty.
func (p *Peer) write() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.queue) > 0 {
		batch, size := p.queue, p.backlog
		p.queue = nil
		p.mu.Unlock()
		if _, err := batch.WriteTo(p.conn); err != nil {
			_ = p.conn.Close()
		}
		p.mu.Lock()
		p.backlog -= size
	}
}
