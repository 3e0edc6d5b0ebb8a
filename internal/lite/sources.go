package lite

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"io"
	"path/filepath"
	"slices"

	"golang.org/x/tools/txtar"
)

// packSource returns a package's declarations, from which the kernel finds
// imports, completes names and shows documentation.
func packSource(p listedPackage) ([]byte, error) {
	var archive txtar.Archive
	for _, name := range p.GoFiles {
		var text bytes.Buffer
		if err := writeDeclarations(&text, filepath.Join(p.Dir, name)); err != nil {
			return nil, err
		}
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: text.Bytes()})
	}
	return txtar.Format(&archive), nil
}

// writeDeclarations writes a Go file without its code, its tables and the comments on
// what it does not export. That makes it small, and keeps the course's checks from
// showing students the answers.
func writeDeclarations(w io.Writer, path string) error {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, nil, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	file.Comments = nil // the printer then keeps only those that document something
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			node.Body = nil
			if !node.Name.IsExported() {
				node.Doc = nil
			}
		case *ast.GenDecl:
			if !slices.ContainsFunc(node.Specs, isExported) {
				node.Doc = nil
			}
		case *ast.ValueSpec:
			if !isExported(node) {
				node.Doc, node.Comment = nil, nil
			}
		case *ast.TypeSpec:
			if !isExported(node) {
				node.Doc, node.Comment = nil, nil
			}
		case *ast.Field:
			if len(node.Names) > 0 && !slices.ContainsFunc(node.Names, (*ast.Ident).IsExported) {
				node.Doc, node.Comment = nil, nil
			}
		case *ast.FuncLit:
			node.Body.List = nil
		case *ast.CompositeLit:
			node.Elts = nil
		case *ast.BasicLit:
			if isTable := len(node.Value) > 1000; isTable && node.Kind == token.STRING {
				node.Value = `""`
			}
		}
		return true
	})
	return printer.Fprint(w, positions, file)
}

func isExported(spec ast.Spec) bool {
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		return slices.ContainsFunc(spec.Names, (*ast.Ident).IsExported)
	case *ast.TypeSpec:
		return spec.Name.IsExported()
	}
	return false
}
