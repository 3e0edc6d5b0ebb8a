package dataset

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
)

// noTrialColumn, as [Columns.Trial], takes the rows as they come.
const noTrialColumn = "none"

// These match the loose names of columns that bear on the order of the rows.
// A trial ID is left out, because it as often names a trial's type.
const counted = `([ .-]?(n|no|nr|num|number|index|idx|seq|count|counter|order|#)\.?)?`

var (
	trialName     = regexp.MustCompile(`^(([ni] ?)?trials?|versuch|durchgang|essai|ensayo)` + counted + `$`)
	totalName     = regexp.MustCompile(`^n ?trials?$|^trials$|^trial ?count$`) // if it never changes
	psychoPyName  = regexp.MustCompile(`(^|\.)this(trial)?n$`)                 // of any loop; an outer one's repeats
	blockName     = regexp.MustCompile(`^(block|phase|stage|session|day|run|part)` + counted + `$|\.thisrepn$`)
	cohortName    = regexp.MustCompile(`^(group|grp|gruppe|cohort|site|lab|sample|study|experiment|exp)` + counted + `$`)
	conditionName = regexp.MustCompile(`^(condition|cond|treatment|arm|version)$`) // within subjects or between them
)

// An order sorts each subject's rows by the columns given. Otherwise it checks
// them against whatever columns evidently number the trials.
type order struct {
	subject                     []*column
	counters                    []*column
	given, off                  bool
	blocks, cohorts, conditions []*column
	ownFileColumn               bool    // the header has one, which hides the files' names
	latest                      *person // whose row came last

	sorted, restarted, scattered, joined int // subjects
	gaps                                 gaps
}

// A history is what is noted of a person's rows, to judge their order.
type history struct {
	counts []float64 // for each trial, its number in each counter; NaN if it has none
	steps  []step
	labels []string // the latest of the blocks, cohorts and conditions
	outset []string // the blocks of the first row
	cohort *column  // the last in which the person seemed to become another
}

// A step is how a row differs from the same person's row before.
type step struct {
	resumed      bool // someone else's rows came between
	newBlock     bool
	earlierBlock bool
	newCohort    bool
}

func newOrder(l *layout, header []string, trial string) order {
	o := order{subject: l.subject, counters: l.trial, given: len(l.trial) > 0, off: trial == noTrialColumn}
	if o.off {
		return o
	}
	if len(o.counters) == 0 {
		o.counters = l.recognise(header, trialName.MatchString)
		if slices.ContainsFunc(o.counters, countsTrials) {
			o.counters = slices.DeleteFunc(o.counters, func(c *column) bool { return !countsTrials(c) })
		}
	}
	if len(o.counters) == 0 {
		o.counters = l.recognise(header, psychoPyName.MatchString)
	}
	o.ownFileColumn = len(places(header, fileColumn)) > 0
	o.blocks = l.recognise(header, blockName.MatchString)
	o.cohorts = l.recognise(header, cohortName.MatchString)
	o.conditions = l.recognise(header, conditionName.MatchString)
	return o
}

// countsTrials is false of jsPsych's counter, which rises with every screen of a trial.
func countsTrials(counter *column) bool { return counter.name != "trial_index" }

// note adds a row to a person's history.
func (o *order) note(p *person, r row) error {
	for _, counter := range o.counters {
		c := r.cell(counter)
		n := count(c)
		if o.given && math.IsNaN(n) {
			return notATrial{c.errorf("%.40q is not a number such as 12 or T12, or a time such as 2026-03-01T10:00:14, so --trial cannot sort by it", c.text)}
		}
		p.counts = append(p.counts, n)
	}
	first := len(p.steps) == 0
	if first {
		p.labels = make([]string, len(o.blocks)+len(o.cohorts)+len(o.conditions))
	}
	s := step{resumed: o.latest != p}
	blocks, rest := p.labels[:len(o.blocks)], p.labels[len(o.blocks):]
	earlier := !first && o.goesBack(p, r)
	block := changed(blocks, o.blocks, r)
	cohort := changed(rest[:len(o.cohorts)], o.cohorts, r)
	condition := changed(rest[len(o.cohorts):], o.conditions, r)
	if cohort == nil && s.resumed && block == nil {
		cohort = condition
	}
	s.newBlock, s.earlierBlock, s.newCohort = block != nil, earlier, cohort != nil
	if first {
		s, p.outset = step{}, slices.Clone(blocks)
	} else if cohort != nil {
		p.cohort = cohort
	}
	p.steps = append(p.steps, s)
	o.latest = p
	return nil
}

