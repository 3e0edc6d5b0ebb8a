package notebook

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// What stands in for a solution, in code and in writing.
const (
	codeStub = "// YOUR CODE HERE"
	textStub = "YOUR ANSWER HERE"
)

// ForStudents returns an assignment with the text that "nbgrader generate_assignment"
// releases: no solutions, hidden tests, mark schemes or outputs. stub is the
// statement that stands in for a solution.
//
// It is more careful than nbgrader. It refuses a mistyped mark, and leaves out the
// images that only an answer showed, and what other tools have kept in the file.
func (n *Notebook) ForStudents(stub string) (*Notebook, error) {
	released := &Notebook{rest: n.rest.only("nbformat", "nbformat_minor")}
	released.rest["metadata"] = encode(n.rest.object("metadata").only("kernelspec", "language_info", "title", "authors"))
	for i, c := range n.Cells {
		source, err := c.releasedSource(stub)
		if err != nil {
			return nil, fmt.Errorf("cell %d: %w", i+1, err)
		}
		rest := c.rest.only("id")
		rest["metadata"] = encode(c.rest.object("metadata").only("nbgrader", "tags", "jupyter", "editable", "deletable", "format", "slideshow"))
		if shown := c.attachmentsIn(source); len(shown) > 0 {
			rest["attachments"] = encode(shown)
		}
		released.Cells = append(released.Cells, Cell{Type: c.Type, Source: source, rest: rest})
	}
	return released, nil
}

// HasAnswers reports whether any of the cells that students answer in is filled.
// stub is as for [Notebook.ForStudents].
func (n *Notebook) HasAnswers(stub string) bool {
	unanswered := regexp.MustCompile(`^` + textStub + `$|` + codeStub + `\s+` + regexp.QuoteMeta(stub))
	return slices.ContainsFunc(n.Cells, func(c Cell) bool {
		role, err := c.role()
		// nbgrader's release keeps the images of a model answer.
		hasUnshownImage := len(c.attachmentsIn(c.Source)) < len(c.rest.object("attachments"))
		return err != nil || role.Solution && (hasUnshownImage || !unanswered.MatchString(c.Source))
	})
}

// A role is a cell's type in nbgrader's Create Assignment panel.
type role struct{ Solution, Grade, Task bool }

func (c Cell) role() (role, error) {
	var r role
	if text := c.rest.object("metadata")["nbgrader"]; text != nil && json.Unmarshal(text, &r) != nil {
		return r, errors.New("its nbgrader metadata is damaged: set its type again in the Create Assignment panel")
	}
	if c.Type == "markdown" && r.Grade && !r.Solution && !r.Task {
		return r, errors.New("it is graded, but is neither an answer nor a task: set its type again in the Create Assignment panel")
	}
	return r, nil
}

// releasedSource follows nbgrader's ClearSolutions, ClearHiddenTests and ClearMarkScheme, in its order.
func (c Cell) releasedSource(statement string) (string, error) {
	role, err := c.role()
	if err != nil {
		return "", err
	}
	stub := []string{textStub}
	if c.Type == "code" {
		stub = []string{codeStub, statement}
	}
	source, err := replaceRegions(c.Source, solution, stub)
	if err != nil {
		return "", err
	}
	for _, region := range []string{hiddenTests, markScheme} {
		if source, err = replaceRegions(source, region, nil); err != nil {
			return "", err
		}
	}
	if line, found := FindMark(source); found {
		return "", fmt.Errorf("nbgrader does not take %q for a mark: write BEGIN or END, a space, and then %s, %s or %s; or reword the line if it is not one",
			line, solution, hiddenTests, markScheme)
	}
	if role.Solution && !strings.Contains(c.Source, "BEGIN "+solution) {
		return strings.Join(stub, "\n"), nil // the whole cell is the answer
	}
	return source, nil
}

var urlEscapes = regexp.MustCompile(`(%[[:xdigit:]]{2})+`)

// attachmentsIn returns those of the cell's attachments that some Markdown refers to.
func (c Cell) attachmentsIn(source string) Object {
	unescaped := urlEscapes.ReplaceAllStringFunc(source, func(escapes string) string {
		text, _ := url.PathUnescape(escapes) // they are well formed
		return text
	})
	shown := Object{}
	for name, image := range c.rest.object("attachments") {
		reference := regexp.MustCompile(`attachment:` + regexp.QuoteMeta(name) + `($|[\s)>"'])`)
		if reference.MatchString(source) || reference.MatchString(unescaped) {
			shown[name] = image
		}
	}
	return shown
}

// object returns a value that is an object, or nil if there is none.
func (o Object) object(key string) Object {
	var inner Object
	_ = json.Unmarshal(o[key], &inner) // a value of another kind leaves it nil
	return inner
}

// only returns a copy that has no keys but these.
func (o Object) only(keys ...string) Object {
	kept := Object{}
	for key, value := range o {
		if slices.Contains(keys, key) {
			kept[key] = value
		}
	}
	return kept
}
