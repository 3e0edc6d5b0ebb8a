// Command pavlov simulates theories of classical conditioning and runs the
// notebooks that test them.
package main

import (
	"fmt"
	"os"

	"github.com/go-pavlov/pavlov/cmd"
)

func main() {
	if err := cmd.New().Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "pavlov:", err)
		os.Exit(1)
	}
}
