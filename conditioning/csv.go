package conditioning

import (
	"bufio"
	"encoding/csv"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-pavlov/pavlov/internal/spelling"
)

// WriteCSV writes the result at full precision, one number to a row, under
//
//	group,subject,phase,trial,variable,cue,value
//
// A column cue2 follows if the model has a matrix, and a column outcome if the
// design has several. Then comes stimulus: the trial's cues, as in the notation.
// Last, for a timed model, is the step of "value" and "error", counting from 0.
// The final state is at trial N+1 of the last phase. What does not exist, such
// as the outcome of a probe, has no row. A name that a spreadsheet would take
// for a formula gets an apostrophe in front.
func (r *Result) WriteCSV(w io.Writer) error { return Results{"": r}.WriteCSV(w) }

// Results are what several [Models] did, by name.
type Results map[string]*Result

// WriteCSV writes all the results in one table, as [Result.WriteCSV] does. If
// there are several, a last column names the model.
func (all Results) WriteCSV(w io.Writer) error {
	table := &csvTable{out: bufio.NewWriterSize(w, 1<<16), hasModels: len(all) > 1}
	for _, r := range all {
		if err := r.Err(); err != nil {
			return err
		}
		table.hasOutcomes = table.hasOutcomes || len(r.sim.design.outcomes) > 1
		for _, c := range r.sim.columns {
			table.hasMatrix = table.hasMatrix || c.Cues == 2
			table.hasSteps = table.hasSteps || c.Steps
		}
	}
	if _, err := table.out.WriteString(table.header()); err != nil {
		return err
	}
	for _, model := range slices.Sorted(maps.Keys(all)) {
		for _, rec := range all[model].records {
			if err := table.write(model, rec); err != nil {
				return err
			}
		}
	}
	return table.out.Flush()
}

// A csvTable writes its lines from pieces that were quoted beforehand, since
// quoting each line's names again would take most of the time.
type csvTable struct {
	out                                         *bufio.Writer
	hasMatrix, hasOutcomes, hasSteps, hasModels bool
}

func (t *csvTable) header() string {
	header := "group,subject,phase,trial,variable,cue,value"
	if t.hasMatrix {
		header += ",cue2"
	}
	if t.hasOutcomes {
		header += ",outcome"
	}
	header += ",stimulus"
	if t.hasSteps {
		header += ",step"
	}
	if t.hasModels {
		header += ",model"
	}
	return header + "\n"
}

// A csvNumber is the text that stands around one of a row's numbers.
type csvNumber struct {
	offset        int
	before, after string
	end           string // after the stimulus
}

func (t *csvTable) numbers(model string, r *record) []csvNumber {
	var cues []string
	for _, cue := range r.sim.design.cues {
		cues = append(cues, csvField(cue))
	}
	outcome := csvField(r.outcome)
	model = csvField(model)
	var all []csvNumber
	for _, c := range r.sim.columns {
		name := csvField(c.Name)
		for i := range c.size {
			own := append(c.cuesAt(i, cues), "", "")
			n := csvNumber{offset: c.offset + i, before: name + "," + own[0] + ","}
			if t.hasMatrix {
				n.after += "," + own[1]
			}
			if t.hasOutcomes {
				n.after += "," + outcome
			}
			if t.hasSteps {
				n.end = ","
			}
			if c.Steps {
				n.end += strconv.Itoa(i)
			}
			if t.hasModels {
				n.end += "," + model
			}
			all = append(all, n)
		}
	}
	return all
}

func (t *csvTable) write(model string, r *record) error {
	group := csvField(r.Name)
	numbers := t.numbers(model, r)
	stimuli := make([]string, len(r.origins))
	for i, o := range r.origins {
		trial, _ := r.trialType(o) // a generated trial has no notation, and stays blank
		stimuli[i] = csvField(trial.compound())
	}

	var start, lines []byte
	return r.read(0, r.sim.subjects, func(subject int, rows []float64) error {
		for i := range r.rows {
			row := rows[i*r.sim.width:]
			phase, stimulus := len(r.Phases), ""
			if index := row[r.sim.originAt]; !math.IsNaN(index) {
				phase, stimulus = r.origins[int(index)].phase+1, stimuli[int(index)]
			}
			start = append(start[:0], group...)
			for _, n := range [...]int{r.sim.firstSubject + subject + 1, phase, r.trialAt(i)} {
				start = append(start, ',')
				start = strconv.AppendInt(start, int64(n), 10)
			}
			start = append(start, ',')

			lines = lines[:0]
			for _, n := range numbers {
				if math.IsNaN(row[n.offset]) {
					continue
				}
				lines = append(lines, start...)
				lines = append(lines, n.before...)
				lines = strconv.AppendFloat(lines, row[n.offset], 'g', -1, 64)
				lines = append(lines, n.after...)
				lines = append(lines, ',')
				lines = append(lines, stimulus...)
				lines = append(lines, n.end...)
				lines = append(lines, '\n')
			}
			if _, err := t.out.Write(lines); err != nil {
				return err
			}
		}
		return nil
	})
}

// csvField quotes a name for a line of CSV.
func csvField(name string) string {
	var b strings.Builder
	w := csv.NewWriter(&b)
	_ = w.WriteAll([][]string{{spelling.Inert(name)}}) // a Builder cannot fail
	return strings.TrimSuffix(b.String(), "\n")
}
