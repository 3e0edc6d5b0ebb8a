package lite

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"

	"github.com/go-pavlov/pavlov/kernelext/cell/machine"
)

const artistPath = machine.Kernelext + "/internal/artist"

// goCommand returns a go command that builds for a browser.
func goCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0")
	return cmd
}

// output runs a go command and returns what it prints.
func output(cmd *exec.Cmd) ([]byte, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return nil, fmt.Errorf("go %s failed:\n%s", cmd.Args[1], bytes.TrimSpace(exit.Stderr))
	}
	return out, err
}

// findWorkspace returns the folder of the workspace or checkout around the working folder.
func findWorkspace(ctx context.Context) (string, error) {
	found, err := list(ctx, "", "-find", machine.Kernelext)
	if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("building a site needs Go, which is not on PATH")
	}
	if err != nil || !found[0].Module.Main {
		return "", errors.New(`this folder is not in a workspace: make one with "pavlov init DIR", and run this there`)
	}
	return found[0].Module.Dir, nil
}

type listedPackage struct {
	ImportPath, Name, Dir, Export, DefaultGODEBUG string
	Standard, Incomplete                          bool
	GoFiles, SFiles, EmbedFiles, Imports          []string
	Module                                        struct {
		Path, Dir, GoVersion string
		Replace              *struct{ Version string }
		Main                 bool
	}
}

var hidden = regexp.MustCompile(`(^|/)(internal|vendor)(/|$)`)

func (p listedPackage) importable() bool {
	return p.Name != "main" && len(p.GoFiles) > 0 && !hidden.MatchString(p.ImportPath)
}

// isLocal reports whether a package is in a folder of the user's, and not one that Go fetched.
func (p listedPackage) isLocal() bool {
	return p.Module.Main || p.Module.Replace != nil && p.Module.Replace.Version == ""
}

// asProgram makes a listing take packages as our programs do, and not as cells do.
const asProgram = "-tags="

func list(ctx context.Context, dir string, args ...string) ([]listedPackage, error) {
	return readList(listCommand(ctx, dir, args...))
}

func listCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	const fields = "ImportPath,Name,Dir,Export,DefaultGODEBUG,Standard,Incomplete,GoFiles,SFiles,EmbedFiles,Imports,Module"
	return goCommand(ctx, dir, append([]string{"list", "-trimpath", "-buildvcs=false", "-tags=pavlov_artist", "-json=" + fields}, args...)...)
}

func readList(cmd *exec.Cmd) ([]listedPackage, error) {
	out, err := output(cmd)
	if err != nil {
		return nil, err
	}
	var packages []listedPackage
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	return packages, nil
}
