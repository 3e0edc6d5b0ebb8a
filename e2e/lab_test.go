//go:build unix

package e2e_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	. "github.com/go-pavlov/pavlov/internal/expect"
)

// A labPage is a notebook that is open in JupyterLab, as the script variable nb.
type labPage struct{ tab }

// openInLab opens a notebook, given its path under a workspace's notebooks folder.
func openInLab(t *testing.T, workspace, path string) labPage {
	need(t, "chromium")
	page := labPage{newTab(t, strings.Replace(startLab(t, workspace), "/lab", "/lab/tree/"+path, 1))}
	page.await(`window.nb = [...jupyterapp.shell.widgets("main")].find(w => w.sessionContext)`)
	page.await(`nb.sessionContext.session.kernel.status == "idle" && !document.querySelector(".jp-Dialog")`)
	MustDo(chromedp.Do(page.ctx, chromedp.MouseClickXY(400, 600))) // gives the notebook the focus
	page.await(`window.cells = () => [...nb.model.cells].map(c => c.toJSON()).filter(c => c.cell_type == "code")`)
	page.await(`window.shown = i => JSON.stringify(cells().at(i).outputs)`)
	return page
}

// edit puts the cursor at the end of a cell, which it gives a new source.
func (p labPage) edit(index int, source string) {
	p.await(fmt.Sprintf(`(nb.content.activeCellIndex = %d, nb.content.mode = "edit", nb.content.activeCell.editor.hasFocus())`, index))
	p.await(fmt.Sprintf(`(nb.content.activeCell.model.sharedModel.setSource(%s), true)`, Must(json.Marshal(source))))
	p.await(fmt.Sprintf(`(e => (e.setCursorPosition(e.getPositionAt(%d)), true))(nb.content.activeCell.editor)`, len(source)))
}

// runAll chooses Run All Cells, and waits for the last cell's answer.
func (p labPage) runAll() {
	p.await(`(window.ran = false, jupyterapp.commands.execute("notebook:run-all-cells").finally(() => ran = true), true)`)
	p.await(`ran && nb.sessionContext.session.kernel.status == "idle" && [...nb.model.cells].every(c => c.executionState != "running")`)
}

// runCell runs one cell, and waits for its answer.
func (p labPage) runCell(index int) {
	p.await(fmt.Sprintf(`(nb.content.activeCellIndex = nb.content.widgets.indexOf(nb.content.widgets.at(%d)), window.ran = false,
		jupyterapp.commands.execute("notebook:run-cell").finally(() => ran = true), true)`, index))
	p.await(`ran`)
}

// save presses Ctrl+S, and waits until the server has the notebook.
func (p labPage) save() {
	p.await(`(window.saved = false, nb.context.saveState.connect((_, state) => saved ||= state == "completed"), true)`)
	MustDo(chromedp.Do(p.ctx, chromedp.KeyEvent("s", chromedp.KeyModifiers(kb.ModifierCtrl))))
	p.await(`saved`)
}

func TestABlankNotebookAndItsSlips(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t)
	const design = "var blocking = Must(conditioning.ParseDesign(%q))"
	saveNotebook(filepath.Join(dir, "notebooks", "mine.ipynb"),
		"%%\nShow(chart.Weights(Must(conditioning.Run(\"5 A+\", model.RescorlaWagner{Alpha: 0.2}))))",
		fmt.Sprintf(design, "5 A+"), "%%\nShow(blocking)", "")
	page := openInLab(t, dir, "mine.ipynb")

	page.edit(3, "%%\nchart.Wei")
	// JupyterLab gives up on a completion after a second, which a busy machine may need for the first.
	page.await(`(window.asked ??= nb.sessionContext.session.kernel.requestComplete({code: cells()[3].source, cursor_pos: 12}).then(() => window.warm = true), window.warm)`)
	page.press(kb.Tab)
	page.await(`cells()[3].source.endsWith("chart.Weights") || document.querySelector(".jp-Completer-item").innerText.includes("Weights")`)
	page.edit(3, "%%\nMust")
	MustDo(chromedp.Do(page.ctx, chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(kb.ModifierShift))))
	page.await(`document.querySelector(".jp-Tooltip").innerText.includes("Must returns value")`)
	page.edit(3, "")

	page.edit(1, fmt.Sprintf(design, "5 A+ ("))
	page.runAll()
	page.await(`shown(1).includes("cell 2, line 1") && !shown(1).includes("exit status")`)
	page.await(`nb.content.widgets[2].node.querySelector(".jp-InputPrompt").innerText == "[ ]:"`)
	page.edit(1, fmt.Sprintf(design, "7 B+"))
	page.runAll()
	page.await(`document.querySelector(".jp-RenderedSVG img").naturalWidth && shown(2).includes("7 B+")`)
}

