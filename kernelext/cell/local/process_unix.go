//go:build unix

package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/go-pavlov/pavlov/kernelext/cell/machine"
)

// Supported returns an error on a system where cells cannot run.
func Supported() error { return nil }

// grace is how long an interrupted process has before it is killed. Jupyter
// itself waits little longer for a kernel to shut down.
const grace = 2 * time.Second

// startJanitor starts one for a temporary folder. It has a process group of its
// own, since Jupyter kills the whole of a kernel's.
func startJanitor(folder string) (*janitor, error) {
	const script = `
		while read -r line; do groups=$line; done
		for group in $groups; do kill -s KILL -- "-$group"; done
		rm -rf "$1" || { sleep 1; rm -rf "$1"; }` // a dying process may still write there
	cmd := exec.Command("/bin/sh", "-c", script, "pavlov-janitor", folder)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	list, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	return &janitor{cmd: cmd, list: list}, cmd.Start()
}

// run waits for the process, then kills whatever it left running.
func (p process) run(ctx context.Context, out machine.Sink) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if p.timeout > 0 {
		timer := time.AfterFunc(p.timeout, func() { stop(fmt.Errorf("stopped at the time-out of %v", p.timeout)) })
		defer timer.Stop()
	}
	cmd := exec.CommandContext(ctx, p.args[0], p.args[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = p.dir, p.env, grace
	if p.dir != "" {
		cmd.Env = append(cmd.Env, "PWD="+p.dir)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return unix.Kill(-cmd.Process.Pid, unix.SIGINT) }

	output, err := newOutput(cmd, out)
	if err != nil {
		return err
	}
	defer output.close()
	finish := func() {}
	if p.pipeDir != "" {
		if finish, err = p.servePipes(ctx, cmd, output, stop); err != nil {
			return err
		}
	}
	if err = cmd.Start(); err == nil {
		p.janitor.watch(cmd.Process.Pid)
		err = cmd.Wait()
		_ = unix.Kill(-cmd.Process.Pid, unix.SIGKILL) // fails if, as usual, nothing is left
		p.janitor.forget(cmd.Process.Pid)
	}
	finish()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = machine.ExitError(exit.Error())
	}
	return cmp.Or(context.Cause(ctx), err)
}
