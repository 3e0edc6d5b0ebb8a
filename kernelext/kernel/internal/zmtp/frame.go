package zmtp

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"strings"
)

// The bits of a frame's first byte.
const (
	moreFlag    = 1 // another frame of the same message follows
	longFlag    = 2 // the size takes eight bytes, not one
	commandFlag = 4
)

// frameCost is what a frame counts for beyond its body, so that a stream of empty ones has a limit too.
const frameCost = 32

var errTooLarge = errors.New("a message is over the limit")

// readMessage returns the frames of the next message or command, which may take
// limit bytes. Memory is taken as bytes arrive, not as a peer announces them.
func readMessage(r io.Reader, limit int) (frames [][]byte, isCommand bool, err error) {
	room := uint64(limit)
	for more := true; more; {
		var header [9]byte
		if _, err := io.ReadFull(r, header[:2]); err != nil {
			return nil, false, err
		}
		flags, size := header[0], uint64(header[1])
		if flags&longFlag != 0 {
			if _, err := io.ReadFull(r, header[2:]); err != nil {
				return nil, false, err
			}
			size = binary.BigEndian.Uint64(header[1:])
		}
		if room < frameCost || size > room-frameCost {
			return nil, false, errTooLarge
		}
		room -= size + frameCost
		body, err := io.ReadAll(io.LimitReader(r, int64(size)))
		if err != nil {
			return nil, false, err
		}
		if uint64(len(body)) < size {
			return nil, false, io.ErrUnexpectedEOF
		}
		frames = append(frames, body)
		more, isCommand = flags&moreFlag != 0, flags&commandFlag != 0
	}
	return frames, isCommand, nil
}

func appendFrame(encoded []byte, flags byte, body []byte) []byte {
	if len(body) > 255 {
		encoded = binary.BigEndian.AppendUint64(append(encoded, flags|longFlag), uint64(len(body)))
	} else {
		encoded = append(encoded, flags, byte(len(body)))
	}
	return append(encoded, body...)
}

func encodeMessage(frames [][]byte) (encoded []byte) {
	for i, body := range frames {
		flags := byte(moreFlag)
		if i == len(frames)-1 {
			flags = 0
		}
		encoded = appendFrame(encoded, flags, body)
	}
	return encoded
}

// handshake exchanges greetings, and then READY commands, with the NULL mechanism.
// It returns the identity that the peer claims, if any.
func handshake(conn net.Conn, socketType string) (identity string, err error) {
	// A signature, version 3.0, the mechanism's name, and zeros up to 64 bytes.
	var ours, theirs [64]byte
	copy(ours[:], "\xff\x00\x00\x00\x00\x00\x00\x00\x00\x7f\x03\x00NULL")
	if _, err := conn.Write(ours[:]); err != nil {
		return "", err
	}
	if _, err := io.ReadFull(conn, theirs[:]); err != nil {
		return "", err
	}
	signed, version, mechanism := theirs[0] == 0xff && theirs[9] == 0x7f, theirs[10], theirs[12:32]
	if !signed || version < 3 || !bytes.Equal(mechanism, ours[12:32]) {
		return "", errors.New("the peer does not speak ZMTP 3 with the NULL mechanism")
	}

	const ready = "\x05READY"
	command := binary.BigEndian.AppendUint32([]byte(ready+"\x0bSocket-Type"), uint32(len(socketType)))
	if _, err := conn.Write(appendFrame(nil, commandFlag, append(command, socketType...))); err != nil {
		return "", err
	}
	frames, isCommand, err := readMessage(conn, SmallMessage)
	if err != nil {
		return "", err
	}
	properties, isReady := bytes.CutPrefix(frames[0], []byte(ready))
	if !isCommand || !isReady {
		return "", errors.New("the peer did not say that it was ready")
	}
	return identityIn(properties)
}

// identityIn returns the identity among a READY command's properties, or "". Each
// is a name after one byte of length, and then a value after four.
func identityIn(properties []byte) (string, error) {
	for rest := properties; len(rest) > 0; {
		nameEnd := 1 + int(rest[0])
		if len(rest) < nameEnd+4 {
			return "", io.ErrUnexpectedEOF
		}
		name, size := string(rest[1:nameEnd]), binary.BigEndian.Uint32(rest[nameEnd:])
		rest = rest[nameEnd+4:]
		if uint64(len(rest)) < uint64(size) {
			return "", io.ErrUnexpectedEOF
		}
		if strings.EqualFold(name, "Identity") {
			return string(rest[:size]), nil
		}
		rest = rest[size:]
	}
	return "", nil
}
