package cell

import (
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// A declaration is one remembered piece of Go.
type declaration struct {
	kind       token.Token // IMPORT, CONST, TYPE, VAR or FUNC
	names      []name
	references []reference
	keys       []string // names before a colon in its literals, which may be fields or references
	source     string   // as it was typed
	text       string   // after a line directive, so that errors point into its cell
	path       string   // of an import
	runs       bool     // it does work before main: it is an init, or a variable with a value to compute

	cell, firstLine, lastLine int

	awaits  []string // names that it uses and that have been withdrawn
	deleted bool     // its cell has lost it, or has itself been deleted
	idle    bool     // the program in hand cannot reach it
}

// A name is what a declaration is remembered by. A method's is "Type.Method".
type name struct {
	key    string
	offset int // of a variable's or constant's name in the text
}

// A reference is a use of a name that is not local, as x or as x.member.
type reference struct {
	name, member string
	offset       int // in the text
}

func (d declaration) key() string { return d.names[0].key }

// label names the declaration in a message.
func (d declaration) label() string {
	label, _, _ := strings.Cut(strings.TrimPrefix(d.key(), "_ "), "\n")
	return label
}

func (d declaration) isMethod() bool { return d.kind == token.FUNC && strings.Contains(d.key(), ".") }

func (d declaration) isDotImport() bool { return strings.HasPrefix(d.key(), ". ") }

// needs reports whether d depends directly on a name. A type needs its methods.
func (d declaration) needs(key string) bool {
	return d.kind == token.TYPE && strings.HasPrefix(key, d.key()+".") || slices.Contains(d.keys, key) ||
		slices.ContainsFunc(d.references, func(r reference) bool { return r.name == key })
}

// rename replaces a name without moving the rest of the text.
func rename(text string, n name, to string) string {
	return text[:n.offset] + to + strings.Repeat(" ", len(n.key)-len(to)) + text[n.offset+len(n.key):]
}

type declarations []declaration

func (all declarations) has(d declaration) bool {
	return slices.ContainsFunc(all, func(other declaration) bool { return other.text == d.text })
}

// at returns the declaration that has a line in it.
func (all declarations) at(p position) (declaration, bool) {
	for _, d := range all {
		if d.cell == p.cell && d.firstLine <= p.line && p.line <= d.lastLine {
			return d, true
		}
	}
	return declaration{}, false
}

// neededBy returns some declarations and all those that they depend on, however indirectly.
func (all declarations) neededBy(some declarations) declarations {
	needed := slices.Clone(some)
	for i := 0; i != len(needed); i++ { // needed grows as it goes
		for _, d := range all {
			if slices.ContainsFunc(d.names, func(n name) bool { return needed[i].needs(n.key) }) && !needed.has(d) {
				needed = append(needed, d)
			}
		}
	}
	return needed
}

// markIdle marks the plain functions that neither own nor any other kind of
// declaration needs. They can have no effect, so they need not be compiled.
func (all declarations) markIdle(own declarations) declarations {
	roots := slices.Clone(own)
	for _, d := range all {
		isPlain := d.kind == token.FUNC && !d.runs && !d.isMethod()
		hasComment := strings.Contains(d.text, "*/") || strings.Contains(d.text, "//export") // see compose
		if !isPlain || hasComment {
			roots = append(roots, d)
		}
	}
	needed, marked := all.neededBy(roots), slices.Clone(all)
	for i, d := range marked {
		marked[i].idle = !needed.has(d)
	}
	return marked
}

// firstToInitialise returns the one of unfinished that Go would take next: the
// first variable that needs none of the others or, after them all, the first init.
func (all declarations) firstToInitialise(unfinished declarations) declaration {
	variables := slices.DeleteFunc(slices.Clone(unfinished), func(d declaration) bool { return d.kind != token.VAR })
	for _, d := range variables {
		if others := all.neededBy(declarations{d})[1:]; !slices.ContainsFunc(others, variables.has) {
			return d
		}
	}
	return append(variables, unfinished...)[0]
}

// without forgets a name. In a declaration of several names it becomes blank.
func (all declarations) without(key string) (rest declarations, found bool) {
	for _, d := range all {
		i := slices.IndexFunc(d.names, func(n name) bool { return n.key == key })
		if i >= 0 {
			found = true
			if len(d.names) == 1 {
				continue
			}
			if !strings.HasPrefix(key, "_ ") {
				d.text = rename(d.text, d.names[i], "_")
			}
			d.names = slices.Delete(slices.Clone(d.names), i, i+1)
		}
		rest = append(rest, d)
	}
	return rest, found
}

// testArguments selects these declarations' tests and benchmarks, and no others.
func (all declarations) testArguments() []string {
	var names []string
	for _, d := range all {
		if d.kind == token.FUNC {
			names = append(names, regexp.QuoteMeta(d.key()))
		}
	}
	pattern := "^(" + strings.Join(names, "|") + ")$"
	if len(names) == 0 {
		return []string{"-test.v"}
	}
	return []string{"-test.v", "-test.run=" + pattern, "-test.bench=" + pattern}
}
