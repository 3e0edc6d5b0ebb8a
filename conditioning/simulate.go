package conditioning

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/go-pavlov/pavlov/internal/parallel"
)

// Simulate runs a model on a design, on all cores. Each subject has one
// learner for each outcome. The result, or the error, depends on the seed and
// not on the number of threads or on what is recorded.
//
// Of a result over 128 MiB only summaries are kept. Reading single subjects
// then runs them again, which is an error unless they come out the same.
func Simulate(d Design, m Model, options ...Option) (*Result, error) {
	if len(d.groups) == 0 {
		return nil, errors.New("the design has no trials")
	}
	sim, err := newSimulation(d, m, options)
	if err != nil {
		return nil, err
	}
	sim.extent = extentOf(sim.schedules)
	return sim.run()
}

// Run is [ParseDesign] and then [Simulate].
func Run(design string, m Model, options ...Option) (*Result, error) {
	d, err := ParseDesign(design)
	if err != nil {
		return nil, err
	}
	return Simulate(d, m, options...)
}

type simulation struct {
	settings
	layout
	design    Design
	model     Model
	schedules []*schedule
	extent    extent

	// Set only when one subject of some data is replayed.
	firstSubject int
	ownSeed      *subjectSeed
}

func newSimulation(d Design, m Model, options []Option) (*simulation, error) {
	set, err := newSettings(options)
	if err != nil {
		return nil, err
	}
	if err := checkParameters(m); err != nil {
		return nil, err
	}
	// The copy keeps the result safe from later changes to m's maps and pointers.
	return &simulation{settings: set, design: d, model: copyOf(m), schedules: d.schedules()}, nil
}

func (sim *simulation) run() (*Result, error) {
	if err := sim.layOut(); err != nil {
		return nil, err
	}
	records, err := sim.makeRecords()
	if err != nil {
		return nil, err
	}
	return &Result{sim: sim, records: records}, nil
}

// A block is some of a record's subjects, with room for their rows.
type block struct {
	record   *record
	from, to int
	numbers  []float64 // by subject, row and column
	repeat   bool      // whether they have been run before
}

// rowsOf returns one subject's part of the block.
func (b block) rowsOf(subject int) []float64 {
	size := b.record.perSubject()
	return b.numbers[(subject-b.from)*size:][:size]
}

// runBlocks shares the blocks' subjects among the cores.
func (sim *simulation) runBlocks(ctx context.Context, blocks ...block) error {
	// With several shares for each core, none stands idle for long at the end.
	wanted := 8 * runtime.GOMAXPROCS(0)
	var shares []block
	for _, b := range blocks {
		size := (b.to-b.from)*len(blocks)/wanted + 1
		for from := b.from; from < b.to; from += size {
			share := b
			share.from = from
			share.to = min(from+size, b.to)
			share.numbers = b.numbers[(from-b.from)*b.record.perSubject():]
			shares = append(shares, share)
		}
	}

	diverged := make([][]Divergence, len(shares))
	err := parallel.For(ctx, len(shares), func(i int) error {
		var err error
		diverged[i], err = sim.runShare(ctx, shares[i])
		return err
	})
	for i, share := range shares {
		if !share.repeat {
			share.record.diverged = append(share.record.diverged, diverged[i]...)
		}
	}
	return err
}

// runShare runs a block's subjects in turn, and lists those that [CountDiverged] stopped.
func (sim *simulation) runShare(ctx context.Context, b block) ([]Divergence, error) {
	r := b.record
	s := sim.newSubject()
	draw := newDrawer(r.schedule)
	notes := &recorder{record: r, totals: make([]float64, len(r.probes)), tests: make([]int, len(r.probes))}
	var diverged []Divergence
	for number := b.from; number < b.to && ctx.Err() == nil; number++ {
		if err := sim.startSubject(s, r.schedule, number); err != nil {
			return nil, err
		}
		if !slices.EqualFunc(s.variables, sim.declared, func(a variable, b Variable) bool { return a.Variable == b }) {
			return nil, errors.New("the model's Start must declare the same variables for every subject")
		}
		if s.timed && s.measured().step != sim.extent.step {
			return nil, errors.New("the model's step must be the same for every subject")
		}
		notes.start(b.rowsOf(number))
		if err := s.run(ctx, draw.trials(sim.seed, number), notes); err == nil {
			notes.finish(s)
		} else {
			err = s.explain(err, r.Name, r.outcome)
			d, isDivergence := errors.AsType[*Divergence](err)
			if !isDivergence || !sim.countDiverged {
				return nil, err
			}
			diverged = append(diverged, *d)
			notes.abandon()
		}
		if !b.repeat {
			r.noteSubject(number, notes.totals, draw.drawn)
		}
	}
	return diverged, nil
}

func (sim *simulation) newSubject() *subject {
	// The spare room keeps two cores from writing to one cache line, which stalls both.
	const spare = 16
	return &subject{State: State{
		cues:     sim.design.cues,
		extent:   sim.extent,
		recorded: sim.columns,
		numbers:  make([]float64, 0, sim.declaredNumbers+spare),
	}}
}

// startSubject starts the model for a subject of a schedule's group.
func (sim *simulation) startSubject(s *subject, sc *schedule, number int) error {
	seed := newSubjectSeed(sim.seed, sc.index, number)
	if sim.ownSeed != nil {
		seed = *sim.ownSeed
	}
	if err := s.start(sim.model, sc.Name, sim.firstSubject+number, seed); err != nil {
		return err
	}
	if !s.sound() {
		return fmt.Errorf("before the first trial, %s", s.fault())
	}
	return nil
}
