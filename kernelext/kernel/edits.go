package kernel

import (
	"slices"

	"github.com/go-pavlov/pavlov/kernelext/cell"
)

// edits follows the changes to a notebook, from the ids of cells that JupyterLab
// puts in each request's metadata. Other front ends may send none.
type edits struct {
	numbers map[string][]int // for each cell, those under which it has run
	deleted []string         // as the last request listed them
}

// report tells the engine what has changed, before a cell runs under a number.
func (e *edits) report(engine *cell.Engine, r *request, number int, out cell.Sink) {
	id := r.metadata.CellID
	if id == "" {
		return
	}
	for _, deleted := range r.metadata.DeletedCells {
		// Every request of a Run All has the same list, and a cell on it that was put back may have run since.
		if deleted != id && !slices.Contains(e.deleted, deleted) {
			engine.Revise(e.numbers[deleted], "", out)
		}
	}
	e.deleted = r.metadata.DeletedCells
	engine.Revise(e.numbers[id], r.content.Code, out)
	e.numbers[id] = append(e.numbers[id], number)
}
