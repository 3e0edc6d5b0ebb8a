//go:build unix

package notebook_test

import (
	"context"
	"fmt"

	. "github.com/go-pavlov/pavlov/internal/expect"
	"github.com/go-pavlov/pavlov/kernelext/cell"
	"github.com/go-pavlov/pavlov/kernelext/notebook"
)

func ExampleNotebook_Run() {
	n := Must(notebook.Parse([]byte(`{"nbformat": 4, "nbformat_minor": 4, "metadata": {},
		"cells": [{"cell_type": "code", "metadata": {}, "outputs": [], "source": "%%\nfmt.Println(6 * 7)"}]}`)))
	MustDo(n.Run(context.Background(), cell.Config{Dir: "."}, func(int, int) {}))
	fmt.Print(n.Cells[0].Outputs[0].Text)
	// Output: 42
}
