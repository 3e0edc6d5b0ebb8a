package browser

import (
	"context"
	"log"

	"github.com/go-pavlov/pavlov/kernelext/cell"
	"github.com/go-pavlov/pavlov/kernelext/kernel"
)

// Serve answers the page's requests, with a kernel for each notebook. It returns only if it fails.
func Serve() error {
	s, err := open()
	if err != nil {
		return err
	}
	kernels := map[string]*kernel.Embedded{} // WebAssembly has one thread, so this needs no lock
	for {
		request, err := await(context.Background(), host.Call("receive"))
		if err != nil {
			return err
		}
		id := request.Get("kernel").String()
		if kernels[id] == nil {
			send := func(m kernel.Message) {
				host.Call("deliver", id, m.Channel, string(m.Header), string(m.Parent), string(m.Content))
			}
			engine := cell.On(s.newMachine(request.Get("dir").String()))
			kernels[id] = kernel.Embed(engine, send, func(error) { delete(kernels, id) })
		}
		part := func(name string) []byte { return []byte(request.Get(name).String()) }
		if err := kernels[id].Receive(part("header"), part("metadata"), part("content")); err != nil {
			log.Print("pavlov: dropped a message: ", err)
		}
	}
}
