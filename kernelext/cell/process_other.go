//go:build !unix

package cell

import (
	"context"
	"errors"
)

// Supported returns an error on a system where cells cannot run.
func Supported() error {
	return errors.New("notebooks need named pipes and bash: on Windows, run pavlov under WSL")
}

func (process) run(context.Context, Sink) error { return Supported() }