// goesBack reports whether a row is from an earlier block than the person's last:
// the blocks' numbers have only fallen. Numbers may start again in a phase with
// another name, but not below where the person began, nor in that very phase.
func (o *order) goesBack(p *person, r row) bool {
	var fell, rose, renamed, belowOutset bool
	atOutset := true
	for i, in := range o.blocks {
		c := r.cell(in)
		atOutset = atOutset && c.text == p.outset[i]
		if c.text == p.labels[i] {
			continue
		}
		now, before := count(c), count(cell{text: p.labels[i]})
		switch {
		case math.IsNaN(now) || math.IsNaN(before):
			renamed, in.named = true, true
		case now > before:
			rose = true
		default:
			fell = true
			belowOutset = belowOutset || now < count(cell{text: p.outset[i]})
		}
	}
	return fell && !rose && (!renamed || belowOutset || atOutset)
}

// changed brings some labels up to date, and returns a column that changed, if any did.
func changed(labels []string, columns []*column, r row) (which *column) {
	for i, in := range columns {
		if text := r.cell(in).text; text != labels[i] {
			which, labels[i] = in, strings.Clone(text)
		}
	}
	return which
}

var countPrefix = regexp.MustCompile(`^(?i)(trial|t|block|b|session|s|day|run)[ _-]?`)

// count reads 12, T12, "trial 12" or a time, and returns NaN for anything else.
func count(c cell) float64 {
	if c.missing() {
		return math.NaN()
	}
	text := c.text
	if text[0] > '9' {
		text = countPrefix.ReplaceAllString(text, "")
	}
	if x, ok := parse(text); ok {
		return x
	}
	if t, ok := parseTime(text); ok {
		return float64(t.UnixMicro())
	}
	return math.NaN()
}

// parseTime reads ISO 8601 as programs write it. Go allows a fraction after the seconds by itself.
func parseTime(text string) (time.Time, bool) {
	if len(text) < len(time.DateOnly) || text[0] > '9' {
		return time.Time{}, false // the quick way, for a column of words
	}
	text = strings.Replace(text, " ", "T", 1)
	for _, clock := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04", "20060102T150405", time.DateOnly} {
		for _, zone := range []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC"} {
			if t, err := time.Parse(clock+zone, text); err == nil {
				return t, true
			}
		}
	}
	return time.Time{}, false
}

// arrange leaves each person's trials in order, or says why it cannot.
func (o *order) arrange(people []*person) error {
	for _, p := range people {
		if p.secondFile() >= 0 {
			o.joined++
		}
		if o.off {
			continue
		}
		err := o.check(p)
		if o.given && (err != nil || len(o.counters) > 1) {
			err = o.sort(p, err)
		}
		if err == nil {
			err = checkCopies(p)
		}
		if err == nil && !slices.ContainsFunc(o.counters, countsTrials) {
			err = checkScreens(p)
		}
		if err != nil {
			return err
		}
		p.history = history{}
	}
	return nil
}

// sort orders a person's trials by the counters. If two have the same numbers,
// it returns what was wrong with their order.
func (o *order) sort(p *person, disorder error) error {
	width := len(o.counters)
	compare := func(a, b int) int { return slices.Compare(p.counts[a*width:][:width], p.counts[b*width:][:width]) }
	places := make([]int, len(p.Trials))
	for i := range places {
		places[i] = i
	}
	slices.SortStableFunc(places, compare)
	for i := 1; i < len(places); i++ {
		if compare(places[i-1], places[i]) == 0 {
			return o.tie(p, places[i-1], places[i], disorder)
		}
	}
	if !slices.IsSorted(places) {
		o.sorted++
		p.Trials = pick(p.Trials, places)
		p.Responses = pick(p.Responses, places)
		p.Rows = pick(p.Rows, places)
		p.Files = pick(p.Files, places)
		p.shown = pick(p.shown, places)
	}
	n := o.numbering(p, width-1)
	n.numbers = pick(n.numbers, places)
	o.gaps.find(n)
	return nil
}

func pick[T any](from []T, places []int) []T {
	picked := make([]T, len(from))
	for i := range picked {
		picked[i] = from[places[i]]
	}
	return picked
}

func (o *order) notes() (notes []string) {
	if o.sorted > 0 {
		notes = append(notes, fmt.Sprintf("Sorted the rows of %d of the subjects by %q.", o.sorted, names(o.counters...)))
	}
	if o.restarted > 0 {
		notes = append(notes, fmt.Sprintf("The trial numbers of %d of the subjects start again, which was read as a new block.", o.restarted))
	}
	if o.joined > 0 {
		notes = append(notes, fmt.Sprintf("The rows of %d of the subjects are in more than one file, and were read as one person's.", o.joined))
	}
	notes = append(notes, o.gaps.notes()...)
	if o.scattered > 0 {
		notes = append(notes, fmt.Sprintf("The rows of %d of the subjects are not together, and were joined in the file's order. "+
			"If an ID is used for two people, give --subject another column too.", o.scattered))
	}
	return notes
}
