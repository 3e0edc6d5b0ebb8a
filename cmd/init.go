package cmd

import (
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/go-pavlov/pavlov/internal/workspace"
)

func initCommand(source fs.FS) *cobra.Command {
	var teacher bool
	cmd := &cobra.Command{
		Use:   "init DIR",
		Short: "Make a workspace of your own, with the notebooks and the library",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			files, err := workspace.Collect(source)
			if err == nil && !teacher {
				err = files.ForStudents()
			}
			if err != nil {
				return err
			}
			kept, err := files.Write(args[0])
			if err != nil {
				return err
			}
			report := ""
			for _, path := range kept {
				report += "Kept your " + path + "\n"
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%sThe workspace is ready. In %s, run: pavlov lab\n", report, args[0])
			return err
		},
	}
	cmd.Flags().BoolVar(&teacher, "teacher", false, "give the assignments with their solutions, as an nbgrader course")
	return cmd
}
