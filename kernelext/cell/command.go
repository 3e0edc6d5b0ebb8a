package cell

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-pavlov/pavlov/internal/atomicfile"
)

const help = `%% [args], %main     what follows is the body of main
%exec f [args]       main calls f
%args ...            main's arguments
%test [flags]        run this cell's tests
!cmd, !*cmd          bash, in the working folder or in the temporary module
%env NAME VALUE      set an environment variable
%cd [DIR]            show or change the working folder
%goflags [FLAG...]   show or set the flags of go build; "" clears them
%autoget, %noautoget download missing modules, or do not
%ls, %rm NAME..., %reset   list, drop or clear the remembered declarations
%%writefile [-a] PATH, %%bash   on line 1: write or run the rest of the cell
`

func (x *execution) print(text string) { x.out.Stream("stdout", text) }

func (x *execution) command(ctx context.Context, c command) error {
	if script, ok := strings.CutPrefix(c.text, "!"); ok {
		if script, ok := strings.CutPrefix(strings.TrimSpace(script), "*"); ok {
			return x.shell(ctx, x.moduleDir(), script)
		}
		return x.shell(ctx, x.Dir, script)
	}
	args, err := c.arguments()
	if err != nil {
		return err
	}
	if slices.Contains(wholeCellCommands, c.name()) && c.body == "" {
		return fmt.Errorf("%s must be the cell's first line", c.name())
	}
	switch c.name() {
	case "%%", "%main", "%args":
		x.args = args
	case "%exec":
		x.args = args[min(1, len(args)):]
	case "%test":
		x.args, x.test = args, true
	case "%autoget", "%noautoget":
		x.autoGet = c.name() == "%autoget"
	case "%goflags":
		if len(args) > 0 {
			x.goFlags = slices.DeleteFunc(args, func(flag string) bool { return flag == "" })
		}
		x.print(fmt.Sprintf("%%goflags=%q\n", x.goFlags))
	case "%env":
		return x.setenv(args)
	case "%cd":
		return x.changeDir(args)
	case "%ls", "%list":
		x.list()
	case "%rm", "%remove":
		x.forget(args)
	case "%reset":
		x.memory = nil
		x.print("All declarations are forgotten.\n")
	case "%help":
		x.print(help)
	case "%%bash", "%%sh":
		return x.shell(ctx, x.Dir, c.body)
	case "%%writefile":
		return x.writeFile(args, c.body)
	default:
		return fmt.Errorf("%s is not one of pavlov's commands (see %%help); if it is one of GoNB's, this notebook needs GoNB", c.name())
	}
	return nil
}

// shell runs a script. As in GoNB, its failing does not fail the cell.
func (x *execution) shell(ctx context.Context, dir, script string) error {
	err := process{dir: dir, env: x.environment(), args: []string{"bash", "-c", script}, timeout: x.Timeout}.run(ctx, x.out)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		x.out.Stream("stderr", exit.Error()+"\n")
		return nil
	}
	return err
}

func (x *execution) setenv(args []string) error {
	if len(args) == 1 {
		args = strings.SplitN(args[0], "=", 2)
	}
	if len(args) != 2 || args[0] == "" {
		return errors.New("%env needs a name and a value")
	}
	x.env = append(x.env, args[0]+"="+args[1])
	x.print(fmt.Sprintf("Set: %s=%q\n", args[0], args[1]))
	return nil
}

// path expands ~ and variables, and resolves the rest against the working folder.
func (x *execution) path(typed string) string {
	if typed == "~" || strings.HasPrefix(typed, "~/") {
		typed = "$HOME" + typed[1:]
	}
	if typed = os.Expand(typed, x.getenv); filepath.IsAbs(typed) {
		return typed
	}
	return filepath.Join(x.Dir, typed)
}

func (x *execution) changeDir(args []string) error {
	if len(args) > 1 {
		return errors.New("%cd takes one folder; put a name with spaces in double quotes")
	}
	for _, typed := range args {
		if _, err := os.ReadDir(x.path(typed)); err != nil {
			return err
		}
		x.Dir = x.path(typed)
	}
	x.print(x.Dir + "\n")
	return nil
}

func (x *execution) list() {
	for _, d := range x.memory {
		for _, n := range d.names {
			x.print(fmt.Sprintln(d.kind, n.key))
		}
	}
}

func (x *execution) forget(names []string) {
	for _, name := range names {
		var found bool
		// GoNB writes a method as Type~Method.
		if x.memory, found = x.memory.without(strings.ReplaceAll(name, "~", ".")); !found {
			x.out.Stream("stderr", fmt.Sprintf("Nothing called %s is declared.\n", name))
		}
	}
}

func (x *execution) writeFile(args []string, body string) error {
	appending := len(args) == 2 && args[0] == "-a"
	if len(args) != 1 && !appending {
		return errors.New("%%writefile takes [-a] and one path")
	}
	path := x.path(args[len(args)-1])
	if appending {
		before, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		body = string(before) + body
	}
	return atomicfile.Write(path, []byte(body))
}
