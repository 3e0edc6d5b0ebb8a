package cell

import (
	"context"
	"time"
)

// A process is a command to be run in a process group of its own.
type process struct {
	dir     string
	env     []string
	args    []string
	timeout time.Duration // 0 means none
	pipeDir string        // where to make the display pipes; "" for none
	draw    func(ctx context.Context, request []byte) ([]byte, error)
}
