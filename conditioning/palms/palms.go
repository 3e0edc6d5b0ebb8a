// Package palms reads the experiment files (.rw) of the PALMS simulator.
//
// It gives PALMS's numbers for the four models that we share, except that each
// subject keeps its own state between random phases where PALMS averages, and
// that Le Pelley's model uses the absolute error.
package palms

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/internal/limit"
)

const maxFileBytes = 1 << 20

// An Experiment is a file's design, and its model with each group's parameters.
type Experiment struct {
	Design conditioning.Design

	// Subjects is the file's num_trials if it gives one and has a random phase, and else 1.
	Subjects int

	modelName string // as the file has it
	groups    map[string]*group
}

// Read parses an experiment file. Parameters that it leaves out take the
// defaults of PALMS's command line.
func Read(r io.Reader) (*Experiment, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxFileBytes {
		return nil, fmt.Errorf("the file is over the limit of %d bytes", maxFileBytes)
	}
	e, current := &Experiment{Subjects: 1, groups: map[string]*group{}}, defaults()
	var groups []conditioning.Group
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n") {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '@':
			err = current.read(line[1:])
		case len(groups) > 0 && current.model != e.modelName:
			err = errors.New("a change of model between groups is not supported")
		case len(groups) == limit.Groups:
			err = fmt.Errorf("the limit is %d groups", limit.Groups)
		default:
			var g *group
			if g, err = readGroup(line, current.clone()); err == nil {
				groups, e.groups[g.Name], e.modelName = append(groups, g.Group), g, current.model
				if g.random {
					e.Subjects = max(e.Subjects, current.subjects)
				}
			}
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	e.Design, err = conditioning.NewDesign(groups...)
	return e, err
}

// ChangesBeta reports whether some trials have a β of their own, from ++ or
// beta=. The design alone does not hold that, so only [Experiment.Model] honours it.
func (e *Experiment) ChangesBeta() bool {
	for _, g := range e.groups {
		if len(g.ownBetas()) > 0 {
			return true
		}
	}
	return false
}
