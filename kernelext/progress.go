package kernelext

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/go-pavlov/pavlov/kernelext/internal/pipe"
)

// Progress shows a bar and returns the function that advances it by one of
// total steps. That function may be called from several goroutines. Outside a
// notebook nothing is shown.
func Progress(label string, total int) (step func()) {
	if !inNotebook() {
		return func() {}
	}
	var (
		mu    sync.Mutex
		done  int
		shown time.Time
		id    = fmt.Sprint("pavlov-", rand.Uint64()) // GoNB remembers ids across cells, so each must be new
	)
	update := func() {
		text := fmt.Sprintf("%s: %d of %d", label, done, total)
		display(pipe.Display{DisplayID: id, Data: map[string]any{
			"text/html":  fmt.Sprintf(`<label><progress value="%d" max="%d"></progress> %s</label>`, done, max(total, 1), escape(text)),
			"text/plain": text,
		}})
		shown = time.Now()
	}
	update()
	return func() {
		mu.Lock()
		defer mu.Unlock()
		if done++; done == total || time.Since(shown) > 100*time.Millisecond {
			update()
		}
	}
}
