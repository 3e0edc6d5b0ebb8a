package conditioning

import "slices"

// An extent is how large the trials that a subject could meet are, at most. Few
// models need to know, so it is measured when first asked for.
type extent struct {
	trials []Presentation

	steps     int
	durations []int     // by cue
	noOthers  []float64 // a zero for each of the other outcomes
}

// measured returns the subject's extent.
func (s *State) measured() *extent {
	if s.extent.steps == 0 {
		s.extent = measure(s.extent.trials, len(s.cues))
	}
	return &s.extent
}

func measure(trials []Presentation, cues int) extent {
	e := extent{trials: trials, steps: 1, durations: slices.Repeat([]int{1}, cues)}
	others := 0
	for _, t := range trials {
		others = max(others, len(t.Others))
		e.steps = max(e.steps, t.Timing.Steps)
		for _, c := range t.Cues {
			span := t.Timing.During(c)
			e.durations[c.Index] = max(e.durations[c.Index], span.Off-span.On)
		}
	}
	e.noOthers = make([]float64, others)
	return e
}

// extentOf returns the extent of some schedules' trial types.
func extentOf(schedules []*schedule) extent {
	var e extent
	for _, sc := range schedules {
		for _, o := range sc.origins {
			e.trials = append(e.trials, o.delivered)
		}
	}
	return e
}
