package cmd

import (
	"errors"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/chart"
	"github.com/go-pavlov/pavlov/kernelext/figure"
	"github.com/go-pavlov/pavlov/kernelext/render"
)

// savePlot draws a row for each variable. Models stand side by side, unless
// groups or outcomes already do: then each has rows of its own.
func (f *simulateFlags) savePlot(results conditioning.Results) error {
	var charts []figure.Figure
	for _, variable := range f.variablesToDraw(results) {
		for _, name := range f.models {
			c := f.chart(results[name], variable)
			if len(f.models) > 1 {
				c = c.Titled(figure.Literal(name))
			}
			charts = append(charts, c)
		}
	}
	switch len(charts) {
	case 0:
		return errors.New("nothing was recorded to draw")
	case 1:
		return render.Save(charts[0], f.plot)
	}
	all := figure.Stack(charts...)
	if all.Columns == 1 {
		all.Columns = min(len(f.models), mostAbreast)
	}
	return render.Save(all, f.plot)
}

// mostAbreast is how many panels a row has room to label.
const mostAbreast = 4

// variablesToDraw returns those that --record names or, without it, the usual ones that every model has.
func (f *simulateFlags) variablesToDraw(results conditioning.Results) (variables []string) {
	if f.finalOnly {
		return []string{"prediction"}
	}
	first := results[f.models[0]]
	for _, v := range first.Variables() {
		usual := v.Name == "prediction" || v.Name == "weight" || v.Steps && first.Steps() > 1
		for _, r := range results {
			own, err := r.Variable(v.Name)
			usual = usual && err == nil && own.Steps == v.Steps
		}
		if usual || len(f.record) > 0 {
			variables = append(variables, v.Name)
		}
	}
	return variables
}

func (f *simulateFlags) chart(r *conditioning.Result, variable string) figure.Figure {
	v, _ := r.Variable(variable) // if there is none, the chart says so
	switch {
	case f.finalOnly:
		return chart.Probes(r)
	case variable == "prediction":
		return chart.Responses(r)
	case v.Steps:
		return chart.TimeHeat(r, variable)
	}
	return chart.Curves(r, variable)
}
