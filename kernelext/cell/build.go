package cell

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// build compiles the declarations and main, and returns the program's path.
func (x *execution) build(ctx context.Context, all declarations, main string) (string, error) {
	code, err := x.compose(all, cmp.Or(main, "func main() { flag.Parse() }"))
	if err != nil {
		return "", err
	}
	file, verb := "main.go", []string{"build"}
	if x.test {
		file, verb = "main_test.go", []string{"test", "-c", "-vet=off"}
	}
	file = filepath.Join(x.moduleDir(), file)
	if err := os.WriteFile(file, []byte(code), 0o600); err != nil {
		return "", err
	}
	program := filepath.Join(x.root, "program")
	// Linking is most of a cell's time, and a third quicker without symbols.
	args := slices.Concat(verb, []string{"-mod=readonly", "-buildvcs=false", "-ldflags=-s -w", "-o", program}, x.goFlags)
	_, err = x.goCommand(ctx, x.moduleDir(), args...)
	if err != nil && x.autoGet && strings.Contains(err.Error(), "go get") {
		if _, err = x.goCommand(ctx, x.moduleDir(), "get", "-t"); err == nil {
			_, err = x.goCommand(ctx, x.moduleDir(), args...)
		}
	}
	return program, errors.Join(err, os.Remove(file))
}

// goCommand runs the go tool and returns what it prints. If it fails, the
// error is the tool's own words.
func (e *Engine) goCommand(ctx context.Context, dir string, args ...string) (string, error) {
	var out transcript
	err := process{dir: dir, env: e.environment(), args: append([]string{"go"}, args...)}.run(ctx, &out)
	if err == nil || ctx.Err() != nil || out.stderr == "" {
		return strings.TrimSpace(out.stdout), err
	}
	var words string
	for line := range strings.Lines(out.stderr) {
		if !strings.HasPrefix(line, "# ") { // the temporary package's name
			words += line
		}
	}
	return "", errors.New(strings.TrimSpace(words))
}

// A transcript is a Sink that keeps the text.
type transcript struct{ stdout, stderr string }

func (t *transcript) Stream(name, text string) {
	if name == "stdout" {
		t.stdout += text
	} else {
		t.stderr += text
	}
}

func (*transcript) Display(Display) error { return nil }
