package conditioning

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// Simulate runs a model on a design, on all cores. Each subject has one
// learner for each outcome. The result, or the error, depends on the seed and
// not on the number of threads.
func Simulate(d Design, m Model, options ...Option) (*Result, error) {
	set, err := newSettings(options)
	if err != nil {
		return nil, err
	}
	if len(d.groups) == 0 {
		return nil, errors.New("the design has no trials")
	}
	if err := checkParameters(m); err != nil {
		return nil, err
	}
	first, _, err := start(m, d.cues, d.groups[0].Name, newSubjectSeed(set.seed, 0, 0))
	if err != nil {
		return nil, err
	}
	sim := &simulation{settings: set, design: d, model: m}
	if err := sim.layOut(first.variables); err != nil {
		return nil, err
	}
	runs, err := sim.allocate()
	if err != nil {
		return nil, err
	}
	diverged, err := sim.runAll(runs)
	if err != nil {
		return nil, err
	}
	return &Result{sim: sim, runs: runs, diverged: diverged}, nil
}

type simulation struct {
	settings
	design   Design
	model    Model
	declared []Variable
	columns  []column // the recorded variables
	width    int      // the numbers in one row of a record
}

// A column places a variable in the rows of a record.
type column struct {
	Variable
	declared int // its index in State.variables
	offset   int
}

// A run holds what one group's subjects learned about one outcome. NaN marks
// what does not exist, such as a probe's outcome; it never leaves the package.
type run struct {
	*schedule
	outcome     string
	rows        int       // for each subject: the recorded trials, then the final state
	record      []float64 // by subject, row and column
	predictions []float64 // by subject and probe
}

func (sim *simulation) layOut(variables []variable) error {
	var names []string
	for i, v := range variables {
		names = append(names, v.Name)
		sim.declared = append(sim.declared, v.Variable)
		if len(sim.record) == 0 || slices.Contains(sim.record, v.Name) {
			sim.columns = append(sim.columns, column{v.Variable, i, sim.width})
			sim.width += v.size(len(sim.design.cues))
		}
	}
	for _, name := range sim.record {
		if !slices.Contains(names, name) {
			return fmt.Errorf("cannot record %q: the model's variables are %q", name, names)
		}
	}
	return nil
}

func (sim *simulation) rows(g Group) int {
	if sim.finalOnly {
		return 1
	}
	return (g.Len()+sim.every-1)/sim.every + 1
}

// trialAt returns the trial that a row of r records.
func (sim *simulation) trialAt(r *run, row int) int {
	if row == r.rows-1 {
		return r.Len() + 1
	}
	return row*sim.every + 1
}

// row returns one row of one subject's record.
func (sim *simulation) row(r *run, subject, row int) []float64 {
	return r.record[(subject*r.rows+row)*sim.width:][:sim.width]
}

func (sim *simulation) allocate() ([]*run, error) {
	outcomes := sim.design.Outcomes()
	numbers := 0.0
	for _, g := range sim.design.groups {
		each := float64(sim.rows(g)) * float64(max(1, sim.width))
		for _, p := range g.Phases {
			for _, t := range p.types {
				if t.probe {
					each++
				}
			}
		}
		// A schedule takes half a number's room for each trial.
		numbers += each*float64(sim.subjects)*float64(len(outcomes)) + float64(g.Len())/2
	}
	if numbers > maxRecorded {
		return nil, fmt.Errorf("the result would hold %.3g numbers and the limit is %.3g: "+
			"run fewer subjects, or record fewer variables or trials", numbers, float64(maxRecorded))
	}
	var runs []*run
	for i, g := range sim.design.groups {
		sc, rows := newSchedule(sim.design, i), sim.rows(g)
		for _, outcome := range outcomes {
			runs = append(runs, &run{
				schedule: sc, outcome: outcome, rows: rows,
				record:      make([]float64, sim.subjects*rows*sim.width),
				predictions: make([]float64, sim.subjects*len(sc.probes)),
			})
		}
	}
	return runs, nil
}

// runAll hands out batches of subjects in order. A batch once taken is
// finished, so the earliest failure is found whatever the threads do.
func (sim *simulation) runAll(runs []*run) ([]Divergence, error) {
	type batch struct {
		diverged []Divergence
		err      error
	}
	total, threads := len(runs)*sim.subjects, runtime.GOMAXPROCS(0)
	size := max(1, total/(32*threads))
	batches := make([]batch, (total+size-1)/size)
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1) - 1); i < len(batches); i = int(next.Add(1) - 1) {
			b := &batches[i]
			for job := i * size; job < min(total, (i+1)*size); job++ {
				err := sim.runSubject(runs[job/sim.subjects], job%sim.subjects)
				if d, ok := errors.AsType[*Divergence](err); ok && sim.countDiverged {
					b.diverged = append(b.diverged, *d)
				} else if err != nil {
					b.err = err
					next.Store(int64(len(batches)))
					return
				}
			}
		}
	}
	var others sync.WaitGroup
	for range min(threads, len(batches)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()

	var diverged []Divergence
	for _, b := range batches {
		if b.err != nil {
			return nil, b.err
		}
		diverged = append(diverged, b.diverged...)
	}
	return diverged, nil
}
