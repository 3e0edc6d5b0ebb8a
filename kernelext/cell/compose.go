package cell

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/imports"
)

// compose writes the program with the imports that it needs, and lists them.
// find is asked only for the packages that no cell has imported. The code is
// not reformatted, so that lines stay where the user typed them.
func compose(all declarations, main string, find func(name string, symbols []string) (string, error)) (code string, paths []string, err error) {
	var head, body strings.Builder
	for _, d := range all {
		if d.kind != token.IMPORT {
			body.WriteString(d.text + "\n")
		}
	}
	body.WriteString(main)
	missing, err := packagesUsed(body.String())
	if err != nil {
		return "", nil, err
	}
	for _, d := range all {
		if key := d.names[0].key; d.kind == token.IMPORT && (len(missing[key]) > 0 || strings.Contains(key, " ") || d.path == "C") {
			head.WriteString(d.text + "\n")
			paths = append(paths, d.path)
			delete(missing, key)
		}
	}
	code = "package main\n"
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		path, err := find(name, missing[name])
		if err != nil {
			return "", nil, err
		}
		if path != "" {
			code, paths = code+fmt.Sprintf("import %s %q\n", name, path), append(paths, path)
		}
	}
	return code + head.String() + body.String(), paths, nil
}

// packagesUsed returns the undeclared x of each x.Y in the code, with its Ys.
func packagesUsed(code string) (map[string][]string, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", "package main\n"+code, 0)
	if err != nil {
		return nil, err
	}
	used := map[string][]string{}
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok && selector.Sel.IsExported() {
			if x, ok := selector.X.(*ast.Ident); ok && x.Obj == nil && !x.IsExported() {
				used[x.Name] = append(used[x.Name], selector.Sel.Name)
			}
		}
	}
	return used, nil
}

// findPackage asks goimports for a package of that name with those symbols.
// If there is none it returns "", and leaves the compiler to say so.
func (e *Engine) findPackage(name string, symbols []string) (string, error) {
	uses := "package main\n"
	for _, symbol := range symbols {
		uses += "var _ = " + name + "." + symbol + "\n"
	}
	known := e.resolved[name+"."+symbols[0]]
	if known != "" && !slices.ContainsFunc(symbols, func(symbol string) bool { return e.resolved[name+"."+symbol] != known }) {
		return known, nil
	}
	fixed, err := imports.Process(filepath.Join(e.root, "imports.go"), []byte(uses), nil)
	if err != nil {
		return "", err
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", fixed, parser.ImportsOnly)
	if err != nil || len(file.Imports) == 0 {
		return "", err
	}
	path, err := strconv.Unquote(file.Imports[0].Path.Value)
	for _, symbol := range symbols {
		e.resolved[name+"."+symbol] = path
	}
	return path, err
}
