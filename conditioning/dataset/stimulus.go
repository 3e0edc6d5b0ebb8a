package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/internal/limit"
	"github.com/go-pavlov/pavlov/internal/spelling"
)

// A stimulus is one of the values in a column of cues, or one row's values in several.
// What it means depends on the others, so it is settled once all are known.
type stimulus struct {
	first  *cell
	name   string // in plain spelling; empty for no cue
	probe  bool   // it is the like of B?
	cues   []conditioning.Cue
	timing conditioning.Timing
	parts  [2]*stimulus // if it is from several columns: the earlier ones' and the last one's
}

// stimuli are the distinct values in the columns of cues.
type stimuli struct {
	how    string // [Columns.CueNames]
	all    []*stimulus
	byText map[string]*stimulus
	notes  []string

	compounds []*stimulus // each after its parts
	byParts   map[[2]*stimulus]*stimulus
}

func newStimuli(how string) stimuli {
	return stimuli{how: how, byText: map[string]*stimulus{}, byParts: map[[2]*stimulus]*stimulus{}}
}

// findAll returns what a row shows, in all of these columns together.
func (ss *stimuli) findAll(r row, columns []*column) (*stimulus, error) {
	var shown *stimulus
	for _, in := range columns {
		s, err := ss.find(r.cell(in))
		if err != nil {
			return nil, err
		}
		if shown != nil {
			s = ss.join([2]*stimulus{shown, s}, r.cell(in))
		}
		shown = s
	}
	return shown, nil
}

func (ss *stimuli) join(parts [2]*stimulus, last cell) *stimulus {
	s := ss.byParts[parts]
	if s == nil {
		s = &stimulus{first: last.keep(), parts: parts}
		ss.byParts[parts] = s
		ss.compounds = append(ss.compounds, s)
	}
	return s
}

func (ss *stimuli) find(c cell) (*stimulus, error) {
	if err := c.checkValue(); err != nil {
		return nil, err
	}
	if s := ss.byText[c.text]; s != nil {
		return s, nil
	}
	s := &stimulus{first: c.keep()}
	s.name = zeroPlaces.ReplaceAllString(spelling.Name(s.first.text), "$1") // pandas writes 3 as 3.0 in a column with blanks
	if s.name == "-" || strings.EqualFold(s.name, "none") {
		s.name = ""
	}
	if strings.Contains(s.name, "?") && (ss.how == "letters" || ss.how == "" && !wordLike(s.name)) {
		t, err := notation(s.name)
		s.probe = err == nil && t.Probe && len(t.Cues) > 0 // a ? alone is a missing value
	}
	ss.byText[s.first.text] = s
	ss.all = append(ss.all, s)
	return s, nil
}

// resolve gives each stimulus its cues, and returns their names.
func (ss *stimuli) resolve(n *numbers) ([]string, error) {
	named := slices.ContainsFunc(ss.all, func(s *stimulus) bool { return !s.first.missing() && !isNumber(s.first.text) })
	if ss.how == "numbers" || ss.how == "" && !named {
		return []string{ss.all[0].first.column.name}, ss.readIntensities(n)
	}
	for _, s := range ss.all {
		if s.name != "" && s.first.missing() {
			return nil, s.first.errorf("%q is a missing value: fill in the cue, or leave the cell blank if there was none", s.first.text)
		}
	}
	names, err := ss.readNames(newCueColumn(ss.all))
	if err != nil {
		return nil, err
	}
	for _, s := range ss.compounds {
		earlier, last := s.parts[0].cues, s.parts[1].cues
		if len(last) > 0 && slices.Contains(earlier, last[0]) {
			return nil, s.first.errorf("cue %q is in this row twice: leave a cell blank if it held no stimulus", s.first.text)
		}
		s.cues = slices.Concat(earlier, last)
	}
	return names, nil
}

func (ss *stimuli) readIntensities(n *numbers) error {
	var intensities levels
	for _, s := range ss.all {
		x, err := n.read(*s.first)
		if err != nil {
			return fmt.Errorf("%w; if the values name stimuli, give --cue-names whole", err)
		}
		if x != 0 {
			s.cues = []conditioning.Cue{{Intensity: x}}
		}
		intensities.add(x, *s.first)
	}
	if ss.how != "" {
		return nil
	}
	if len(ss.all) > 1 {
		ss.notes = append(ss.notes, fmt.Sprintf("Read column %q as the intensity of one cue, which is absent at 0. "+
			"If each value is a stimulus of its own, give --cue-names whole.", ss.all[0].first.column.name))
	}
	return intensities.checkNotCodes()
}

func (ss *stimuli) readNames(column cueColumn) ([]string, error) {
	how := ss.how
	if how == "" {
		var err error
		if how, err = column.how(); err != nil {
			return nil, err
		}
	}
	list := cueList{places: map[string]int{}, spellings: map[string]string{}, exact: ss.how != ""}
	for _, s := range column.values {
		t, err := column.trial(s.name, how)
		if err != nil {
			return nil, s.first.errorf("%q is not a trial such as AB+ (%v): mend it, or give --cue-names words or whole", s.first.text, err)
		}
		s.timing = t.Timing
		for _, cue := range t.Trial.Cues {
			name := t.Cues[cue.Index]
			if cue.Index, err = list.place(name); err != nil {
				return nil, s.first.errorf("%v", err)
			}
			if slices.ContainsFunc(s.cues, func(other conditioning.Cue) bool { return other.Index == cue.Index }) {
				return nil, s.first.errorf("cue %q is in %q twice", name, s.first.text)
			}
			s.cues = append(s.cues, cue)
		}
	}
	return list.names, nil
}

// A cueList numbers cues in the order that they appear.
type cueList struct {
	names     []string
	places    map[string]int
	spellings map[string]string // by the name without its case and spaces
	exact     bool              // names that differ only in those are meant to
}

func (l *cueList) place(name string) (int, error) {
	if place, known := l.places[name]; known {
		return place, nil
	}
	bare := strings.ToLower(strings.ReplaceAll(name, " ", ""))
	if twin, found := l.spellings[bare]; found && !l.exact {
		return 0, fmt.Errorf("%q and %q differ only in case or spacing: spell them alike or, if they are two cues, give --cue-names letters, words or whole", name, twin)
	}
	if len(l.names) == limit.Cues {
		return 0, fmt.Errorf("this column has more than %d cues", limit.Cues)
	}
	l.spellings[bare] = name
	l.places[name] = len(l.names)
	l.names = append(l.names, name)
	return l.places[name], nil
}
