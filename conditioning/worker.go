package conditioning

import (
	"errors"
	"math"
)

// A worker takes one subject after another through a run.
//
// Looking for numbers that are not finite costs more than most updates. So it
// looks once a batch and at what it has recorded, and only if it finds one does
// it run the subject again, looking after every trial.
type worker struct {
	_ padding
	*simulation
	run    *run
	state  *State
	dealer dealer
	play   func([]step, []int32) bool // w.playBatch, bound once

	// The subject in hand.
	learn       Learner
	careful     bool
	failed      *step
	trial, row  int
	record      []float64
	predictions []float64
	tested      []int // how often each probe has been
	probeRows   []int

	stateColumns, trialColumns []column
	_                          padding
}

func newWorker(sim *simulation, r *run) *worker {
	w := &worker{simulation: sim, run: r, state: &State{cues: sim.design.cues}, tested: make([]int, len(r.probes))}
	w.play, w.predictions = w.playBatch, unshared(len(r.probes))
	for _, c := range sim.columns {
		if c.State {
			w.stateColumns = append(w.stateColumns, c)
		} else {
			w.trialColumns = append(w.trialColumns, c)
		}
	}
	// Whether or not this block records them, so that every run of a subject fails alike.
	w.state.recorded = sim.columns
	return w
}

func (w *worker) runBlock(b *block) (diverged []Divergence, _ error) {
	each := b.rows * w.width
	again := !w.keep && b.record != nil // for a reader, while others may be reading the probes
	if w.keep && b.record == nil {
		b.record = make([]float64, (b.to-b.from)*each)
	}
	for subject := b.from; subject < b.to; subject++ {
		if b.record != nil {
			w.record = ofSubject(b.record, subject-b.from, each)
		}
		err := w.runSubject(subject)
		if d, ok := errors.AsType[*Divergence](err); ok && w.countDiverged {
			diverged = append(diverged, *d)
		} else if err != nil {
			return nil, err
		}
		if !again {
			copy(ofSubject(b.predictions, subject, len(b.probes)), w.predictions)
		}
	}
	return diverged, nil
}

func (w *worker) runSubject(subject int) error {
	err := w.attempt(subject, false)
	if err == nil && (w.failed != nil || !allFinite(w.record) || !allFinite(w.predictions)) {
		err = w.attempt(subject, true)
	}
	if err != nil {
		return err
	}
	if w.failed != nil {
		err = w.state.stopped(w.failed.Trial, w.run, subject+1, w.trial)
	}
	if w.record != nil {
		w.markMissing()
	}
	for i, p := range w.run.probes {
		if w.tested[i] < p.count {
			w.predictions[i] = math.NaN()
		}
	}
	return err
}

func (w *worker) attempt(subject int, careful bool) (err error) {
	seed := newSubjectSeed(w.seed, w.run.index, subject)
	if w.learn, err = w.state.start(w.model, w.run.Name, seed); err != nil {
		return err
	}
	if !w.state.declares(w.declared) {
		return errors.New("the model's Start must declare the same variables for every subject")
	}
	w.careful, w.failed, w.trial, w.row, w.probeRows = careful, nil, 0, 0, w.probeRows[:0]
	clear(w.predictions)
	clear(w.tested)
	if r := w.run; r.dealt == nil {
		w.dealer.deal(r.schedule, seed, w.play)
	} else {
		r.redeal(ofSubject(r.dealt, subject, r.trials), w.play)
	}
	if w.failed == nil && w.record != nil {
		final := w.record[len(w.record)-w.width:]
		clear(final)
		w.copy(final, w.stateColumns)
	}
	return nil
}

func (w *worker) playBatch(steps []step, order []int32) bool {
	s, learn := w.state, w.learn
	s.steps = steps
	plain := !w.careful && len(w.run.probes) == 0
	switch recording := w.record != nil && !w.finalOnly; {
	case plain && !recording:
		for _, i := range order {
			s.step = i
			learn(steps[i].Trial)
		}
		w.trial += len(order)
	case plain && w.every == 1 && len(w.trialColumns) == 0:
		rows := w.record[w.row*w.width:]
		for _, i := range order {
			w.copy(rows, w.stateColumns)
			s.step, rows = i, rows[w.width:]
			learn(steps[i].Trial)
		}
		w.trial, w.row = w.trial+len(order), w.row+len(order)
	default:
		for _, i := range order {
			if s.step = i; !w.playOne(&steps[i], recording && w.trial == w.row*w.every) {
				return false
			}
		}
	}
	return w.check(&steps[order[len(order)-1]])
}

func (w *worker) check(last *step) bool {
	if !w.state.sound() || w.state.err != nil {
		w.failed = last
	}
	return w.failed == nil
}

// playOne runs a trial with all that may need doing around it.
func (w *worker) playOne(st *step, record bool) bool {
	s, probe := w.state, st.probe != notProbe
	var row []float64
	if w.trial++; record {
		row = w.record[w.row*w.width:][:w.width]
		w.copy(row, w.stateColumns)
	}
	if probe || w.careful || record && len(w.trialColumns) > 0 {
		s.observe(st.Trial)
	}
	if !probe {
		w.learn(st.Trial)
	}
	if record {
		if w.copy(row, w.trialColumns); probe {
			w.probeRows = append(w.probeRows, w.row)
		}
		w.row++
	}
	if w.careful && !w.check(st) {
		return false
	}
	if probe {
		w.predictions[st.probe] += s.variables[predictionVariable].values[0] / float64(w.run.probes[st.probe].count)
		w.tested[st.probe]++
	}
	return true
}

func (w *worker) copy(row []float64, columns []column) {
	for i := range columns {
		c := &columns[i]
		values := w.state.variables[c.declared].values
		if c.declared == weightVariable {
			values = w.state.V // a model may have replaced the slice
		}
		copy(row[c.offset:], values)
	}
}

// markMissing blanks what probes and the final state lack, and all after a divergence.
func (w *worker) markMissing() {
	blank := func(numbers []float64) {
		for i := range numbers {
			numbers[i] = math.NaN()
		}
	}
	for _, c := range w.trialColumns {
		size := c.size(len(w.design.cues))
		blank(w.record[len(w.record)-w.width+c.offset:][:size])
		for i := 0; w.state.variables[c.declared].observe == nil && i < len(w.probeRows); i++ {
			blank(w.record[w.probeRows[i]*w.width+c.offset:][:size])
		}
	}
	if w.failed == nil {
		return
	}
	blank(w.record[w.row*w.width:])
	for i := max(0, w.row-1) * w.width; i < w.row*w.width; i++ { // what overflowed on the last trial
		if !finite(w.record[i]) {
			w.record[i] = math.NaN()
		}
	}
}
