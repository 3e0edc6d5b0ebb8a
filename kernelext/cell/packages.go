package cell

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// artistTag makes kernelext send its figures to the artist instead of drawing them.
const artistTag = "-tags=pavlov_artist"

// A packageCache remembers where the go command put each compiled package, so
// that a cell can be compiled and linked without asking it again. It is emptied
// when any file that went into those packages changes.
type packageCache struct {
	exports  map[string]string // archives by import path
	watched  map[string]bool   // files and folders
	stamp    string            // of watched and the environment, when exports was right
	language string            // the module's Go version, as the compiler takes it
	goDebug  string
	toolDir  string
	goRoot   string
	loads    int // how many times it has been emptied
}

type listedPackage struct {
	ImportPath, Dir, Export, DefaultGODEBUG string
	Standard                                bool
	GoFiles, CgoFiles, SFiles, EmbedFiles   []string
	IgnoredGoFiles, CFiles, HFiles          []string
	Module                                  *struct {
		Version, GoMod, GoVersion string
		Replace                   *struct{ Version string }
	}
}

// editable reports whether the package is in a folder of the user's, not the module cache.
func (p listedPackage) editable() bool {
	return p.Module != nil && (p.Module.Version == "" || p.Module.Replace != nil && p.Module.Replace.Version == "")
}

// takeStamp sums up the watched files. Any changed since a time make it unique.
func (e *Engine) takeStamp(since time.Time) string {
	var b strings.Builder
	b.WriteString(strings.Join(e.env, "\n"))
	for _, path := range slices.Sorted(maps.Keys(e.packages.watched)) {
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		if fmt.Fprint(&b, path, info.Size(), info.ModTime().UnixNano()); info.ModTime().After(since) && info.ModTime().Before(time.Now()) {
			b.WriteString("changed while it was compiled")
		}
	}
	for _, archive := range e.packages.exports {
		if _, err := os.Stat(archive); err != nil {
			return "the build cache was cleaned"
		}
	}
	return b.String()
}

// load makes sure that the cache has these packages, up to date.
func (e *Engine) load(ctx context.Context, imports []string) error {
	c, began := &e.packages, time.Now()
	if c.exports == nil || c.stamp != e.takeStamp(began) {
		paths, err := e.goCommand(ctx, e.moduleDir(), "env", "GOTOOLDIR", "GOROOT")
		if err != nil {
			return err
		}
		*c = packageCache{exports: map[string]string{}, watched: map[string]bool{}, loads: c.loads + 1}
		c.toolDir, c.goRoot, _ = strings.Cut(paths, "\n")
		c.watched[filepath.Join(e.moduleDir(), "go.work")] = true
	} else if !slices.ContainsFunc(imports, func(path string) bool { _, known := c.exports[path]; return !known }) {
		return nil
	}
	// An empty main stands for the cell, to learn its language version and GODEBUG.
	probe := filepath.Join(e.moduleDir(), "probe")
	if err := errors.Join(os.MkdirAll(probe, 0o700), os.WriteFile(filepath.Join(probe, "main.go"), []byte("package main\nfunc main() {}"), 0o600)); err != nil {
		return err
	}
	fields := "-json=ImportPath,Dir,Export,DefaultGODEBUG,Standard,GoFiles,CgoFiles,SFiles,EmbedFiles,IgnoredGoFiles,CFiles,HFiles,Module"
	listed, err := e.goCommand(ctx, e.moduleDir(),
		append([]string{"list", "-mod=readonly", "-buildvcs=false", artistTag, "-export", "-deps", fields, "--", "./probe"}, imports...)...)
	for decoder := json.NewDecoder(strings.NewReader(listed)); err == nil && decoder.More(); {
		var p listedPackage
		if err = decoder.Decode(&p); err == nil {
			c.add(p)
		}
	}
	c.stamp = e.takeStamp(began)
	return err
}

func (c *packageCache) add(p listedPackage) {
	if p.editable() {
		c.watched[p.Module.GoMod] = true
	}
	switch {
	case p.ImportPath == moduleName+"/probe":
		c.language, c.goDebug = version.Lang("go"+p.Module.GoVersion), p.DefaultGODEBUG
		return
	case p.editable():
		for _, name := range slices.Concat([]string{"."}, p.GoFiles, p.CgoFiles, p.SFiles, p.EmbedFiles, p.IgnoredGoFiles, p.CFiles, p.HFiles) {
			c.watched[filepath.Join(p.Dir, name)] = true
		}
	}
	if p.Export != "" {
		c.exports[p.ImportPath] = p.Export
	}
}

// importConfig lists the archives as the compiler and linker read them.
func (c *packageCache) importConfig() []byte {
	var config []byte
	for path, archive := range c.exports {
		config = fmt.Appendf(config, "packagefile %s=%s\n", path, archive)
	}
	return config
}
