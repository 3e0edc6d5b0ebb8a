package lite

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/go-pavlov/pavlov/kernelext/notebook"
)

// usedBy returns the import paths of the packages that a notebook's code uses. A cell needs
// no import line, so name.Member means the first candidate of that name that has the member.
func usedBy(n *notebook.Notebook, candidates []listedPackage) []string {
	m := mentions{members: map[string][]string{}, declared: map[string]bool{}}
	for _, c := range n.Cells {
		if c.Type == "code" {
			m.read(c.Source)
		}
	}
	used := m.imports
	for name, members := range m.members {
		if m.declared[name] || slices.ContainsFunc(m.imports, func(imported string) bool { return path.Base(imported) == name }) {
			continue
		}
		for _, p := range candidates {
			if path.Base(p.ImportPath) != name || len(members) == 0 {
				continue
			}
			scope, before := p.scope(), len(members)
			members = slices.DeleteFunc(members, func(member string) bool { return scope.Lookup(member) != nil })
			if len(members) < before {
				used = append(used, p.ImportPath)
			}
		}
	}
	return used
}

// mentions are the words of some code that may refer to packages.
type mentions struct {
	imports  []string
	members  map[string][]string // the exported names that follow each name and a dot
	declared map[string]bool     // the names that also stand alone, as a package's never does
}

var commandLine = regexp.MustCompile(`(?m)^[%!].*`)

// read goes by tokens, since a cell is not a Go file, and a student's copy may not even parse.
func (m *mentions) read(source string) {
	code := []byte(commandLine.ReplaceAllString(source, ""))
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), code, nil, 0)
	var kinds []token.Token
	var words []string
	for kind := token.ILLEGAL; kind != token.EOF; {
		var word string
		_, kind, word = s.Scan()
		kinds, words = append(kinds, kind), append(words, word)
	}

	end := token.ILLEGAL // the token that will end the import declaration, if we are in one
	for i, kind := range kinds {
		switch {
		case kind == token.IMPORT && kinds[i+1] == token.LPAREN:
			end = token.RPAREN
		case kind == token.IMPORT:
			end = token.SEMICOLON
		case kind == end:
			end = token.ILLEGAL
		case kind == token.STRING && end != token.ILLEGAL:
			if imported, err := strconv.Unquote(words[i]); err == nil {
				m.imports = append(m.imports, imported)
			}
		case kind != token.IDENT || i > 0 && kinds[i-1] == token.PERIOD:
		case kinds[i+1] != token.PERIOD:
			m.declared[words[i]] = true
		case token.IsExported(words[i+2]):
			m.members[words[i]] = append(m.members[words[i]], words[i+2])
		}
	}
}

// scope returns what a package declares, as far as it can be read.
func (p listedPackage) scope() *types.Scope {
	positions := token.NewFileSet()
	var parsed []*ast.File
	for _, name := range p.GoFiles {
		if file, _ := parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution); file != nil {
			parsed = append(parsed, file)
		}
	}
	config := types.Config{IgnoreFuncBodies: true, Error: func(error) {}} // its imports are not needed for the names
	checked, _ := config.Check(p.ImportPath, positions, parsed, nil)
	return checked.Scope()
}