func TestAnEndlessPrintLoopLeavesTheTabUsable(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t)
	saveNotebook(filepath.Join(dir, "notebooks", "mine.ipynb"), "")
	page := openInLab(t, dir, "mine.ipynb")
	for _, loop := range []string{`fmt.Println(i)`, `fmt.Println(i); println(i); time.Sleep(time.Millisecond)`} {
		page.edit(0, "%%\nfor i := 0; ; i++ { "+loop+" }")
		page.await(`(jupyterapp.commands.execute("notebook:run-cell"), true)`)
		page.await(`shown(0).includes("press Stop") && !shown(0).includes("interrupted")`)
		page.await(`(jupyterapp.commands.execute("notebook:interrupt-kernel"), true)`)
		page.await(`shown(0).includes("interrupted") && nb.sessionContext.session.kernel.status == "idle"`)
		page.await(`cells()[0].outputs.length < 300 && shown(0).length < 100_000`)
	}
}

func TestRunAllOnAnAssignmentEndsWithItsState(t *testing.T) {
	t.Parallel()
	page := openInLab(t, newWorkspace(t), "assignments/1-rescorla-wagner.ipynb")
	page.runAll()
	page.await(`shown(-1).includes("0 of 7 steps are done")`)

	const answerCell, answer = 5, "func predict(v, x []float64) float64 { return %s }"
	page.edit(answerCell, fmt.Sprintf(answer, "v[0]*x[0] + v[1]*x[1] + v[2]*x[2]"))
	page.runAll()
	page.await(`shown(-1).includes("1 of 7 steps are done")`)

	// After an edit that does not compile, neither the check nor the summary may go by the old code.
	page.edit(answerCell, fmt.Sprintf(answer, "v[0] *"))
	for _, index := range []int{answerCell, answerCell + 1, -1} {
		page.runCell(index)
	}
	page.await(`shown(3).includes("undefined: predict, because") && shown(-1).includes("changed since it passed")`)
}

// openNew opens a notebook with these cells in a new workspace, and returns its path too.
func openNew(t *testing.T, sources ...string) (labPage, string) {
	dir := newWorkspace(t)
	path := filepath.Join(dir, "notebooks", "mine.ipynb")
	saveNotebook(path, sources...)
	return openInLab(t, dir, "mine.ipynb"), path
}

func TestShortcutsWorkAfterASliderIsMoved(t *testing.T) {
	t.Parallel()
	page, path := openNew(t, sweep, "")
	page.runAll()
	page.slide()
	for _, step := range []struct{ key, value string }{
		{kb.Home, "0.1"}, {kb.ArrowRight, "0.2"}, {kb.ArrowUp, "0.5"}, {kb.ArrowLeft, "0.2"}, {kb.ArrowDown, "0.1"}, {kb.End, "0.5"},
	} {
		page.press(step.key)
		page.await(`document.activeElement == slider && slider.ariaValueText == "` + step.value + `"`)
	}
	page.save()
	Contains(t, string(Must(os.ReadFile(path))), "data-frames")

	page.await(`document.activeElement == slider`)
	MustDo(chromedp.Do(page.ctx, chromedp.KeyEvent("\r", chromedp.KeyModifiers(kb.ModifierShift))))
	page.await(`cells()[0].execution_count == 2 && nb.content.activeCellIndex == 1`)
}

