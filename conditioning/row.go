package conditioning

import (
	"fmt"
	"slices"

	"github.com/go-pavlov/pavlov/internal/spelling"
)

// A layout says where things are in a row of the record. A row is one trial of
// one subject: the state before it, then the trial's own variables, then the
// index of its origin.
type layout struct {
	declared        []Variable // by the model
	declaredNumbers int
	columns         []column // those of them that are recorded

	stateWidth, originAt, width int
}

// A column places a variable in a row.
type column struct {
	Variable
	declared     int // its index in State.variables
	offset, size int
	onProbes     bool // whether a probe has a value for it
}

// layOut starts the model once, to see what it declares.
func (sim *simulation) layOut() error {
	s := sim.newSubject()
	if err := sim.startSubject(s, sim.schedules[0], 0); err != nil {
		return err
	}
	sim.extent = *s.measured()
	var names []string
	for _, v := range s.variables {
		names = append(names, v.Name)
		sim.declared = append(sim.declared, v.Variable)
		sim.declaredNumbers += len(v.values)
	}

	var chosen []int
	for _, name := range sim.record {
		i, err := spelling.Find(names, name, "variable")
		if err != nil {
			return fmt.Errorf("cannot record %q: %w", name, err)
		}
		chosen = append(chosen, i)
	}
	for i, v := range s.variables {
		if len(chosen) > 0 && !slices.Contains(chosen, i) || sim.finalOnly && !v.State {
			continue
		}
		onProbes := v.observe != nil || v.Name == "prediction"
		sim.columns = append(sim.columns, column{Variable: v.Variable, declared: i, size: len(v.values), onProbes: onProbes})
	}

	sim.stateWidth = sim.placeColumns(0, true)
	sim.originAt = sim.placeColumns(sim.stateWidth, false)
	sim.width = sim.originAt + 1
	return nil
}

// placeColumns gives offsets to the columns that are state, or that are not, and returns the next.
func (l *layout) placeColumns(offset int, state bool) int {
	for i := range l.columns {
		if c := &l.columns[i]; c.State == state {
			c.offset = offset
			offset += c.size
		}
	}
	return offset
}

// columnAt returns the column that a number of a row belongs to.
func (l *layout) columnAt(offset int) column {
	i := slices.IndexFunc(l.columns, func(c column) bool { return c.offset <= offset && offset < c.offset+c.size })
	return l.columns[i]
}
