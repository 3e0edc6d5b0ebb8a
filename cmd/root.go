// Package cmd wires the pavlov command's flags to the library.
package cmd

import "github.com/spf13/cobra"

// New returns the pavlov command. It returns errors and leaves printing them to the caller.
func New() *cobra.Command {
	root := &cobra.Command{
		Use:               "pavlov",
		Short:             "Simulate theories of classical conditioning",
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	root.AddCommand(runCommand(), simulateCommand(), modelsCommand())
	return root
}
