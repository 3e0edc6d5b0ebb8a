package cell

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-pavlov/pavlov/kernelext/cell/machine"
)

// An execution is the state that lasts for one cell.
type execution struct {
	*Engine
	out  Sink
	cell source
	args []string
	test bool

	added, main declarations
	accepted    bool // the cell has compiled, so its declarations are remembered
}

func (x *execution) print(text string) { x.out.Stream("stdout", text) }

// runCode builds and runs the cell. An earlier cell's variable that can no
// longer be initialised is withdrawn, and unless this cell needs it, it starts again.
func (x *execution) runCode(ctx context.Context) (err error) {
	if strings.TrimSpace(x.cell.code) == "" && !x.test {
		return nil
	}
	x.added, x.main, err = parse(x.cell)
	if err != nil {
		return x.report(readProblems(err))
	}
	if x.test && len(x.args) == 0 {
		x.args = x.added.testArguments()
	}
	x.refresh(ctx)
	m := x.memory.merge(x.added)
	for {
		p, err := x.build(ctx, m)
		if err != nil || p.CheckOnly {
			return err
		}
		watcher := &watcher{Sink: x.out}
		err = watcher.finish(x.machine.Run(ctx, x.args, watcher), x.quote)
		unfinished := watcher.unfinished(p.declarations)
		if err == nil || len(unfinished) == 0 {
			return err
		}
		culprit := p.declarations.firstToInitialise(unfinished)
		if !watcher.exited {
			return x.stoppedDuring(culprit, unfinished, p.declarations, err)
		}
		x.memory = x.memory.withdraw(culprit)
		if p.declarations.neededBy(x.own()).has(culprit) {
			return err
		}
		x.print(setAside(culprit, err.Error()))
		m = x.memory
	}
}

// own returns all that the cell itself declares.
func (x *execution) own() declarations { return slices.Concat(x.added, x.main) }

// build compiles the cell with the declarations in m, which then become the
// memory. Those of earlier cells that no longer compile are withdrawn, unless
// this cell needs them: otherwise no change could ever span two cells.
func (x *execution) build(ctx context.Context, m memory) (program, error) {
	var notes string
	var unusedImports declarations
	for {
		usable, _ := m.usable(x.added)
		usable = slices.DeleteFunc(usable, unusedImports.has).withoutDeleted(x.own())
		compiled := usable
		if !x.test { // tests are called by the go command's own main
			compiled = usable.markIdle(x.own())
		}
		p := compose(ctx, x.library, compiled, x.main, true)
		p.Test = x.test
		p.CheckOnly = !x.test && len(x.main) == 0 && !slices.ContainsFunc(usable, func(d declaration) bool {
			return d.runs && x.affects(d, usable)
		})
		err := x.machine.Build(ctx, p.Program, x.out)
		if err == nil {
			x.memory, x.accepted = m, true
			if notes != "" {
				x.print(notes)
			}
			return p, nil
		}
		if ctx.Err() != nil {
			return p, err
		}

		problems, needed := readProblems(err), usable.neededBy(x.own())
		var dropped declarations
		for _, problem := range problems {
			d, found := usable.at(problem.position)
			switch {
			case !found || dropped.has(d):
				continue
			case d.isDotImport() && problem.isUnused():
				unusedImports = append(unusedImports, d)
			case x.added.has(d):
				continue
			case d.isMethod(): // its type may well do without it
				m, _ = m.forget(d.key())
				notes += setAside(d, problem.message)
			case needed.has(d):
				continue
			default:
				m = m.withdraw(d)
				notes += setAside(d, problem.message)
			}
			dropped = append(dropped, d)
		}
		if len(dropped) == 0 {
			x.explain(ctx, problems, m, usable)
			return p, x.report(problems)
		}
	}
}

// affects reports whether d is this cell's, or depends on something that is.
func (x *execution) affects(d declaration, all declarations) bool {
	return slices.ContainsFunc(all.neededBy(declarations{d}), x.added.has)
}

func setAside(d declaration, why string) string {
	why, _, _ = strings.Cut(why, "\n")
	return fmt.Sprintf("%s no longer works, and is set aside until cell %d is run again (%s).\n", d.label(), d.cell, why)
}

// stoppedDuring deals with an interrupt or a time-out that came before main
// began. What this cell brought about and did not finish is withdrawn, since
// it would hold up every later cell. What has worked before is not to blame.
func (x *execution) stoppedDuring(culprit declaration, unfinished, all declarations, cause error) error {
	for _, d := range slices.Concat(declarations{culprit}, unfinished) {
		stillUsable, _ := x.memory.usable(nil)
		if stillUsable.has(d) && x.affects(d, all) {
			x.memory = x.memory.withdraw(d)
		}
	}
	if x.affects(culprit, all) {
		return fmt.Errorf("%w while working out %s, which is set aside until cell %d is run again", cause, culprit.label(), culprit.cell)
	}
	return fmt.Errorf("%w while working out %s, from cell %d. Every cell does that again: to stop it, run %%rm %[2]s", cause, culprit.label(), culprit.cell)
}

// runCommands runs the lines that start with % or !, top to bottom.
func (x *execution) runCommands(ctx context.Context) error {
	for _, c := range x.cell.commands {
		err := x.command(ctx, c.Command)
		if errors.Is(err, machine.ErrUnknownCommand) {
			err = unknownCommand(c.Name)
		}
		if err != nil {
			return fmt.Errorf("%v: %w", position{x.cell.number, c.line}, err)
		}
	}
	return nil
}
