//go:build !unix

package cell

import (
	"context"
	"errors"
)

var errUnsupported = errors.New("notebooks need named pipes and bash: on Windows, run pavlov under WSL")

func (process) run(context.Context, Sink) error { return errUnsupported }
