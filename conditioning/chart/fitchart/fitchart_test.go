package fitchart_test

import (
	"fmt"
	"testing"

	"github.com/go-pavlov/pavlov/conditioning/chart/fitchart"
	"github.com/go-pavlov/pavlov/conditioning/fit"
	. "github.com/go-pavlov/pavlov/conditioning/internal/simtest"
	"github.com/go-pavlov/pavlov/conditioning/model"
	. "github.com/go-pavlov/pavlov/internal/expect"
	"github.com/go-pavlov/pavlov/kernelext/render"
)

func fitted(design string) *fit.Fit {
	m := model.RescorlaWagner{Alpha: 0.5}
	return Must(fit.Pooled(Must(fit.Study{Design: Parse(design), Subjects: 50, Sigma: 0.01}.Simulate(m)), m))
}

func TestResponsesFollowEachStimulusAndKeepNamesAsText(t *testing.T) {
	fig := fitchart.Responses(fitted("3 (<b>$x$)+ / 3 B-"))
	Contains(t, string(Must(Must(render.Draw(fig)).SVG())), "&lt;b&gt;$x$")
	for _, l := range fig.Panels[0].Lines {
		if l.Label != "B" && l.Colour != "B" {
			Near(t, "responses", 0.01, l.Y, 0, 0.5, 0.75)
		}
	}
}

func ExampleProfile() {
	fmt.Println(fitchart.Profile(fitted("10 A+"), "alpha", 0.4, 0.6))
	// Output: Rise in −log likelihood against alpha, for Profile, Limit of the 95% interval.
}
