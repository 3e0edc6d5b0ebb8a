package cmd_test

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/go-pavlov/pavlov/cmd"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

func TestEveryFlagAddsUpOrIsRefusedTwice(t *testing.T) {
	var visit func(c *cobra.Command)
	visit = func(c *cobra.Command) {
		c.Flags().VisitAll(func(flag *pflag.Flag) {
			value := map[bool]string{false: "1", true: "1s"}[flag.Value.Type() == "duration"]
			given := "--" + flag.Name + "=" + value
			err := c.ParseFlags([]string{given, given})
			if list, ok := flag.Value.(pflag.SliceValue); !ok {
				Refused(t, err, "--"+flag.Name, "twice")
			} else if got := strings.Join(list.GetSlice(), " "); got != "1 1" {
				t.Errorf("%s twice gives %q", given, got)
			}
		})
		for _, below := range c.Commands() {
			visit(below)
		}
	}
	visit(cmd.New(nil))
}
