package cell

import (
	"fmt"
	"go/token"
	"slices"
)

// Revise tells the engine what has become of a cell that ran under some numbers:
// its present source, or "" if it has been deleted.
//
// What the cell has lost can still be used by name, as in any Jupyter kernel, but
// it stops running unasked. An init is forgotten, with a note, and a variable is
// worked out only where it is needed.
func (e *Engine) Revise(numbers []int, source string, out Sink) {
	c, err := split(0, source)
	if err != nil {
		return // there is no telling what it declares, until it is mended
	}
	present, _, err := parse(c)
	if err != nil {
		return
	}
	var kept declarations
	for _, d := range e.memory.all {
		if d.kind != token.IMPORT && slices.Contains(numbers, d.cell) {
			d.deleted = slices.ContainsFunc(d.names, func(n name) bool { return !present.declares(n.key) })
		}
		if d.deleted && d.runs && d.kind == token.FUNC {
			out.Stream("stdout", fmt.Sprintf("%s was deleted from cell %d, so it has stopped running.\n", d.key(), d.cell))
		} else {
			kept = append(kept, d)
		}
	}
	e.memory.all = kept
}

func (all declarations) declares(key string) bool {
	_, found := all.without(key)
	return found
}

// withoutDeleted leaves out the deleted declarations that neither own nor any other needs.
func (all declarations) withoutDeleted(own declarations) declarations {
	present := slices.DeleteFunc(slices.Clone(all), func(d declaration) bool { return d.deleted })
	if len(present) == len(all) {
		return all
	}
	needed := all.neededBy(slices.Concat(own, present))
	return slices.DeleteFunc(slices.Clone(all), func(d declaration) bool { return !needed.has(d) })
}
