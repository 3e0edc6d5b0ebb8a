//go:build unix

package cell_test

import (
	"fmt"
	"testing"

	. "github.com/go-pavlov/pavlov/internal/expect"
)

// macOS kills a program whose file has been rewritten since it first ran.
func TestEveryProgramIsANewFile(t *testing.T) {
	s := newSession(t)
	const draw = "%%\nShow(figure.Plot(\"x\", \"y\"))"
	MustDo(s.try(draw))
	for _, c := range []struct{ file, cause string }{
		{"artist", "%reset go.mod"}, {"program", ""}, {"program", "%goflags -gcflags=-N"}, // the last is built by the go command
	} {
		s.want(fmt.Sprintf("!*ln -f ../%s ../old", c.file), "")
		MustDo(s.try(c.cause + "\n" + draw))
		s.want(fmt.Sprintf("!*if [ ../%s -ef ../old ]; then echo the same file; fi", c.file), "")
	}
}

func TestAProcessThatKeepsThePipesOpenHoldsUpNothing(t *testing.T) {
	s := newSession(t)
	// The child leaves the cell's process group, and lasts until the test's folders are removed.
	s.want(`%%
child := exec.Command("sh", "-c", "while [ -d \"$GONB_DIR\" ]; do sleep 0.1; done")
child.Stdin, child.Stdout = Must(os.Open(os.Getenv("GONB_PIPE_BACK"))), Must(os.OpenFile(os.Getenv("GONB_PIPE"), os.O_WRONLY, 0))
child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
MustDo(child.Start())
Show(Markdown("shown"))`, "[shown]")
}

func TestACellThatEndsWithoutItsAnswerHoldsUpNothing(t *testing.T) {
	s := newSession(t)
	// It asks for an echo that is more than a pipe holds, as a picture is.
	s.want(`type comm struct { Address string; Value any }
%%
gob.RegisterName("github.com/janpfeifer/gonb/gonbui/protocol.CommValue", comm{})
to, _ := os.OpenFile(os.Getenv("GONB_PIPE"), os.O_WRONLY, 0)
fmt.Print(gob.NewEncoder(to).Encode(struct{ Data map[string]any }{map[string]any{"gonb/comm_value": comm{"#gonbui/sync", make([]byte, 1<<21)}}}))`, "<nil>")
}
