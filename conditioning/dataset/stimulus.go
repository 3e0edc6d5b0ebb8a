package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/go-pavlov/pavlov/conditioning"
	"github.com/go-pavlov/pavlov/conditioning/internal/limit"
)

// A stimulus is one of the values in a single column of cues. What it means
// depends on the others, so it is settled once all are known.
type stimulus struct {
	first cell
	cues  []conditioning.Cue
}

func (r *reader) stimulus(c cell) *stimulus {
	s := r.stimuli[c.text]
	if s == nil {
		c.text = strings.Clone(c.text)
		s = &stimulus{first: c}
		r.stimuli[c.text] = s
	}
	return s
}

var (
	// Names are joined by a sign between them. One at the end, as in CS+, is part of the name.
	joiner  = regexp.MustCompile(`\s*[,;&]\s*|\s+\+\s+|\b\+\b`)
	letter  = regexp.MustCompile(`\pL'*`)
	letters = regexp.MustCompile(`^(\pL'* ?){1,4}$`)
	word    = regexp.MustCompile(`\p{Ll}{3}|\pN|[-+_]`)
)

func (s *stimulus) parts() []string {
	if s.first.text == "" || s.first.text == "-" || strings.EqualFold(s.first.text, "none") {
		return nil
	}
	return joiner.Split(norm.NFKC.String(strings.ReplaceAll(s.first.text, "’", "'")), -1)
}

// reading decides whether a column holds numbers, letters or words.
func reading(all []*stimulus) (string, error) {
	every := func(is func(*stimulus) bool) bool {
		return !slices.ContainsFunc(all, func(s *stimulus) bool { return !is(s) })
	}
	if every(func(s *stimulus) bool { _, ok := parse(s.first.text); return ok || s.first.missing() }) {
		codes := every(func(s *stimulus) bool { x, _ := parse(s.first.text); return x >= 0 && x == math.Trunc(x) })
		if i := slices.IndexFunc(all, func(s *stimulus) bool { x, _ := parse(s.first.text); return x > 1 }); codes && i >= 0 {
			return "", all[i].first.errorf(fmt.Sprintf(`%q could be an intensity or the number of a stimulus: give the cue names as "numbers" or "words"`, all[i].first.text))
		}
		return "numbers", nil
	}
	everyPart := func(is func(string) bool) bool {
		return every(func(s *stimulus) bool { return !slices.ContainsFunc(s.parts(), func(p string) bool { return !is(p) }) })
	}
	single := func(part string) bool { return letter.FindString(part) == part }
	anySingle := !everyPart(func(p string) bool { return !single(p) })
	switch {
	case everyPart(func(p string) bool { return single(p) || word.MatchString(p) }):
		return "words", nil
	case anySingle && everyPart(func(p string) bool { return letters.MatchString(p) && !word.MatchString(p) }):
		return "letters", nil
	}
	s := all[slices.IndexFunc(all, func(s *stimulus) bool {
		return slices.ContainsFunc(s.parts(), func(p string) bool { return !single(p) && !word.MatchString(p) })
	})]
	return "", s.first.errorf(fmt.Sprintf(`%q could be one cue or a compound of letters: give the cue names as "words" or "letters"`, s.first.text))
}

func (r *reader) resolveStimuli() error {
	all := slices.SortedFunc(maps.Values(r.stimuli), func(a, b *stimulus) int { return cmp.Compare(a.first.row, b.first.row) })
	how, err := r.CueNames, error(nil)
	if how == "" {
		if how, err = reading(all); err != nil {
			return err
		}
	}
	if how == "numbers" {
		r.data.Cues = r.Cues
	}
	for _, s := range all {
		if how == "numbers" {
			err = r.readIntensity(s)
		} else {
			err = r.readNames(s, how == "letters")
		}
		if err != nil {
			return err
		}
	}
	for i, shown := range r.shown {
		for t, s := range shown {
			r.data.Subjects[i].Trials[t].Cues = s.cues
		}
	}
	return nil
}

func (r *reader) readIntensity(s *stimulus) error {
	x, err := r.numbers.read(s.first)
	if x != 0 {
		s.cues = []conditioning.Cue{{Intensity: x}}
	}
	return err
}

func (r *reader) readNames(s *stimulus, byLetter bool) error {
	names := s.parts()
	if len(names) > 0 && s.first.missing() {
		return s.first.errorf(fmt.Sprintf("%q is a missing value; leave the cell blank if there was no cue", s.first.text))
	}
	if joined := strings.Join(names, ""); byLetter {
		if names = letter.FindAllString(joined, -1); strings.Join(names, "") != strings.ReplaceAll(joined, " ", "") {
			return s.first.errorf(fmt.Sprintf("%q is not all letters", s.first.text))
		}
	}
	for _, name := range names {
		i := slices.Index(r.data.Cues, name)
		switch twin := slices.IndexFunc(r.data.Cues, func(other string) bool { return strings.EqualFold(other, name) }); {
		case i < 0 && twin >= 0 && r.CueNames == "":
			return s.first.errorf(fmt.Sprintf(`%q and %q differ only in case: spell them alike or, if they are two cues, give the cue names as "letters" or "words"`, name, r.data.Cues[twin]))
		case i < 0 && len(r.data.Cues) == limit.Cues:
			return s.first.errorf(fmt.Sprintf("this column has more than %d cues", limit.Cues))
		case i < 0:
			i, r.data.Cues = len(r.data.Cues), append(r.data.Cues, name)
		case slices.Contains(s.cues, conditioning.Cue{Index: i, Intensity: 1}):
			return s.first.errorf(fmt.Sprintf("cue %q is in %q twice", name, s.first.text))
		}
		s.cues = append(s.cues, conditioning.Cue{Index: i, Intensity: 1})
	}
	return s.first.checkText()
}
