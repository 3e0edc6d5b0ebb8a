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

// compose writes the program, with the imports that it needs. goimports is
// asked only for the packages that no cell has imported, and is not allowed to
// reformat the code, so that lines stay where the user typed them.
func (e *Engine) compose(all declarations, main string) (string, error) {
	var head, body strings.Builder
	for _, d := range all {
		if d.kind != token.IMPORT {
			body.WriteString(d.text + "\n")
		}
	}
	body.WriteString(main)
	missing, err := packagesUsed(body.String())
	if err != nil {
		return "", err
	}
	for _, d := range all {
		if key := d.names[0].key; d.kind == token.IMPORT && (len(missing[key]) > 0 || strings.Contains(key, " ")) {
			head.WriteString(d.text + "\n")
			delete(missing, key)
		}
	}
	found := ""
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		path, err := e.findPackage(name, missing[name])
		if err != nil {
			return "", err
		}
		if path != "" {
			found += fmt.Sprintf("import %s %q\n", name, path)
		}
	}
	return "package main\n" + found + head.String() + body.String(), nil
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

// findPackage returns the path of a package of that name with those symbols.
// If there is none it returns "", and leaves the compiler to say so.
func (e *Engine) findPackage(name string, symbols []string) (string, error) {
	slices.Sort(symbols)
	uses := "package main\nvar _ = " + name + "." + strings.Join(slices.Compact(symbols), "\nvar _ = "+name+".")
	if path, known := e.resolved[uses]; known {
		return path, nil
	}
	fixed, err := imports.Process(filepath.Join(e.root, "imports.go"), []byte(uses), nil)
	if err != nil {
		return "", err
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", fixed, parser.ImportsOnly)
	if err != nil || len(file.Imports) == 0 {
		return "", err
	}
	e.resolved[uses], err = strconv.Unquote(file.Imports[0].Path.Value)
	return e.resolved[uses], err
}
