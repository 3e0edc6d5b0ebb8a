package kernel

import (
	"context"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/go-pavlov/pavlov/kernelext/cell"
)

// execute runs a cell. If it fails and asked to stop on errors, it returns the
// requests that were waiting behind it.
func (k *kernel) execute(ctx context.Context, r *request) (waiting []*request) {
	r.ran = true
	out := &publisher{kernel: k, parent: r}
	if r.content.StoreHistory && !r.content.Silent {
		k.count++
	}
	out.publish("execute_input", object{"code": r.content.Code, "execution_count": k.count})
	engine, err := k.engine()
	if err == nil {
		k.edits.report(engine, r, k.count, out)
		err = engine.Execute(ctx, k.count, r.content.Code, out)
	}
	out.flush(true)
	reply := object{"user_expressions": object{}, "payload": []object{}}
	if err != nil {
		out.publish("error", errorOutput(err))
		reply = errorReply(err)
		if r.content.StopOnError && !r.content.Silent {
			time.Sleep(20 * time.Millisecond) // "Run all" may still be sending
			for len(k.queue) > 0 {
				waiting = append(waiting, <-k.queue)
			}
		}
	}
	reply["execution_count"] = k.count
	k.reply(r, reply)
	return waiting
}

// errorOutput has only the fields that a notebook's file allows, since a front end saves them all.
func errorOutput(err error) object {
	return object{"ename": "Error", "evalue": err.Error(), "traceback": cell.Traceback(err)}
}

func errorReply(err error) object {
	reply := errorOutput(err)
	reply["status"] = "error"
	return reply
}

// A publisher is the [cell.Sink] that sends a cell's output to Jupyter. It
// gathers text for a moment, so that a loop of prints is not a message each.
type publisher struct {
	kernel *kernel
	parent *request

	mu      sync.Mutex
	name    string
	pending []byte
}

func (p *publisher) publish(kind string, content object) {
	if !p.parent.content.Silent {
		p.kernel.publish(p.parent, kind, content)
	}
}

func (p *publisher) Stream(name, text string) {
	if name != p.name {
		p.flush(true)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.pending) < utf8.UTFMax {
		time.AfterFunc(30*time.Millisecond, func() { p.flush(false) })
	}
	p.name, p.pending = name, append(p.pending, text...)
}

// flush sends the text gathered. Unless told to send all, it keeps back half a character.
func (p *publisher) flush(all bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	end := len(p.pending)
	for i := max(0, end-utf8.UTFMax+1); i < end && !all; i++ {
		if !utf8.FullRune(p.pending[i:]) {
			end = i
		}
	}
	if end > 0 {
		p.publish("stream", object{"name": p.name, "text": string(p.pending[:end])})
		p.pending = p.pending[end:]
	}
}

func (p *publisher) Display(d cell.Display) error {
	p.flush(true)
	kind, content := "display_data", object{"data": d.Data, "metadata": d.Metadata, "transient": object{}}
	if d.Data == nil {
		content["data"] = object{}
	}
	if d.Metadata == nil {
		content["metadata"] = object{}
	}
	if d.DisplayID != "" {
		if content["transient"] = (object{"display_id": d.DisplayID}); p.kernel.displays[d.DisplayID] {
			kind = "update_display_data"
		}
		p.kernel.displays[d.DisplayID] = true
	}
	p.publish(kind, content)
	return nil
}
