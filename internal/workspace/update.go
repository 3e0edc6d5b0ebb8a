package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/go-pavlov/pavlov/internal/atomicfile"
	"github.com/go-pavlov/pavlov/kernelext/cell/machine"
)

// A Report says what [Files.Write] did. It has paths within the workspace.
type Report struct {
	Added, Updated, Removed []string
	Kept                    []string          // the user has changed them
	Outdated                []string          // those kept of which pavlov has another version now, or none
	Renamed                 map[string]string // the new names of changed files with which the library would not build
}

// IsTeachers reports whether dir is a workspace with the assignments' solutions.
func IsTeachers(dir string) bool { return exists(filepath.Join(dir, assignments, "source")) }

// Write makes dir a workspace, or brings one up to date. It adds what is
// missing, and replaces or removes only what is still as pavlov wrote it.
// With [ErrDoesNotBuild] it has done all of that, and the report is complete.
func (files Files) Write(ctx context.Context, dir string) (Report, error) {
	goMod, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err == nil && modfile.ModulePath(goMod) != modfile.ModulePath(files["go.mod"]) {
		return Report{}, fmt.Errorf("%s is another Go module, so nothing was written: choose a new folder", dir)
	}
	if exists(filepath.Join(dir, "cmd", "root.go")) && err == nil {
		return Report{}, fmt.Errorf("%s is pavlov's own source, so nothing was written: choose a new folder", dir)
	}
	before, err := readRecord(dir)
	if err != nil {
		return Report{}, err
	}
	report, err := files.compare(dir, before)
	if err != nil {
		return report, err
	}
	for _, name := range slices.Concat(report.Added, report.Updated, report.Removed) {
		if err := files.place(dir, name); err != nil {
			return report, err
		}
	}
	if err := files.makeBuild(ctx, dir, &report); err != nil {
		return report, err
	}
	// The record comes last, so that an update which was cut short can be run again.
	after := files.record()
	for _, name := range report.Outdated {
		after[name] = cmp.Or(before[name], "none")
	}
	if err := atomicfile.Write(filepath.Join(dir, recordName), after.bytes()); err != nil {
		return report, err
	}
	return report, files.checkBuild(ctx, dir, report)
}

// compare sorts the files that pavlov has now, or had before, by what is to be done with them.
func (files Files) compare(dir string, before record) (Report, error) {
	var report Report
	now := files.record()
	names := maps.Clone(before)
	maps.Copy(names, now)
	for _, name := range slices.Sorted(maps.Keys(names)) {
		target, wanted := filepath.Join(dir, name), now[name] != ""
		if _, err := os.Lstat(target); errors.Is(err, fs.ErrNotExist) {
			if wanted {
				report.Added = append(report.Added, name)
			}
			continue
		}
		theirs, err := os.ReadFile(target)
		if err != nil {
			return report, err
		}
		switch sum := checksum(theirs); {
		case sum == now[name]:
		case sum == before[name] && wanted:
			report.Updated = append(report.Updated, name)
		case sum == before[name]:
			report.Removed = append(report.Removed, name)
		default:
			report.Kept = append(report.Kept, name)
			if before[name] != now[name] {
				report.Outdated = append(report.Outdated, name)
			}
		}
	}
	return report, nil
}

// place puts this version of a file in dir or, if this version has none, removes it.
func (files Files) place(dir, name string) error {
	target := filepath.Join(dir, name)
	data, wanted := files[name]
	if !wanted {
		err := os.RemoveAll(target)
		_ = os.Remove(filepath.Dir(target)) // fails unless that was its last file
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(target, data)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Around reports whether the working folder is in a module that has pavlov's library.
func Around(ctx context.Context) bool {
	return exec.CommandContext(ctx, "go", "list", "-find", "-mod=readonly", machine.Kernelext).Run() == nil
}
