package conditioning

import (
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// WriteCSV writes the result at full precision, one number to a row, under
//
//	group,subject,phase,trial,variable,cue,value
//
// A column cue2 follows if the model has a matrix, and a column outcome if the
// design has several. The final state is at trial N+1 of the last phase. What
// does not exist, such as the outcome of a probe, has no row. A name that a
// spreadsheet would take for a formula gets an apostrophe in front.
func (r *Result) WriteCSV(w io.Writer) error {
	if err := r.Err(); err != nil {
		return err
	}
	const group, subject, phase, trial, variable, cue, value, cue2 = 0, 1, 2, 3, 4, 5, 6, 7
	line := []string{"group", "subject", "phase", "trial", "variable", "cue", "value"}
	matrix := slices.ContainsFunc(r.sim.columns, func(c column) bool { return c.Cues == 2 })
	if matrix {
		line = append(line, "cue2")
	}
	several := len(r.sim.design.outcomes) > 1
	if several {
		line = append(line, "outcome")
	}
	out := csv.NewWriter(w)
	if err := out.Write(line); err != nil {
		return err
	}
	labels := r.sim.labels()
	for _, u := range r.runs {
		line[group] = inert(u.Name)
		if several {
			line[len(line)-1] = inert(u.outcome)
		}
		for s := range r.sim.subjects {
			line[subject] = strconv.Itoa(s + 1)
			p, end := 0, 0
			for row := range u.rows {
				t := r.sim.trialAt(u, row)
				for ; t > end && p < len(u.Phases); p++ {
					end += u.Phases[p].Len()
				}
				line[phase], line[trial] = strconv.Itoa(p), strconv.Itoa(t)
				for i, x := range r.sim.row(u, s, row) {
					if math.IsNaN(x) {
						continue
					}
					line[variable], line[cue], line[value] = labels[i][0], labels[i][1], formatNumber(x)
					if matrix {
						line[cue2] = labels[i][2]
					}
					if err := out.Write(line); err != nil {
						return err
					}
				}
			}
		}
	}
	out.Flush()
	return out.Error()
}

// labels returns the variable and the cues of each number in a row.
func (sim *simulation) labels() [][3]string {
	labels := make([][3]string, 0, sim.width)
	for _, c := range sim.columns {
		for i := range c.size(len(sim.design.cues)) {
			label := [3]string{inert(c.Name)}
			for j, cue := range c.cuesAt(i, sim.design.cues) {
				label[j+1] = inert(cue)
			}
			labels = append(labels, label)
		}
	}
	return labels
}

// inert keeps a spreadsheet from running a name as a formula.
func inert(name string) string {
	if strings.IndexAny(name, "=+-@\t\r") == 0 {
		return "'" + name
	}
	return name
}
