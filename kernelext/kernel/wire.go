package kernel

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"
)

const (
	protocolVersion = "5.3"
	delimiter       = "<IDS|MSG>"
)

// An object is the content of a message going out.
type object = map[string]any

// A request is a message that has come in, with a valid signature.
type request struct {
	replyTo func(frames [][]byte)
	missed  []*request // earlier ones, which were answered while this client was away
	ran     bool       // it is a cell, and has had its turn

	route   [][]byte
	header  []byte
	kind    string
	content struct {
		Code         string
		Silent       bool
		StoreHistory bool `json:"store_history"`
		StopOnError  bool `json:"stop_on_error"`
		Cursor       int  `json:"cursor_pos"`
		Restart      bool
	}
	metadata struct {
		CellID       string
		DeletedCells []string
	}
}

// A wire signs, checks and frames messages.
type wire struct {
	key     []byte
	session string
	seen    sync.Map // signatures, so that a message cannot be replayed
}

func (w *wire) sign(parts [][]byte) []byte {
	if len(w.key) == 0 {
		return nil
	}
	mac := hmac.New(sha256.New, w.key)
	for _, part := range parts {
		mac.Write(part)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

func (w *wire) decode(frames [][]byte) (*request, error) {
	i := slices.IndexFunc(frames, func(f []byte) bool { return string(f) == delimiter })
	if i < 0 || len(frames) < i+6 {
		return nil, errors.New("it is malformed")
	}
	signature, parts := frames[i+1], frames[i+2:i+6]
	if len(w.key) > 0 {
		if !hmac.Equal(signature, w.sign(parts)) {
			return nil, errors.New("its signature is wrong")
		}
		if _, replayed := w.seen.LoadOrStore(string(signature), true); replayed {
			return nil, errors.New("it has been seen before")
		}
	}
	var header struct {
		Kind string `json:"msg_type"`
	}
	r := &request{route: frames[:i], header: parts[0]}
	r.content.StoreHistory, r.content.StopOnError = true, true
	err := errors.Join(json.Unmarshal(parts[0], &header), json.Unmarshal(parts[3], &r.content))
	_ = json.Unmarshal(parts[2], &r.metadata) // the protocol leaves its form to each front end
	r.kind = header.Kind
	return r, err
}

func (w *wire) encode(route [][]byte, parent *request, kind string, content object) ([][]byte, error) {
	header, headerErr := json.Marshal(object{
		"msg_id": rand.Text(), "session": w.session, "username": "pavlov", "msg_type": kind, "version": protocolVersion,
		"date": time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"),
	})
	body, bodyErr := json.Marshal(content)
	if err := errors.Join(headerErr, bodyErr); err != nil {
		return nil, err
	}
	parts := [][]byte{header, parent.header, []byte("{}"), body}
	return slices.Concat(route, [][]byte{[]byte(delimiter), w.sign(parts)}, parts), nil
}
