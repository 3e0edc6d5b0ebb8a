//go:build unix

package kernel_test

import (
	"context"
	"fmt"

	"github.com/go-pavlov/pavlov/kernelext/kernel"
)

// Jupyter writes the connection file and passes its path. The tests in e2e
// take the kernel through whole sessions.
func ExampleServe() {
	fmt.Println(kernel.Serve(context.Background(), "connection.json", nil))
	// Output: open connection.json: no such file or directory
}
