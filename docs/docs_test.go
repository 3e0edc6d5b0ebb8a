//go:build unix

package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/go-pavlov/pavlov/internal/expect"
	"github.com/go-pavlov/pavlov/kernelext/cell"
)

const imports = `import (
	"math/rand/v2"
	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/chart"
	"github.com/go-pavlov/pavlov/conditioning/fit"
	"github.com/go-pavlov/pavlov/conditioning/gradient"
	"github.com/go-pavlov/pavlov/conditioning/model"
	. "github.com/go-pavlov/pavlov/kernelext"
	"github.com/go-pavlov/pavlov/kernelext/figure"
	"github.com/go-pavlov/pavlov/kernelext/render"
)
var _ = Show
`

var goSnippet = regexp.MustCompile("(?s)```go\n(.*?)```")

type discard struct{}

func (discard) Stream(string, string)      {}
func (discard) Display(cell.Display) error { return nil }

func TestGoSnippetsRun(t *testing.T) {
	for _, page := range append(Must(filepath.Glob("*.md")), "../README.md") {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			engine := Must(cell.New(t.Context(), cell.Config{Dir: t.TempDir()}))
			defer func() { MustDo(engine.Close()) }()
			for i, match := range goSnippet.FindAllStringSubmatch(string(Must(os.ReadFile(page))), -1) {
				snippet := match[1]
				if !strings.Contains(snippet, "%%\n") {
					snippet = "%%\n" + snippet
				}
				if err := engine.Execute(t.Context(), i+1, imports+snippet, discard{}); err != nil {
					t.Error(err)
				}
			}
		})
	}
}
