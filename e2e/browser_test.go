//go:build unix

package e2e_test

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	. "github.com/go-pavlov/pavlov/internal/expect"
)

// A tab is a page in headless Chromium, which can reach only this machine.
type tab struct {
	t   testing.TB
	ctx context.Context
}

func newTab(t testing.TB, url string) tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(need(t, "chromium")), chromedp.WindowSize(1300, 1000),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"))
	ctx, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); closeBrowser() })
	MustDo(chromedp.Do(ctx, chromedp.Navigate(url)))
	return tab{t, ctx}
}

// await waits until a JavaScript expression is true.
func (b tab) await(expression string) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if ok, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")")); err == nil && ok {
			return
		}
	}
	text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
	b.t.Fatalf("never true: %s\nThe page reads: %.600q\n%q", expression, text, text[max(0, len(text)-600):])
}

// slide clicks the right-hand end of the page's first slider.
func (b tab) slide() {
	b.await(`((window.slider = document.querySelector("[data-frames] input")).scrollIntoView({block: "center"}), true)`)
	time.Sleep(time.Second) // JupyterLab lays cells out again as they come into view
	at := Must(chromedp.Run(b.ctx, chromedp.Evaluate[[2]float64](`(r => [r.right - 3, r.top + r.height / 2])(slider.getBoundingClientRect())`)))
	MustDo(chromedp.Do(b.ctx, chromedp.MouseClickXY(at[0], at[1])))
}

// press types a key into whatever has the focus.
func (b tab) press(key string) { MustDo(chromedp.Do(b.ctx, chromedp.KeyEvent(key))) }

// startLab runs "pavlov lab" in a workspace and returns its address, token included.
func startLab(t *testing.T, dir string, args ...string) string {
	need(t, "jupyter-lab")
	cmd := exec.Command(pavlov, "lab", "--", "--no-browser", "--expose-app-in-browser", "--ServerApp.port=0",
		"--LabApp.news_url=None", "--LabApp.extension_manager=readonly", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
	cmd.Args = append(cmd.Args, args...)
	temp := t.TempDir()
	cmd.Dir = dir
	// With a shared record of its layout, JupyterLab would reopen another test's notebooks.
	cmd.Env = append(os.Environ(), "TMPDIR="+temp, "JUPYTERLAB_WORKSPACES_DIR="+t.TempDir())
	log := bufio.NewScanner(Must(cmd.StderrPipe()))
	MustDo(cmd.Start())
	t.Cleanup(func() {
		MustDo(cmd.Process.Signal(syscall.SIGTERM))
		if err := cmd.Wait(); err != nil || len(Must(filepath.Glob(filepath.Join(temp, "pavlov-*")))) > 0 {
			t.Errorf("lab ended with %v, and left %v", err, Must(os.ReadDir(temp)))
		}
	})
	for address := regexp.MustCompile(`http://[\w.]+:\d+/lab\?token=\w+`); log.Scan(); {
		if url := address.FindString(log.Text()); url != "" {
			go func() {
				for log.Scan() { // keep the pipe from filling
				}
			}()
			return url
		}
	}
	t.Fatal("JupyterLab gave no address")
	return ""
}

func TestJupyterLab(t *testing.T) {
	t.Parallel()
	need(t, "chromium")
	url := startLab(t, newWorkspace(t))
	host, _, _ := strings.Cut(url, "/lab")
	page := newTab(t, strings.Replace(url, "/lab", "/lab/tree/01-tour.ipynb", 1))
	refusal := Must(http.Get(host + "/api/contents"))
	if MustDo(refusal.Body.Close()); refusal.StatusCode != http.StatusForbidden {
		t.Errorf("without the token, got %s", refusal.Status)
	}

	page.await(`window.nb = [...jupyterapp.shell.widgets("main")].find(w => w.sessionContext)`)
	page.await(`nb.sessionContext.session.kernel.status == "idle" && !document.querySelector(".jp-Dialog")`)
	MustDo(chromedp.Do(page.ctx, chromedp.MouseClickXY(800, 300))) // gives the notebook the focus
	page.await(`nb.sessionContext.kernelDisplayName == "Go (pavlov)"`)
	runCell := func(index, source string) {
		page.await(`(nb.content.activeCellIndex = ` + index + `, nb.content.mode = "edit", nb.content.activeCell.editor.hasFocus())`)
		if source != "" {
			page.await("(nb.content.activeCell.model.sharedModel.setSource(`" + source + "`), true)")
		}
		MustDo(chromedp.Do(page.ctx, chromedp.KeyEvent("\r", chromedp.KeyModifiers(kb.ModifierCtrl))))
	}
	runCell("1", "")
	runCell("3", `%%
Show(figure.Plot("x", "my edit"), figure.Sweep(figure.Vary("k", 1, 2, 3), func(k float64) figure.Figure { return figure.Plot("x", fmt.Sprint("frame", k)) }))`)
	page.await(`[...document.querySelectorAll(".jp-RenderedSVG img")].some(i => i.naturalWidth && decodeURIComponent(i.src).includes("my edit"))`)
	page.slide()
	page.await(`document.querySelector("[data-frames] img").src.includes("frame3") && !document.querySelector("[data-frames] small")`)
	for i, key := range []string{kb.ArrowLeft, kb.ArrowDown} { // JupyterLab has uses of its own for both
		page.press(key)
		page.await(fmt.Sprintf(`document.querySelector("[data-frames] img").src.includes("frame%d") && slider.ariaValueText == "%[1]d"`, 2-i))
	}
}

func TestSlidersSayWhyTheyAreOffInAnUntrustedNotebook(t *testing.T) {
	t.Parallel()
	need(t, "chromium")
	dir := newWorkspace(t)
	path := filepath.Join(dir, "notebooks", "sliders.ipynb")
	saveNotebook(path, setUp, sweep)
	run(t, dir, pavlov, "run", path, "--write")
	page := newTab(t, strings.Replace(startLab(t, dir), "/lab", "/lab/tree/sliders.ipynb", 1))
	page.await(`(window.shown = document.querySelector(".jp-OutputArea-output:has(input)")).innerText.includes("trust the notebook")`)
	page.await(`shown.querySelector("input").disabled && shown.querySelector("img").naturalWidth`)
}
