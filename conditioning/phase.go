package conditioning

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/go-pavlov/pavlov/conditioning/internal/limit"
)

// defaultOutcome names the outcome of a trial that does not name its own.
const defaultOutcome = "US"

// A Phase is a stretch of trials. It comes from [ParsePhase], [Sequence] or
// [Generate]; the zero Phase is empty.
type Phase struct {
	order     order
	types     []trialType
	generator *generator
	err       error // reported by NewDesign, which knows the phase's place
}

type order int

const (
	shuffled order = iota
	alternating
	blocked
)

var orderWords = [...]string{shuffled: "shuffled", alternating: "alternating", blocked: "blocked"}

type trialType struct {
	count    int
	stimuli  []stimulus
	outcomes []reinforcer // none on a non-reinforced trial or a probe
	probe    bool
	Timing
}

type stimulus struct {
	name      string
	intensity float64
	Span           // zero in an untimed trial
	added     bool // as a context or a configural cue, so that labels can leave it out
}

type reinforcer struct {
	name           string
	value, percent float64
	at             int // 0 in an untimed trial
}

type generator struct {
	trials  int
	cues    []string
	subject func(*rand.Rand) Source
}

// newPhase gives phases that mean the same one form, so that they print alike.
func newPhase(o order, types []trialType) Phase {
	if len(types) < 2 {
		o = shuffled
	}
	for i := range types {
		if slices.Equal(types[i].outcomes, []reinforcer{{name: defaultOutcome, percent: 100, at: types[i].OutcomeAt}}) {
			types[i].outcomes = nil
		}
	}
	return Phase{order: o, types: types}
}

// Len returns the number of trials in the phase, probes included.
func (p Phase) Len() int {
	if p.generator != nil {
		return p.generator.trials
	}
	n := 0
	for _, t := range p.types {
		n += t.count
	}
	return n
}

// A TrialType is one of the kinds of trial in a phase.
type TrialType struct {
	Count int
	Cues  []string // the names for Cue.Index in the trial
	// Presentation is the trial as the learner of the unnamed outcome meets it,
	// when all that is left to chance is delivered.
	Presentation
}

// Types returns the phase's trial types, in the order written. A generated phase has none.
func (p Phase) Types() []TrialType {
	g := Group{Phases: []Phase{{types: p.types}}}
	d := Design{groups: []Group{g}, cues: g.Cues(), outcomes: g.outcomes()}
	sc := newSchedule(d, 0, defaultOutcome, d.cueIndex())
	var types []TrialType
	for i, t := range p.types {
		types = append(types, TrialType{Count: t.count, Cues: d.cues, Presentation: sc.origins[i].delivered})
	}
	return types
}

// PerCue holds a number for each of some cues, by name.
type PerCue map[string]float64

// An Event is one trial of a [Sequence].
type Event struct {
	Cues    PerCue             // the intensity of each cue shown
	Outcome float64            // the size of the US
	Named   map[string]float64 // the sizes of named outcomes
	Probe   bool               // predict, and learn nothing

	// These are for a timed trial, and can all be left out.
	Times     map[string]Span // when each of the cues is on
	OutcomeAt int             // when the outcomes come, or would; 0 stands for the last cue's offset
	Gap       int             // the steps that follow the last event
}

// Sequence returns a phase that presents the events in the order given.
func Sequence(events ...Event) Phase {
	var types []trialType
	for i, e := range events {
		t, err := e.trialType()
		if err != nil {
			return Phase{err: fmt.Errorf("trial %d: %w", i+1, err)}
		}
		types = append(types, t)
	}
	return newPhase(blocked, types)
}

func (e Event) trialType() (trialType, error) {
	t := trialType{count: 1, probe: e.Probe}
	for _, name := range slices.Sorted(maps.Keys(e.Cues)) {
		if !finite(e.Cues[name]) {
			return t, fmt.Errorf("cue %q has intensity %v", name, e.Cues[name])
		}
		t.stimuli = append(t.stimuli, stimulus{name: name, intensity: e.Cues[name], Span: e.Times[name]})
	}
	if e.Outcome != 0 {
		if _, twice := e.Named[defaultOutcome]; twice {
			return t, fmt.Errorf("outcome %q is given twice", defaultOutcome)
		}
		t.outcomes = append(t.outcomes, reinforcer{name: defaultOutcome, value: e.Outcome, percent: 100})
	}
	for _, name := range slices.Sorted(maps.Keys(e.Named)) {
		t.outcomes = append(t.outcomes, reinforcer{name: name, value: e.Named[name], percent: 100})
	}
	for _, r := range t.outcomes {
		if !finite(r.value) {
			return t, fmt.Errorf("outcome %q is %v", r.name, r.value)
		}
	}
	if t.probe && len(t.outcomes) > 0 {
		return t, errors.New("a probe cannot have an outcome")
	}
	if err := e.checkTimes(); err != nil {
		return t, err
	}
	t.OutcomeAt = e.OutcomeAt
	err := t.settleTimes(e.Gap)
	return t, err
}

func (e Event) checkTimes() error {
	for _, name := range slices.Sorted(maps.Keys(e.Times)) {
		if _, shown := e.Cues[name]; !shown {
			return fmt.Errorf("cue %q has times but no intensity: list it in Cues too", name)
		}
		if err := e.Times[name].check(); err != nil {
			return fmt.Errorf("cue %q: %w", name, err)
		}
	}
	if e.OutcomeAt < 0 || e.Gap < 0 {
		return errors.New("neither the outcome's time nor the gap can be negative")
	}
	return nil
}

// A Source makes a subject's next trial: it fills in the intensities x, which
// arrive as zeros, and returns the outcome.
type Source func(x []float64) (outcome float64)

// Generate returns a phase whose trials are made afresh for each subject. The
// subject function gets that subject's random stream and returns its Source,
// in which x[i] belongs to cues[i]. Subjects run in parallel and may be
// replayed, so a Source must use no other randomness and share no variables.
func Generate(trials int, cues []string, subject func(rng *rand.Rand) Source) Phase {
	switch {
	case trials < 0 || trials > limit.Trials:
		return Phase{err: fmt.Errorf("cannot generate %d trials: the range is 0 to %d", trials, limit.Trials)}
	case subject == nil:
		return Phase{err: errors.New("the generator is nil")}
	case len(slices.Compact(slices.Sorted(slices.Values(cues)))) < len(cues):
		return Phase{err: fmt.Errorf("a cue is listed twice in %q", cues)}
	}
	return Phase{generator: &generator{trials, slices.Clone(cues), subject}}
}
