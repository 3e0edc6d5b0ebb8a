//go:build unix

package cell_test

import (
	"testing"

	. "github.com/go-pavlov/pavlov/internal/expect"
)

func TestWhatIsDeletedRunsOnlyIfItIsUsed(t *testing.T) {
	s := newSession(t)
	const stays = "func init_stays() { say(\"s\") }\n"
	s.want(stays+`func say(s string) int { fmt.Print(s); return 1 }
var _ = say("_")
var a, b = say("a"), 2
var c = a + say("c")
type T struct{}
func (T) String() string { return fmt.Sprint(c) }
func init_x() { say("x") }`, "_acsx")
	s.want(`func init_other() { say("o") }`, "_acosx")

	s.Revise([]int{1}, "func broken( {", s)
	s.want("%%\nsay(\"m\")", "_acosxm")

	s.Revise([]int{1}, stays+`// func init_x() { say("x") }`, s)
	Contains(t, s.text.String(), "init_x was deleted from cell 1")
	s.want("%%\nsay(\"m\")", "osm")
	s.want("%%\nfmt.Print(T{})", "acos2")

	s.Revise([]int{1, 2}, "", s)
	s.want("%%\nsay(\"m\")", "m")
	s.want(`var _ = say("_")`, "_")
	s.want("%%\nsay(\"m\")", "_m")
}
