package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

const asTheyCome = "If the rows are right as they are, give --trial " + noTrialColumn

// check accepts a person's rows if any of the counters shows them to be in order.
func (o *order) check(p *person) error {
	if i := p.secondFile(); i >= 0 {
		return o.twoFiles(p, i)
	}
	if o.given && len(o.counters) > 1 {
		return nil // they are always sorted
	}
	var fault error
	for i := range o.counters {
		n := o.numbering(p, i)
		if len(n.trials) == 0 || n.isTotal() {
			continue
		}
		restarts, err := n.check()
		if err == nil {
			if restarts {
				o.restarted++
			}
			o.gaps.find(n)
			return nil
		}
		if fault == nil || !n.reused { // a column without repeats is the one to sort by
			fault = err
		}
	}
	if fault != nil {
		return fault
	}
	// With nothing to number the trials, only a change of group shows a second person.
	if i := slices.IndexFunc(p.steps, func(s step) bool { return s.newCohort }); i >= 0 {
		return o.twoPeople(p, fmt.Sprintf("%v: column %q changes within subject %q", p.at(i), p.cohort.name, p.ID))
	}
	if slices.ContainsFunc(p.steps, func(s step) bool { return s.resumed }) {
		o.scattered++
	}
	return nil
}

// A numbering is one counter's numbers for one person.
type numbering struct {
	order   *order
	person  *person
	counter *column
	trials  []int     // those that have a number
	numbers []float64 // one for each of those
	lowest  []float64 // the two lowest numbers, or the only one
	reused  bool      // some number comes twice, as it does if each block has its own
}

func (o *order) numbering(p *person, counter int) numbering {
	n := numbering{order: o, person: p, counter: o.counters[counter]}
	for trial := range p.Trials {
		if x := p.counts[trial*len(o.counters)+counter]; !math.IsNaN(x) {
			n.trials = append(n.trials, trial)
			n.numbers = append(n.numbers, x)
		}
	}
	distinct := slices.Clone(n.numbers)
	slices.Sort(distinct)
	distinct = slices.Compact(distinct)
	n.lowest = distinct[:min(2, len(distinct))]
	n.reused = len(distinct) < len(n.numbers)
	return n
}

// isTotal recognises a column such as n_trials that says how many there are.
func (n numbering) isTotal() bool {
	return !n.order.given && len(n.lowest) == 1 && totalName.MatchString(loose(n.counter.name))
}

// check accepts numbers that rise, except where a new block starts them again.
// A block may start at the second number, because its first trial was left out.
func (n numbering) check() (restarts bool, err error) {
	p := n.person
	for i := 1; i < len(n.numbers); i++ {
		before, now := n.numbers[i-1], n.numbers[i]
		if now > before {
			continue
		}
		s := p.steps[n.trials[i]]
		at := fmt.Sprintf("%v, column %q: subject %q", p.at(n.trials[i]), n.counter.name, p.ID)
		switch {
		case n.reused && (s.newCohort || s.resumed && !s.newBlock && now == n.lowest[0]):
			return false, n.order.twoPeople(p, fmt.Sprintf("%s starts again at trial %.15g", at, now))
		case now == before && (!s.newBlock || now != n.lowest[0]):
			return false, n.order.repeat(fmt.Sprintf("%s has trial %.15g here and in %v", at, now, p.at(n.trials[i-1])), s.newBlock)
		case s.earlierBlock && n.reused:
			return false, n.backwards(fmt.Sprintf("%s goes back to an earlier block", at))
		case !n.reused || !s.newBlock && !slices.Contains(n.lowest, now):
			return false, n.backwards(fmt.Sprintf("%s runs backwards, from trial %.15g to %.15g", at, before, now))
		}
		restarts = true
	}
	return restarts, nil
}

func (n numbering) backwards(fault string) error {
	columns := n.counter.name
	if n.reused {
		columns = n.order.withBlocks(n.counter)
	}
	return fmt.Errorf("%s. To sort the rows, give --trial %s. %s", fault, quoted(columns), asTheyCome)
}

// withBlocks names the columns to sort by when each block has its own numbers.
func (o *order) withBlocks(counter *column) string {
	numbered := slices.DeleteFunc(slices.Clone(o.blocks), func(c *column) bool { return c.named })
	if len(numbered) == 0 {
		return "BLOCK," + counter.name
	}
	return names(append(numbered, counter)...)
}

func (o *order) repeat(fault string, newBlock bool) error {
	if newBlock {
		return fmt.Errorf("%s. To sort the rows, give --trial %s. %s", fault, quoted(o.withBlocks(o.counters[0])), asTheyCome)
	}
	return notATrial{fmt.Errorf("%s, and a trial takes one row: remove any copies. %s", fault, asTheyCome)}
}

func (o *order) twoPeople(p *person, fault string) error {
	group := cmp.Or(p.cohort, &column{name: "GROUP"})
	columns := names(slices.Concat([]*column{group}, o.subject)...)
	return fmt.Errorf("%s. If these are two people, name the column that tells them apart, as in --subject %s. %s", fault, quoted(columns), asTheyCome)
}

// twoFiles asks about an ID that is in a second file. Laboratories number their
// people from 1, and sessions are saved apart, so either reading is likely.
func (o *order) twoFiles(p *person, trial int) error {
	remedy := "give --subject " + quoted(fileColumn+","+names(o.subject...))
	if o.ownFileColumn {
		remedy = "add a column that tells them apart, and give it to --subject too"
	}
	return fmt.Errorf("subject %q is in both %s and %s. If these are two people, %s. If it is one person, give the columns "+
		"that order all their rows, as in --trial session,trial, or --trial %s to take the files and rows as they come",
		p.ID, p.Files[0], p.Files[trial], remedy, noTrialColumn)
}

// tie explains why two of a person's trials cannot be sorted.
func (o *order) tie(p *person, a, b int, disorder error) error {
	fault := fmt.Sprintf("%v and %v, of subject %q, are alike in %q", p.at(a), p.at(b), p.ID, names(o.counters...))
	const clock = 1e9 // no count is so large, and seconds since 1970 are larger
	switch {
	case p.counts[a*len(o.counters)] > clock:
		return fmt.Errorf("%s, so the times are too coarse to sort by: give --trial a column that numbers the trials, after this one or in its place", fault)
	case p.cohort != nil:
		return o.twoPeople(p, fault)
	case disorder != nil:
		return fmt.Errorf("%s, so they cannot be sorted: %w", fault, disorder)
	}
	return o.repeat(fault, false)
}
