package workspace

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
)

// ErrDoesNotBuild is the error for a workspace that the user's own code keeps from working.
var ErrDoesNotBuild = errors.New("the workspace is not ready, since its library does not build")

func isCode(name string) bool { return path.Ext(name) == ".go" || name == "go.mod" || name == "go.sum" }

// Packages returns the folders of the library's packages, as the go command takes them.
func (files Files) Packages() []string {
	var folders []string
	for name := range files {
		if path.Ext(name) == ".go" {
			folders = append(folders, "./"+path.Dir(name))
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// checkBuild builds the library if any of its code is the user's. pavlov's alone is known to build.
func (files Files) checkBuild(ctx context.Context, dir string, report Report) error {
	theirs := slices.Clone(report.Kept)
	for _, folder := range files.Packages() {
		names, _ := fs.Glob(os.DirFS(dir), path.Join(folder, "*.go")) // the pattern is well formed
		theirs = append(theirs, slices.DeleteFunc(names, func(name string) bool { return files[name] != nil })...)
	}
	if !slices.ContainsFunc(theirs, isCode) {
		return nil
	}
	if err := files.build(ctx, dir, nil); err != nil {
		return fmt.Errorf("%w:\n%w\nMend or rename what you have added or changed in %s, and run init again", ErrDoesNotBuild, err, dir)
	}
	return nil
}

// makeBuild deals with the user's edits to an older library. One that the new
// library builds with stays. Any other would fail every cell, so it is renamed.
func (files Files) makeBuild(ctx context.Context, dir string, report *Report) error {
	var edited []string
	for _, name := range report.Outdated {
		if isCode(name) {
			edited = append(edited, name)
		}
	}
	// If it does not build even with none of the edits, they are not the cause.
	if len(edited) == 0 || files.build(ctx, dir, nil) == nil || files.build(ctx, dir, edited) != nil {
		return ctx.Err()
	}
	blocking := edited
	for _, name := range edited {
		others := slices.DeleteFunc(slices.Clone(blocking), func(other string) bool { return other == name })
		if files.build(ctx, dir, others) == nil {
			blocking = others
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	report.Renamed = map[string]string{}
	for _, name := range blocking {
		aside := name + ".yours"
		for exists(filepath.Join(dir, aside)) {
			aside += "~"
		}
		if err := os.Rename(filepath.Join(dir, name), filepath.Join(dir, aside)); err != nil {
			return err
		}
		if err := files.place(dir, name); err != nil {
			return err
		}
		report.Renamed[name] = aside
	}
	renamed := func(name string) bool { return report.Renamed[name] != "" }
	report.Kept, report.Outdated = slices.DeleteFunc(report.Kept, renamed), slices.DeleteFunc(report.Outdated, renamed)
	return nil
}

// build builds the library in dir as it would be, given this version of some files.
// Its error has the compiler's own words.
func (files Files) build(ctx context.Context, dir string, ours []string) error {
	temp, err := os.MkdirTemp("", "pavlov-init-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	var overlay struct{ Replace map[string]string } // "" stands for no file
	overlay.Replace = map[string]string{}
	for _, name := range ours {
		overlay.Replace[name] = ""
		if files[name] != nil {
			overlay.Replace[name] = filepath.Join(temp, name)
			err = errors.Join(err, files.place(temp, name))
		}
	}
	text, jsonErr := json.Marshal(overlay)
	file := filepath.Join(temp, "overlay.json")
	if err := errors.Join(err, jsonErr, os.WriteFile(file, text, 0o600)); err != nil {
		return err
	}
	build := exec.CommandContext(ctx, "go", append([]string{"build", "-mod=readonly", "-buildvcs=false", "-overlay", file}, files.Packages()...)...)
	build.Dir = dir
	said, err := build.CombinedOutput()
	if err != nil && len(said) > 0 {
		return errors.New(string(bytes.TrimSpace(said)))
	}
	return err
}
