package cmd

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/go-pavlov/pavlov/internal/workspace"
)

func initCommand(source fs.FS) *cobra.Command {
	var teacher bool
	cmd := &cobra.Command{
		Use:   "init DIR",
		Short: "Make a workspace of your own, or bring one up to date",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			report, err := makeWorkspace(cmd, source, args[0], teacher)
			if errors.Is(err, workspace.ErrDoesNotBuild) {
				_, _ = fmt.Fprint(cmd.OutOrStdout(), describeUpdate(report, args[0]))
			}
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%sThe workspace is ready. In %s, run: pavlov lab\n", describeUpdate(report, args[0]), args[0])
			return err
		},
	}
	cmd.Flags().BoolVar(&teacher, "teacher", false, "give the assignments with their solutions, as an nbgrader course")
	return cmd
}

func makeWorkspace(cmd *cobra.Command, source fs.FS, dir string, teacher bool) (workspace.Report, error) {
	files, err := workspace.Collect(source)
	if err == nil && !teacher && !workspace.IsTeachers(dir) {
		err = files.ForStudents()
	}
	if err != nil {
		return workspace.Report{}, err
	}
	return files.Write(cmd.Context(), dir)
}

func describeUpdate(r workspace.Report, dir string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "Files added: %d, updated: %d, removed: %d.\n", len(r.Added), len(r.Updated), len(r.Removed))
	for _, name := range r.Kept {
		note := ""
		if slices.Contains(r.Outdated, name) {
			note = " (*)"
		}
		fmt.Fprintf(&b, "Kept your %s%s\n", filepath.Join(dir, name), note)
	}
	if len(r.Outdated) > 0 {
		b.WriteString("(*) pavlov's own has changed too. To get it, rename yours and run init again.\n")
	}
	for _, name := range slices.Sorted(maps.Keys(r.Renamed)) {
		fmt.Fprintf(&b, "Kept your %s as %s, since the new library does not build with it.\n", filepath.Join(dir, name), filepath.Base(r.Renamed[name]))
	}
	return b.String()
}
