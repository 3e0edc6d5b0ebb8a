//go:build !pavlov_artist

package picture

import (
	"github.com/go-pavlov/pavlov/kernelext/figure"
	"github.com/go-pavlov/pavlov/kernelext/render"
)

// Draw draws the figures on shared axes. It has no need to ask the kernel.
func Draw(figures []figure.Figure, _ func(request []byte) ([]byte, error)) ([]Picture, error) {
	drawings, err := render.DrawAll(figures)
	pictures := make([]Picture, len(drawings))
	for i := 0; i < len(drawings) && err == nil; i++ {
		pictures[i], err = Of(drawings[i], len(figures) == 1)
	}
	return pictures, err
}
