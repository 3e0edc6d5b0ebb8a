package notebook

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/go-pavlov/pavlov/internal/spelling"
)

// The regions of a cell that nbgrader keeps from students. Each runs from a line
// that has "BEGIN " and its name anywhere in it, to one that has "END " and its name.
const (
	solution    = "SOLUTION"
	hiddenTests = "HIDDEN TESTS"
	markScheme  = "MARK SCHEME"
)

// replaceRegions puts the stub's lines, indented as the first mark is, in place
// of each region with this name.
func replaceRegions(source, name string, stub []string) (string, error) {
	begin, end := "BEGIN "+name, "END "+name
	var kept []string
	inside := false
	for line := range strings.SplitSeq(source, "\n") {
		switch {
		case strings.Contains(line, begin) && inside:
			return "", fmt.Errorf("%s comes twice with no %s between: add it, on a line of its own", begin, end)
		case strings.Contains(line, begin):
			inside = true
			indent := strings.TrimSuffix(line, strings.TrimLeftFunc(line, unicode.IsSpace))
			for _, stubLine := range stub {
				kept = append(kept, indent+stubLine)
			}
		case strings.Contains(line, end) && !inside:
			// nbgrader drops this line, and releases what stands above it.
			return "", fmt.Errorf("%s has no %s above it: add that, written just so", end, begin)
		case strings.Contains(line, end):
			inside = false
		case !inside:
			kept = append(kept, line)
		}
	}
	if inside {
		return "", fmt.Errorf("%s has no %s below it: add that on a line of its own, written just so", begin, end)
	}
	return strings.Join(kept, "\n"), nil
}

// The parts of a mark, as people write one from memory.
const (
	trim  = `\PL*`
	gap   = `[^\pL\pN,]*`
	edge  = `(BEGIN|START|END)`
	topic = `(SOLUTIONS?|HIDDEN` + gap + `TESTS?|MARK(ING)?` + gap + `SCHEMES?)`
	mark  = edge + gap + `(OF` + gap + `)?` + topic
)

// Prose and code use these words too, so they count only in three places.
var (
	markInCapitals = regexp.MustCompile(mark)
	markInComment  = regexp.MustCompile(`(?i)(//|/\*|#|===|<!--)` + trim + mark)
	markAlone      = regexp.MustCompile(`(?i)^` + trim + `(` + mark + `|` + topic + gap + edge + `|` + edge + gap + `HIDDEN)` + trim + `$`)
)

// FindMark returns the first line of some text that has one of nbgrader's marks,
// such as BEGIN HIDDEN TESTS, or what was probably meant for one.
func FindMark(text string) (line string, found bool) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if markInCapitals.MatchString(line) || markInComment.MatchString(line) || markAlone.MatchString(line) || isMisspeltMark(line) {
			return line, true
		}
	}
	return "", false
}

func isMisspeltMark(line string) bool {
	if strings.ContainsFunc(line, unicode.IsLower) {
		return false
	}
	words := strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) < 2 {
		return false
	}
	_, begins := spelling.Nearest([]string{"BEGIN", "START"}, words[0])
	_, named := spelling.Nearest([]string{solution, hiddenTests, markScheme}, strings.Join(words[1:], " "))
	return named && (begins || words[0] == "END")
}
