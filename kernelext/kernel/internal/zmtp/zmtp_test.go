package zmtp

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"testing"
	"time"

	. "github.com/go-pavlov/pavlov/internal/expect"
)

// These tests use this package at both ends. Those in e2e use ZeroMQ's own library at the other.

func echoSocket(t *testing.T) (s *Socket, dial func() net.Conn) {
	listener := Must(net.Listen("tcp", "127.0.0.1:0"))
	s = Serve(listener, Config{Type: "ROUTER", Handshake: time.Second, MaxMessage: SmallMessage, MaxBacklog: 1 << 20, Receive: (*Peer).Send})
	t.Cleanup(func() { s.Close(time.Now()) })
	return s, func() net.Conn {
		conn := Must(net.Dial("tcp", listener.Addr().String()))
		t.Cleanup(func() { _ = conn.Close() })
		MustDo(conn.SetDeadline(time.Now().Add(30 * time.Second)))
		return conn
	}
}

// join shakes hands, and makes sure that the socket answers.
func join(t *testing.T, conn net.Conn) net.Conn {
	t.Helper()
	Must(handshake(conn, "DEALER"))
	sent := [][]byte{{}, bytes.Repeat([]byte("x"), 256)}
	Must(conn.Write(encodeMessage(sent)))
	if got, _, err := readMessage(conn, SmallMessage); err != nil || !slices.EqualFunc(got, sent, bytes.Equal) {
		t.Fatalf("the echo is %q, with error %v", got, err)
	}
	return conn
}

func wantDropped(t *testing.T, conn net.Conn) {
	t.Helper()
	if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the peer was not dropped")
	}
}

func TestASilentPeerHoldsUpNobody(t *testing.T) {
	_, dial := echoSocket(t)
	silent := dial()
	join(t, dial())
	wantDropped(t, silent)
}

func TestLargeMessagesAreRefused(t *testing.T) {
	_, dial := echoSocket(t)
	for _, sent := range []string{"\x02\xff\xff\xff\xff\xff\xff\xff\xff", "\x02\x00\x00\x00\x00\x00\x00\x10\x00", string(bytes.Repeat([]byte{moreFlag, 0}, 200))} {
		conn := join(t, dial())
		Must(io.WriteString(conn, sent))
		wantDropped(t, conn)
	}
	join(t, dial())
}

func TestASlowSubscriberHoldsUpNobody(t *testing.T) {
	s, dial := echoSocket(t)
	slow, quick := join(t, dial()), join(t, dial())
	message := [][]byte{make([]byte, 1<<18)}
	for range 200 { // 50 MiB: more than the system will buffer
		s.Publish(message)
		if _, _, err := readMessage(quick, 1<<19); err != nil {
			t.Fatal(err)
		}
	}
	wantDropped(t, slow)
}

func TestPing(t *testing.T) {
	_, dial := echoSocket(t)
	conn := join(t, dial())
	Must(conn.Write(appendFrame(nil, commandFlag, []byte("\x04PING\x00\x01abc"))))
	if got, isCommand, err := readMessage(conn, SmallMessage); err != nil || !isCommand || string(got[0]) != "\x04PONGabc" {
		t.Errorf("got %q, with error %v", got, err)
	}
}

func FuzzReadMessage(f *testing.F) {
	f.Add(encodeMessage([][]byte{{1}, make([]byte, 300)}))
	f.Fuzz(func(t *testing.T, data []byte) {
		frames, _, err := readMessage(bytes.NewReader(data), SmallMessage)
		if err != nil {
			return
		}
		again, _, err := readMessage(bytes.NewReader(encodeMessage(frames)), SmallMessage)
		if err != nil || !slices.EqualFunc(again, frames, bytes.Equal) {
			t.Errorf("%q came back as %q, with error %v", frames, again, err)
		}
	})
}

func FuzzIdentity(f *testing.F) {
	f.Add([]byte("\x0bSocket-Type\x00\x00\x00\x06DEALER"), "tab")
	f.Add([]byte("\x08Identity\xff\xff\xff\xff"), "")
	f.Fuzz(func(t *testing.T, others []byte, identity string) {
		if value, err := identityIn(others); err != nil || value != "" || bytes.Contains(bytes.ToLower(others), []byte("identity")) {
			return
		}
		all := append(binary.BigEndian.AppendUint32(append(others, "\x08identity"...), uint32(len(identity))), identity...)
		if got, err := identityIn(all); err != nil || got != identity {
			t.Errorf("got %q from %q, with error %v", got, all, err)
		}
		if got, err := identityIn(all[:len(all)-1]); err == nil {
			t.Errorf("got %q from a command that was cut short", got)
		}
	})
}
