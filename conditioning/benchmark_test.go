package conditioning_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/go-pavlov/pavlov/conditioning"
	. "github.com/go-pavlov/pavlov/conditioning/internal/simtest"
	"github.com/go-pavlov/pavlov/conditioning/model"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

// BenchmarkSimulate runs 500 subjects through 256 shuffled trials of n types,
// where type j shows cues j and j+1 and is reinforced when j mod 4 < 2.
func BenchmarkSimulate(b *testing.B) {
	for _, name := range []string{"rescorla-wagner", "sutton", "kalman"} {
		for _, n := range []int{4, 64} {
			var types []string
			for j := range n {
				types = append(types, fmt.Sprintf("%d (c%d)(c%d)=%d", 256/n, j, (j+1)%n, 1-j%4/2))
			}
			d, m := Parse(strings.Join(types, "/")), Must(model.Named(name))
			for i, record := range []Option{FinalOnly(), Record("weight")} {
				b.Run(fmt.Sprintf("%s/cues=%d/%s", name, n, []string{"final", "weights"}[i]), func(b *testing.B) {
					for b.Loop() {
						Must(Simulate(d, m, Subjects(500), record))
					}
					b.ReportMetric(500*256*float64(b.N)/b.Elapsed().Seconds()/1e6, "Mtrials/s")
				})
			}
		}
	}
}
