package conditioning

import (
	"bufio"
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
	header := []string{"group", "subject", "phase", "trial", "variable", "cue", "value"}
	matrix, several := slices.ContainsFunc(r.sim.columns, func(c column) bool { return c.Cues == 2 }), len(r.sim.design.outcomes) > 1
	if matrix {
		header = append(header, "cue2")
	}
	if several {
		header = append(header, "outcome")
	}
	out := bufio.NewWriterSize(w, 1<<16)
	_, _ = out.WriteString(fields(header...) + "\n") // out keeps its first error for Flush
	var quoted []string
	for _, cue := range r.sim.design.cues {
		quoted = append(quoted, fields(cue))
	}
	for _, u := range r.runs {
		// What stands before and after each of a row's values.
		var before, after []string
		end := "\n"
		if several {
			end = fields("", u.outcome) + "\n"
		}
		for _, c := range r.sim.columns {
			name := fields(c.Name, "")
			for i := range c.size(len(quoted)) {
				cues, rest := append(c.cuesAt(i, quoted), "", ""), end
				if matrix {
					rest = "," + cues[1] + end
				}
				before, after = append(before, name+cues[0]+","), append(after, rest)
			}
		}
		if err := r.sim.writeRun(out, u, before, after); err != nil {
			return err
		}
	}
	return out.Flush()
}

func (sim *simulation) writeRun(out *bufio.Writer, u *run, before, after []string) error {
	group := fields(u.Name, "")
	var start, line []byte
	for b := range sim.blocks(u, 0, sim.subjects) {
		numbers := b.record
		for subject := b.from; subject < b.to; subject++ {
			phase, end := 0, 0
			for row := range u.rows {
				trial := sim.trialAt(u, row)
				for ; trial > end && phase < len(u.Phases); phase++ {
					end += u.Phases[phase].Len()
				}
				start, line = append(start[:0], group...), line[:0]
				for _, n := range [...]int{subject + 1, phase, trial} {
					start = append(strconv.AppendInt(start, int64(n), 10), ',')
				}
				for i, x := range numbers[:sim.width] {
					if !math.IsNaN(x) {
						line = append(append(line, start...), before[i]...)
						line = append(strconv.AppendFloat(line, x, 'g', -1, 64), after[i]...)
					}
				}
				if _, err := out.Write(line); err != nil {
					return err
				}
				numbers = numbers[sim.width:]
			}
		}
	}
	return nil
}

// fields joins names as part of a line of CSV.
func fields(names ...string) string {
	for i, name := range names {
		names[i] = inert(name)
	}
	var b strings.Builder
	w := csv.NewWriter(&b)
	_ = w.WriteAll([][]string{names}) // a Builder cannot fail
	return strings.TrimSuffix(b.String(), "\n")
}

// inert keeps a spreadsheet from running a name as a formula.
func inert(name string) string {
	if strings.IndexAny(name, "=+-@\t\r") == 0 {
		return "'" + name
	}
	return name
}
