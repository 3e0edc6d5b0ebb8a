package cell

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

const moduleName = "notebook"

// makeModule creates the temporary module that cells are built in. It depends
// on the module around the working folder or, for a notebook kept elsewhere,
// the one around this process, so that cells can import it with no download.
func (e *Engine) makeModule(ctx context.Context) error {
	if err := os.Mkdir(e.moduleDir(), 0o700); err != nil {
		return err
	}
	for _, dir := range []string{e.Dir, ""} {
		goMod, err := e.goCommand(ctx, dir, "env", "GOMOD")
		if err != nil {
			return err
		}
		if goMod != os.DevNull && goMod != "" {
			return e.dependOn(filepath.Dir(goMod))
		}
	}
	_, err := e.goCommand(ctx, e.moduleDir(), "mod", "init", moduleName)
	return err
}

// dependOn writes a go.mod that requires the module in dir, and all that it does.
func (e *Engine) dependOn(dir string) error {
	path := filepath.Join(dir, "go.mod")
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	mod, err := modfile.Parse(path, text, nil)
	if err != nil {
		return err
	}
	if mod.Module == nil {
		return errors.New(path + " names no module")
	}
	host := mod.Module.Mod.Path
	for _, r := range mod.Replace {
		if r.New.Version == "" && !filepath.IsAbs(r.New.Path) {
			err = errors.Join(err, mod.AddReplace(r.Old.Path, r.Old.Version, filepath.Join(dir, r.New.Path), ""))
		}
	}
	_, major, _ := module.SplitPathVersion(host)
	version := cmp.Or(module.PathMajorPrefix(major), "v0") + ".0.0"
	if err := errors.Join(err, mod.AddModuleStmt(moduleName), mod.AddRequire(host, version), mod.AddReplace(host, version, dir, "")); err != nil {
		return err
	}
	sums, err := os.ReadFile(filepath.Join(dir, "go.sum"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(e.moduleDir(), "go.mod"), modfile.Format(mod.Syntax), 0o600),
		os.WriteFile(filepath.Join(e.moduleDir(), "go.sum"), sums, 0o600))
}
