package conditioning

import (
	"reflect"
	"slices"
)

// FixedGain promises that all m's Learner does is
//
//	V ← V + gain·(λ − V̄)
//
// for each cue present, where gain depends on its arguments and the group
// alone. Unless another model wraps m, the simulator may then work the gains out
// once for each trial type and not call the Learner, which is several times as fast.
func (s *State) FixedGain(m Model, gain func(Trial, Cue) float64) {
	s.promiser, s.gain = m, gain
}

// keepsPromise reports whether the gains tell all that m, once started, will do and record.
func (s *State) keepsPromise(m Model) bool {
	for p, ok := m.(Pretrained); ok; p, ok = m.(Pretrained) {
		m = p.Model
	}
	for i, v := range s.variables {
		if !v.State && (i > predictionVariable || v.shared) {
			return false
		}
	}
	return reflect.TypeOf(m) == reflect.TypeOf(s.promiser) && s.rng == nil
}

// A gainTable has an entry for each of a schedule's steps.
type gainTable []gains

// gains are a trial's cues with their gains. Two stand apart from the rest, as
// most trials have no more, and a loop over so few takes longer than their sums.
type gains struct {
	outcome       float64
	first, second term
	rest          *[]term
}

type term struct {
	Cue
	gain float64
}

// newGainTable pads trials of under two cues with one that is absent, and has
// the index after the design's last.
func newGainTable(steps []step, s *State) gainTable {
	table, absent := make(gainTable, len(steps)), term{Cue: Cue{Index: len(s.cues)}}
	var terms []term
	for i, st := range steps {
		terms = terms[:0]
		for j, c := range st.Cues {
			if terms = append(terms, term{Cue: c}); st.probe == notProbe {
				terms[j].gain = s.gain(st.Trial, c)
			}
		}
		terms = append(terms, absent, absent)
		table[i] = gains{outcome: st.Outcome, first: terms[0], second: terms[1]}
		if len(st.Cues) > 2 {
			table[i].rest = new(slices.Clone(terms[2:len(st.Cues)]))
		}
	}
	return table
}

// A lane is a subject on its way through a gainTable.
type lane struct {
	weights     []float64 // and one for the cue that pads a short trial
	order       []int32
	predictions []float64 // by trial
}

// learn takes two subjects through their trials in step, so that the processor
// can work on one while the other waits for its last weights.
func (table gainTable) learn(a, b lane) {
	trial := func(v []float64, t *gains) float64 {
		i, j := t.first.Index, t.second.Index
		vi, vj := v[i], v[j]
		prediction := float64(vi*t.first.Intensity) + vj*t.second.Intensity // rounded as in State.Predict
		if t.rest != nil {
			for _, c := range *t.rest {
				prediction += v[c.Index] * c.Intensity
			}
			for _, c := range *t.rest {
				v[c.Index] += c.gain * (t.outcome - prediction)
			}
		}
		d := t.outcome - prediction
		v[i], v[j] = vi+t.first.gain*d, vj+t.second.gain*d
		return prediction
	}
	n := len(a.order) // slices of one length share their bounds checks
	v, u := a.weights, b.weights[:len(a.weights)]
	order, p, q := b.order[:n], a.predictions[:n], b.predictions[:n]
	for t, i := range a.order {
		p[t], q[t] = trial(v, &table[i]), trial(u, &table[order[t]])
	}
}

// of returns a cue's gain on each step.
func (table gainTable) of(cue int) []float64 {
	column := make([]float64, len(table))
	for i, t := range table {
		terms := []term{t.first, t.second}
		if t.rest != nil {
			terms = append(terms, *t.rest...)
		}
		for _, c := range terms {
			if c.Index == cue {
				column[i] = c.gain
			}
		}
	}
	return column
}
