package cell

import (
	"cmp"
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
)

// Inspect returns the declaration and documentation of the name at the cursor,
// which is between before and after, or else of the function being called
// there. It returns "" if there is neither.
func (e *Engine) Inspect(ctx context.Context, before, after string) string {
	rest := strings.TrimLeftFunc(after, inIdentifier)
	a := e.analyse(ctx, before+after[:len(after)-len(rest)], rest)
	if a == nil {
		return ""
	}
	for _, node := range a.path {
		if call, ok := node.(*ast.CallExpr); ok {
			node = call.Fun
			if selector, ok := node.(*ast.SelectorExpr); ok {
				node = selector.Sel
			}
		}
		if ident, ok := node.(*ast.Ident); ok && a.info.ObjectOf(ident) != nil {
			return e.describe(ctx, a, a.info.ObjectOf(ident))
		}
	}
	return ""
}

func (e *Engine) describe(ctx context.Context, a *analysis, object types.Object) string {
	if imported, ok := object.(*types.PkgName); ok {
		doc, _ := e.goCommand(ctx, e.moduleDir(), "doc", imported.Imported().Path())
		return cmp.Or(doc, imported.String())
	}
	declaration := types.ObjectString(object, func(p *types.Package) string {
		if p == a.pkg {
			return ""
		}
		return p.Name()
	})
	files, file, at := a.files, a.file, a.files.PositionFor(object.Pos(), false)
	if object.Pkg() != a.pkg {
		files = token.NewFileSet()
		var err error
		if file, err = parser.ParseFile(files, strings.Replace(at.Filename, "$GOROOT", e.packages.goRoot, 1), nil, parser.ParseComments); err != nil {
			return declaration
		}
	}
	doc := docAt(file, func(n ast.Node) bool { return files.PositionFor(n.Pos(), false).Line == at.Line })
	return strings.TrimSpace(declaration + "\n\n" + doc)
}

// docAt returns the comment on the first declaration that starts on a line.
func docAt(file *ast.File, onLine func(ast.Node) bool) string {
	for node := range ast.Preorder(file) {
		var doc string
		switch n := node.(type) {
		case *ast.FuncDecl:
			doc = n.Doc.Text()
		case *ast.GenDecl:
			doc = n.Doc.Text()
		case *ast.TypeSpec:
			doc = n.Doc.Text()
		case *ast.ValueSpec:
			doc = n.Doc.Text() + n.Comment.Text()
		case *ast.Field:
			doc = n.Doc.Text() + n.Comment.Text()
		}
		if doc != "" && onLine(node) {
			return doc
		}
	}
	return ""
}
