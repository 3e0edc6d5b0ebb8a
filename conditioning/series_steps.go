package conditioning

import (
	"fmt"
	"math"
)

// SeriesAtStep returns the history over trials of a timed model's "value" or
// "error" in one step of the trial. Steps count from 0.
func (r *Result) SeriesAtStep(variable string, step int) (Series, error) {
	rec, c, err := r.locateSteps(variable)
	if err != nil {
		return Series{}, err
	}
	if step < 0 || step >= c.size {
		return Series{}, fmt.Errorf("there is no step %d: they count from 0 to %d", step, c.size-1)
	}
	return rec.series(c.offset + step)
}

// TimeCourse returns a timed model's "value" or "error" through one trial: the
// subjects' numbers in step 0, in step 1, and so on.
func (r *Result) TimeCourse(variable string, trial int) ([]Sample, error) {
	rec, c, err := r.locateSteps(variable)
	if err != nil {
		return nil, err
	}
	row, err := rec.rowOf(trial)
	if err != nil {
		return nil, err
	}
	var steps []Sample
	err = rec.read(0, r.sim.subjects, func(_ int, rows []float64) error {
		for step, x := range rows[row*r.sim.width+c.offset:][:c.size] {
			if math.IsNaN(x) { // the subject's trial is over
				break
			}
			if step == len(steps) {
				steps = append(steps, nil)
			}
			steps[step] = append(steps[step], x)
		}
		return nil
	})
	if err == nil && len(steps) == 0 {
		err = rec.noValue(trial)
	}
	return steps, err
}

// Steps returns the length of the design's longest trial, in the model's steps.
func (r *Result) Steps() int { return r.sim.extent.steps }

// StepLength returns how much of the design's time one step lasts: 1, unless the model is [Stepped].
func (r *Result) StepLength() int { return r.sim.extent.step }

func (r *Result) locateSteps(variable string) (*record, column, error) {
	rec, err := r.only()
	if err != nil {
		return nil, column{}, err
	}
	c, err := r.column(variable)
	if err == nil && !c.Steps {
		err = fmt.Errorf("%s does not change within a trial: for that, run a timed model such as td", variable)
	}
	return rec, c, err
}
