// Package cell runs notebook cells written in GoNB's dialect of Go.
//
// An [Engine] remembers declarations and never values. For each cell it runs
// the lines that start with % or !, merges the cell's declarations with those
// it remembers, builds the lot as one program, and runs that as a new process.
package cell

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-pavlov/pavlov/kernelext/internal/pipe"
)

// A Sink receives a cell's output, in order and one call at a time.
type Sink interface {
	// Stream takes text written to "stdout" or "stderr".
	Stream(name, text string)
	// Display takes rich output. An error stops the cell.
	Display(Display) error
}

// A Display is a bundle of one output's forms, by MIME type.
type Display = pipe.Display

// Config sets an [Engine] up.
type Config struct {
	Dir     string        // the working folder
	Timeout time.Duration // for each process a cell runs, compiling aside; 0 means none
}

// An Engine runs one notebook's cells, one at a time.
type Engine struct {
	Config
	root     string // temporary; holds the module, the program and the pipes
	env      []string
	memory   declarations
	goFlags  []string
	autoGet  bool
	resolved map[string]string // import paths that goimports found, by "name.Symbol"
	standard []string          // the standard library, once listed
	packages packageCache
	artist   *artist
}

// New makes an engine, which must be closed.
func New(ctx context.Context, config Config) (*Engine, error) {
	err := Supported()
	if err != nil {
		return nil, err
	}
	if config.Dir, err = filepath.Abs(config.Dir); err != nil {
		return nil, err
	}
	root, err := os.MkdirTemp("", "pavlov-")
	if err != nil {
		return nil, err
	}
	e := &Engine{Config: config, root: root, autoGet: true, resolved: map[string]string{}}
	// The user's GOWORK would hide the workspace that a notebook's first cell makes.
	e.env = append(os.Environ(), "GOWORK=", "GONB_TMP_DIR="+e.moduleDir(), "GOTMPDIR="+root)
	if err := e.makeModule(ctx); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

// Close ends the engine's processes and removes its temporary files.
func (e *Engine) Close() error {
	e.dismissArtist()
	return os.RemoveAll(e.root)
}

func (e *Engine) moduleDir() string { return filepath.Join(e.root, "module") }

func (e *Engine) getenv(name string) string {
	for _, entry := range slices.Backward(e.environment()) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

func (e *Engine) environment() []string { return append(slices.Clip(e.env), "GONB_DIR="+e.Dir) }

// Execute runs a cell. Errors refer to it, and to the cells that earlier
// declarations came from, by their numbers. Cancelling ctx interrupts it.
func (e *Engine) Execute(ctx context.Context, number int, source string, out Sink) error {
	c, err := split(number, source)
	if err != nil {
		return err
	}
	x := &execution{Engine: e, out: &limited{Sink: out, sizes: map[string]int{}}}
	for _, cmd := range c.commands {
		if err := x.command(ctx, cmd); err != nil {
			return fmt.Errorf("cell %d, line %d: %w", number, cmd.line, err)
		}
	}
	if strings.TrimSpace(c.code) == "" && !x.test {
		return nil
	}
	if err := x.runCode(ctx, c); err != nil {
		message := pipe.NamePositions(err.Error())
		if !strings.HasPrefix(message, fmt.Sprintf("cell %d,", number)) {
			message = fmt.Sprintf("cell %d: %s", number, message)
		}
		return failure{message, err}
	}
	return nil
}

// A failure is an error reworded to name cells and lines.
type failure struct {
	message string
	cause   error
}

func (f failure) Error() string { return f.message }
func (f failure) Unwrap() error { return f.cause }

// An execution is the state that lasts for one cell.
type execution struct {
	*Engine
	out  Sink
	args []string
	test bool
}

func (x *execution) runCode(ctx context.Context, c source) error {
	added, main, err := parse(c)
	if err != nil {
		return err
	}
	merged := x.memory.merge(added)
	if err := x.build(ctx, merged, main); err != nil {
		return err
	}
	x.memory = merged // kept even if the run fails
	if x.test && len(x.args) == 0 {
		x.args = added.testArguments()
	}
	return x.runProgram(ctx)
}
