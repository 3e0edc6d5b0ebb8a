package render_test

import (
	"fmt"
	"strings"

	. "github.com/go-pavlov/pavlov/internal/expect"
	"github.com/go-pavlov/pavlov/kernelext/figure"
	"github.com/go-pavlov/pavlov/kernelext/render"
)

// A drawing's gonum plots can be changed before it is saved.
func ExampleDraw() {
	drawing := Must(render.Draw(figure.Plot("trial", "weight")))
	drawing.Plots[0].X.Label.Text = "session"
	svg := string(Must(drawing.SVG()))
	fmt.Println(strings.Contains(svg, ">session<"), strings.Contains(svg, ">trial<"))
	// Output: true false
}
