//go:build unix

package e2e_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"testing"
	"time"

	. "github.com/go-pavlov/pavlov/internal/expect"
)

type object = map[string]any

// A driven browser takes commands in W3C WebDriver, which both Chromium and Firefox understand.
// It can reach only this machine, and agrees whenever a page asks whether to leave.
type driven struct {
	t       testing.TB
	session string // its address
}

func driveChromium(t testing.TB) driven {
	args := []string{"--headless", "--window-size=1300,1000", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // without which it will not start for root
	}
	return drive(t, object{"goog:chromeOptions": object{"binary": need(t, "chromium"), "args": args}}, "chromedriver", "--port=0")
}

func driveFirefox(t testing.TB) driven {
	options := object{"binary": need(t, "firefox-esr"), "args": []string{"-headless"}, "prefs": object{"network.dns.disabled": true}}
	return drive(t, object{"moz:firefoxOptions": options}, "geckodriver", "--port=0", "--websocket-port=0")
}

func drive(t testing.TB, capabilities object, driver string, args ...string) driven {
	cmd := exec.Command(need(t, driver), args...)
	output := Must(cmd.StdoutPipe())
	MustDo(cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	listening := regexp.MustCompile(`(?:successfully on port |Listening on 127.0.0.1:)(\d+)`)
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if port := listening.FindStringSubmatch(lines.Text()); port != nil {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			b := driven{t, "http://127.0.0.1:" + port[1] + "/session"}
			capabilities["timeouts"] = object{"script": 5 * 60_000}
			b.session += "/" + b.must("POST", "", object{"capabilities": object{"alwaysMatch": capabilities}}).(object)["sessionId"].(string)
			t.Cleanup(func() { b.must("DELETE", "", nil) })
			return b
		}
	}
	t.Fatalf("%s gave no port", driver)
	return driven{}
}

func (b driven) command(method, path string, parameters object) (any, error) {
	var body []byte
	if parameters != nil {
		body = Must(json.Marshal(parameters))
	}
	response := Must(http.DefaultClient.Do(Must(http.NewRequest(method, b.session+path, bytes.NewReader(body)))))
	defer func() { MustDo(response.Body.Close()) }()
	var reply struct{ Value any }
	MustDo(json.NewDecoder(response.Body).Decode(&reply))
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s %.200q gave %.1000v", path, parameters["script"], reply.Value.(object)["message"])
	}
	return reply.Value, nil
}

func (b driven) must(method, path string, parameters object) any {
	b.t.Helper()
	value, err := b.command(method, path, parameters)
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

func script(body string, args []any) object {
	return object{"script": "return (async () => {" + body + "})()", "args": append([]any{}, args...)}
}

// text awaits a JavaScript expression, in which "arguments" are args, and returns it as a string.
func (b driven) text(expression string, args ...any) string {
	b.t.Helper()
	return b.must("POST", "/execute/sync", script("return String(await ("+expression+"))", args)).(string)
}

// await waits until such an expression is true.
func (b driven) await(expression string, args ...any) {
	b.t.Helper()
	var value any
	var err error
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if value, err = b.command("POST", "/execute/sync", script("return Boolean(await ("+expression+"))", args)); value == true {
			return
		}
	}
	b.t.Fatalf("never true: %s, of %q (%v)\nThe page ends: %q", expression, args, err, b.text("document.body.innerText.slice(-600)"))
}

// press types into whatever has the focus.
func (b driven) press(text string) {
	var keys []object
	for _, key := range text {
		keys = append(keys, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	b.must("POST", "/actions", object{"actions": []object{{"type": "key", "id": "keyboard", "actions": keys}}})
}

// visit loads a page, and clicks its top edge to take the focus from the address bar.
func (b driven) visit(url string) {
	b.must("POST", "/url", object{"url": url})
	click := []object{{"type": "pointerMove", "x": 900, "y": 5}, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}}
	b.must("POST", "/actions", object{"actions": []object{{"type": "pointer", "id": "mouse", "actions": click}}})
}

func (b driven) currentTab() any { return b.must("GET", "/window", nil) }

func (b driven) turnTo(tab any) { b.must("POST", "/window", object{"handle": tab}) }

// newTab opens a tab, and turns to it.
func (b driven) newTab() any {
	tab := b.must("POST", "/window/new", object{"type": "tab"}).(object)["handle"]
	b.turnTo(tab)
	return tab
}

func (b driven) closeTab() { b.must("DELETE", "/window", nil) }
