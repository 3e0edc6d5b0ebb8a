//go:build unix

package cell_test

import (
	"context"
	"fmt"

	. "github.com/go-pavlov/pavlov/internal/expect"
	"github.com/go-pavlov/pavlov/kernelext/cell"
)

type printer struct{}

func (printer) Stream(_, text string)      { fmt.Print(text) }
func (printer) Display(cell.Display) error { return nil }

// An engine remembers declarations from one cell to the next.
func ExampleEngine_Execute() {
	ctx := context.Background()
	engine := Must(cell.New(ctx, cell.Config{Dir: "."}))
	defer func() { MustDo(engine.Close()) }()
	MustDo(engine.Execute(ctx, 1, "const alpha = 0.25", printer{}))
	MustDo(engine.Execute(ctx, 2, "%%\nfmt.Println(1 - alpha)", printer{}))
	// Output: 0.75
}
