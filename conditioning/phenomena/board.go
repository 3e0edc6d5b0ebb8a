package phenomena

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/internal/texttable"
)

// A Board is some models' results on all the phenomena.
type Board struct {
	Phenomena []Phenomenon
	Models    []string   // best first
	Squares   [][]Square // by phenomenon, then model
	Totals    []int      // how many each model predicts
}

// Score runs every model on every phenomenon.
func Score(models conditioning.Models) (Board, error) {
	if len(models) == 0 {
		return Board{}, errors.New("there are no models to score")
	}
	b := Board{Phenomena: All(), Models: slices.Sorted(maps.Keys(models))}
	columns, totals := map[string][]Square{}, map[string]int{}
	for _, name := range b.Models {
		for _, p := range b.Phenomena {
			s, err := p.Score(models[name])
			if err != nil {
				return Board{}, fmt.Errorf("%s on %s: %w", name, p.Name, err)
			}
			if columns[name] = append(columns[name], s); s.Verdict == Predicted {
				totals[name]++
			}
		}
	}
	slices.SortStableFunc(b.Models, func(x, y string) int { return cmp.Compare(totals[y], totals[x]) })
	b.Squares = make([][]Square, len(b.Phenomena))
	for _, name := range b.Models {
		b.Totals = append(b.Totals, totals[name])
		for i, s := range columns[name] {
			b.Squares[i] = append(b.Squares[i], s)
		}
	}
	return b, nil
}

// Table returns a header, then a row of verdicts for each phenomenon, with its note.
func (b Board) Table() [][]string {
	rows := [][]string{slices.Concat([]string{"Phenomenon"}, b.Models, []string{"Note"})}
	for i, p := range b.Phenomena {
		row := []string{p.Name}
		for _, s := range b.Squares[i] {
			row = append(row, s.Verdict.String())
		}
		rows = append(rows, append(row, p.Note))
	}
	return rows
}

func (b Board) String() string { return texttable.Format(b.Table()) }
