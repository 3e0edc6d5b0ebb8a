package kernelext

import (
	"encoding/gob"
	"fmt"
	"os"
	"sync"

	"github.com/go-pavlov/pavlov/kernelext/internal/pipe"
)

func inNotebook() bool { return os.Getenv(pipe.ToKernelVariable) != "" }

// A kernel is the connection to whatever runs this cell. A gob stream cannot
// be restarted, so it stays open for the life of the process.
type kernel struct {
	sync.Mutex
	to      *gob.Encoder
	from    *gob.Decoder
	flushes int
}

var connect = sync.OnceValues(func() (*kernel, error) {
	if err := pipe.Register(); err != nil {
		return nil, err
	}
	to, err := os.OpenFile(os.Getenv(pipe.ToKernelVariable), os.O_WRONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the kernel: %w", err)
	}
	from, err := os.Open(os.Getenv(pipe.FromKernelVariable))
	if err != nil {
		return nil, fmt.Errorf("cannot hear the kernel: %w", err)
	}
	return &kernel{to: gob.NewEncoder(to), from: gob.NewDecoder(from)}, nil
})

// display sends d to the notebook, or prints its text if there is none.
func display(d pipe.Display) {
	if !inNotebook() {
		fmt.Println(d.Data["text/plain"])
		return
	}
	k := Must(connect())
	k.Lock()
	defer k.Unlock()
	// Flushing first lets printed text go ahead. Flushing afterwards matters
	// more: GoNB drops what is still in the pipe when the cell exits.
	MustDo(k.flush())
	MustDo(k.to.Encode(d))
	MustDo(k.flush())
}

func (k *kernel) flush() error {
	k.flushes++
	_, err := k.ask(pipe.SyncAddress, k.flushes, pipe.AckAddress)
	return err
}

// ask sends a value to an address, and waits for the value that comes back at another.
func (k *kernel) ask(address string, value any, replyAddress string) (any, error) {
	if err := k.to.Encode(pipe.Display{Data: map[string]any{pipe.CommKey: pipe.CommValue{Address: address, Value: value}}}); err != nil {
		return nil, fmt.Errorf("cannot reach the kernel: %w", err)
	}
	for {
		var reply pipe.CommValue
		if err := k.from.Decode(&reply); err != nil {
			return nil, fmt.Errorf("cannot hear the kernel: %w", err)
		}
		if reply.Address == replyAddress {
			return reply.Value, nil
		}
	}
}