func TestANotebookSavedWithAnErrorIsValid(t *testing.T) {
	t.Parallel()
	page, path := openNew(t, "%%\nfmt.Print(1)\nProgress(\"p\", 1)()\nShow(figure.Plot(\"x\", \"y\"))\nCheck(\"A\", Above(\"x\", 1, 2))", "%%\nfmt.Print(2)")
	page.runAll()
	page.save()
	Contains(t, string(Must(os.ReadFile(path))), `"output_type": "error"`)
	run(t, "", python(t), "-c", "import json, sys, nbformat; nbformat.validate(json.load(open(sys.argv[1])))", path)
}

// With a second client attached, jupyter_server closes the sockets of a tab that drops, and makes new ones.
func TestACellFinishesAfterTheConnectionDrops(t *testing.T) {
	t.Parallel()
	page, path := openNew(t, "!echo going; until [ -e go ]; do sleep 0.05; done; rm go")
	release := func() { MustDo(os.WriteFile(filepath.Join(filepath.Dir(path), "go"), nil, 0o600)) }
	page.await(`(window.kernel = nb.sessionContext.session.kernel, window.second = kernel.clone())`)
	page.await(`second.connectionStatus == "connected"`)
	start := func() {
		page.await(`(jupyterapp.commands.execute("notebook:clear-all-cell-outputs"), jupyterapp.commands.execute("notebook:run-all-cells"), true)`)
		page.await(`shown(0).includes("going")`)
		page.await(`(kernel._clearSocket(), true)`) // as a network would, but with no attempt to connect again yet
		page.await(`(jupyterapp.serviceManager.kernels.refreshRunning(), [...jupyterapp.serviceManager.kernels.running()][0].connections == 1)`)
	}

	start()
	page.await(`(kernel.reconnect(), true)`)
	page.await(`kernel.connectionStatus == "connected"`)
	release()
	page.await(`cells()[0].execution_count == 1`)

	start()
	release()
	page.await(`(window.asked ??= second.requestKernelInfo().then(() => window.finished = true), window.finished)`)
	page.await(`(kernel.reconnect(), true)`)
	page.await(`cells()[0].execution_count == 2 && shown(0).includes("may be incomplete")`)
}

func TestWhatIsDeletedStopsRunning(t *testing.T) {
	t.Parallel()
	page, _ := openNew(t, `func init_a() { fmt.Print("<a>") }`, `func init_b() { fmt.Print("<b>") }`, "%%\nfmt.Print(\"<main>\")")
	page.runAll()
	page.await(`shown(-1).includes("<a><b><main>")`)

	page.edit(0, `func init_c() { fmt.Print("<c>") }`)
	page.runAll()
	page.await(`shown(-1).includes('"<b><c><main>')`)

	const deleteSecond = `(nb.content.deselectAll(), nb.content.activeCellIndex = 1, jupyterapp.commands.execute("notebook:delete-cell"), true)`
	page.await(deleteSecond)
	page.await(`cells().length == 2 && jupyterapp.commands.execute("notebook:undo-cell-action")`)
	page.await(`cells().length == 3`)
	page.runAll()
	page.runCell(-1)
	page.await(`shown(-1).includes("<b><c><main>")`)

	page.await(deleteSecond)
	page.runCell(-1)
	page.await(`shown(-1).includes("<c><main>") && !shown(-1).includes("<b>")`)
}

func TestTheUsersArgumentsReplaceLabsOwn(t *testing.T) {
	t.Parallel()
	dir := newWorkspace(t)
	Contains(t, startLab(t, dir, "--KernelManager.ip=127.0.0.1"), "http://localhost:")
	for _, args := range []string{"--ip 127.0.0.1", "--ServerApp.ip=127.0.0.1 --allow-root", "--NotebookApp.ip 127.0.0.1", "--LabApp.ip=127.0.0.1"} {
		t.Run(args, func(t *testing.T) { Contains(t, startLab(t, dir, strings.Fields(args)...), "http://127.0.0.1:") })
	}
}

func TestLabAsRootCanBeForbidden(t *testing.T) {
	t.Parallel()
	if need(t, "jupyter-lab"); os.Geteuid() != 0 {
		t.Skip("only root is given --allow-root")
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, pavlov, "lab", "--", "--no-browser", "--port=0", "--ServerApp.allow_root=False")
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	out, _ := cmd.CombinedOutput()
	Contains(t, string(out), "Running as root is not recommended")
}
