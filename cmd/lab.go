package cmd

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/go-pavlov/pavlov/internal/jupyter"
)

func labCommand() *cobra.Command {
	var lab jupyter.Lab
	cmd := &cobra.Command{
		Use:   "lab [-- JUPYTERLAB-ARGUMENT...]",
		Short: "Open the notebooks in JupyterLab",
		RunE: func(cmd *cobra.Command, args []string) error {
			lab.Args, lab.Log = args, cmd.ErrOrStderr()
			if info, err := os.Stat("notebooks"); err == nil && info.IsDir() {
				lab.Dir = "notebooks"
			}
			ctx, stop := untilStopped(cmd, os.Interrupt)
			defer stop()
			return lab.Run(ctx)
		},
	}
	cmd.Flags().BoolVar(&lab.GoNB, "gonb", false, "run cells on GoNB, which must be installed")
	return cmd
}
