package cell

import "errors"

// What one cell may show. Text past its limit is dropped; displays past theirs stop the cell.
const (
	maxStreamBytes  = 1 << 20
	maxDisplayBytes = 64 << 20
)

// limited keeps a cell from flooding a Sink.
type limited struct {
	Sink
	streamed, shown int
	sizes           map[string]int // by display id, since an update replaces
}

func (l *limited) Stream(name, text string) {
	room := maxStreamBytes - l.streamed
	if room < 0 {
		return
	}
	if l.streamed += len(text); len(text) > room {
		text = text[:room] + "\n[The rest of this cell's text is left out.]\n"
	}
	l.Sink.Stream(name, text)
}

func (l *limited) Display(d Display) error {
	size := 8 << 10 // so that thousands of tiny displays count too
	for _, value := range d.Data {
		switch value := value.(type) {
		case string:
			size += len(value)
		case []byte:
			size += len(value)
		}
	}
	if l.shown += size - l.sizes[d.DisplayID]; l.shown > maxDisplayBytes {
		return errors.New("stopped for showing more than one cell may: 64 MiB, or 8,000 displays")
	}
	if d.DisplayID != "" {
		l.sizes[d.DisplayID] = size
	}
	return l.Sink.Display(d)
}
