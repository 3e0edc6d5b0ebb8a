package kernel

import (
	"slices"
	"sync"

	"github.com/go-pavlov/pavlov/kernelext/kernel/internal/zmtp"
)

// A router takes one socket's replies to their clients. A client outlives its
// connections: jupyter_server makes new ones, under the same identity, for a tab
// that has dropped. Anyone can claim an identity, so a connection counts as the
// client's only once it has signed a message.
type router struct {
	mu     sync.Mutex
	signed []*zmtp.Peer // in the order in which they last signed
	held   []heldReply  // oldest first
}

// A heldReply fell due while its client had no connection.
type heldReply struct {
	identity string
	request  *request
	frames   [][]byte
}

// admit notes that a connection has signed a message, and sends it the replies
// that were held for its client. It returns the requests that they answer.
func (ro *router) admit(peer *zmtp.Peer) (answered []*request) {
	if peer.Identity == "" {
		return nil
	}
	ro.mu.Lock()
	defer ro.mu.Unlock()
	ro.signed = slices.DeleteFunc(ro.signed, func(p *zmtp.Peer) bool { return p == peer || p.Gone() })
	ro.signed = append(ro.signed, peer)

	var others []heldReply
	for _, reply := range ro.held {
		if reply.identity == peer.Identity {
			peer.Send(reply.frames)
			answered = append(answered, reply.request)
		} else {
			others = append(others, reply)
		}
	}
	ro.held = others
	return answered
}

// send gives a reply to the connection that asked and, if that is another, to
// the one that last signed under its identity. The first may be dead and not yet
// closed, or the two may be separate clients, and there is no telling which.
func (ro *router) send(asker *zmtp.Peer, r *request, frames [][]byte) {
	ro.mu.Lock()
	defer ro.mu.Unlock()
	asker.Send(frames)
	if asker.Identity == "" {
		return
	}
	for _, peer := range slices.Backward(ro.signed) {
		if peer.Identity == asker.Identity && !peer.Gone() {
			if peer != asker {
				peer.Send(frames)
			}
			return
		}
	}
	ro.held = append(ro.held, heldReply{asker.Identity, r, frames})
	if len(ro.held) > maxQueued { // a tab that was closed never comes back
		ro.held = slices.Delete(ro.held, 0, 1)
	}
}
