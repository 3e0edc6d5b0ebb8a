package lite

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
)

// buildPrograms returns four programs by name, and the packages that they are made of. The artist
// comes from the workspace, whose figures it draws, and the kernel from pavlov's own source.
func buildPrograms(ctx context.Context, root, goRoot string, source fs.FS) (programs files, linked []listedPackage, err error) {
	temp, err := os.MkdirTemp("", "pavlov-lite-")
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(temp)) }()
	ours, built := filepath.Join(temp, "source"), filepath.Join(temp, "built")
	if err := os.CopyFS(ours, source); err != nil {
		return nil, nil, err
	}
	overlay, err := onlyWebAssembly(goRoot, temp)
	if err != nil {
		return nil, nil, err
	}
	// build builds some programs, with a go command that has been set up for them.
	build := func(dir string, setUp func(*exec.Cmd), args ...string) error {
		flags := []string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", built + string(filepath.Separator)}
		building := goCommand(ctx, dir, slices.Concat(flags, args)...)
		// With the compiler's profile, its packages would be listed under other names.
		listing := listCommand(ctx, dir, slices.Concat([]string{asProgram, "-pgo=off", "-deps"}, args)...)
		setUp(building)
		setUp(listing)
		if _, err := output(building); err != nil {
			return err
		}
		packages, err := readList(listing)
		linked = append(linked, packages...)
		return err
	}
	// The go command may have downloaded this toolchain into the module cache, where it
	// allows no overlay. The tools need no modules, so they are built without that cache.
	withoutModules := func(cmd *exec.Cmd) {
		cmd.Path = filepath.Join(goRoot, "bin", filepath.Base(cmd.Path))
		cmd.Env = append(cmd.Env, "GOMODCACHE="+filepath.Join(temp, "modules"), "GOTOOLCHAIN=local", "GOFLAGS=", "GOWORK=off")
	}
	if err := build(temp, withoutModules, "-overlay", overlay, "cmd/compile", "cmd/link"); err != nil {
		return nil, nil, err
	}
	if err := build(root, func(*exec.Cmd) {}, artistPath); err != nil {
		return nil, nil, err
	}
	byItself := func(cmd *exec.Cmd) { cmd.Env = append(cmd.Env, "GOWORK=off") }
	if err := build(ours, byItself, "-mod=readonly", "./kernelext/cell/browser/wasmkernel"); err != nil {
		return nil, nil, err
	}
	programs = files{}
	for _, name := range []string{"compile", "link", "artist", "wasmkernel"} {
		if programs[name], err = os.ReadFile(filepath.Join(built, name)); err != nil {
			return nil, nil, err
		}
	}
	return programs, linked, nil
}

// loweringRules matches where the compiler takes up one processor's rules.
var loweringRules = regexp.MustCompile(`= rewrite(Block|Value)\w+`)

// onlyWebAssembly returns an overlay for the go command, under which the compiler
// leaves out its rules for other processors. They are a sixth of its download.
// If a later Go is laid out otherwise, nothing matches and they stay in.
func onlyWebAssembly(goRoot, temp string) (string, error) {
	original := filepath.Join(goRoot, "src", "cmd", "compile", "internal", "ssa", "config.go")
	replacement, overlay := filepath.Join(temp, "config.txt"), filepath.Join(temp, "overlay.json")
	text, err := os.ReadFile(original)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	text = loweringRules.ReplaceAllFunc(text, func(rules []byte) []byte {
		if bytes.Contains(rules, []byte("Wasm")) {
			return rules
		}
		return []byte("= nil")
	})
	list, jsonErr := json.Marshal(struct{ Replace map[string]string }{map[string]string{original: replacement}})
	return overlay, errors.Join(err, jsonErr, os.WriteFile(replacement, text, 0o600), os.WriteFile(overlay, list, 0o600))
}
