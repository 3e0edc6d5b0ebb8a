package fit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-pavlov/pavlov/conditioning"
)

// A sample is some subjects' data, made ready for many runs of a model.
type sample struct {
	data   conditioning.Data // as given
	seen   conditioning.Data // as the model sees it
	scale  Scale
	trials int
	y      []float64 // the responses that are not missing
	scored []int     // their places among all the trials
	ends   []int     // where each subject's responses end in y
}

func newSample(data conditioning.Data, s settings) (*sample, error) {
	if err := data.Check(); err != nil {
		return nil, err
	}
	for _, subject := range data.Subjects {
		for t, y := range subject.Responses {
			if s.binary && y != 0 && y != 1 && !math.IsNaN(y) {
				return nil, fmt.Errorf("subject %q, trial %d: the response is %v, and a binary one is 0 or 1", subject.ID, t+1, y)
			}
		}
	}
	scale := unscaled
	if !s.unscaled {
		scale = scaleOf(data.Overview())
	}
	all := &sample{data: data, seen: scale.apply(data), scale: scale}
	all.gatherResponses()
	return all, nil
}

// only returns the sample of the subjects at these places. It keeps the whole
// sample's scale, so that different subjects' estimates can be compared.
func (s *sample) only(subjects ...int) *sample {
	part := &sample{data: s.data, seen: s.seen, scale: s.scale}
	part.data.Subjects, part.seen.Subjects = nil, nil
	for _, i := range subjects {
		part.data.Subjects = append(part.data.Subjects, s.data.Subjects[i])
		seen := s.seen.Subjects[i]
		seen.Number = cmp.Or(seen.Number, i+1) // so that a rule knows it for the same subject
		part.seen.Subjects = append(part.seen.Subjects, seen)
	}
	part.gatherResponses()
	return part
}

func (s *sample) gatherResponses() {
	for _, subject := range s.data.Subjects {
		for _, y := range subject.Responses {
			if !math.IsNaN(y) {
				s.y = append(s.y, y)
				s.scored = append(s.scored, s.trials)
			}
			s.trials++
		}
		s.ends = append(s.ends, len(s.y))
	}
}

// predict runs a model, and returns its predictions for the trials that have a
// response, in the data's units. It uses room's storage if that is enough.
func (s *sample) predict(m conditioning.Model, room []float64) ([]float64, error) {
	// Beyond this, predictions have diverged, and their squares would soon overflow.
	const huge = 1e100
	v, err := s.seen.Predict(m, slices.Grow(room[:0], s.trials))
	if err != nil {
		return nil, err
	}
	for i, place := range s.scored {
		if math.Abs(v[place]) > huge {
			return nil, errors.New("the predictions diverge")
		}
		v[i] = v[place] * s.scale.Outcome
	}
	return v[:len(s.scored)], nil
}
