package cell

import (
	"context"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// cursorMark follows a place in a cell through to the composed program.
const cursorMark = "/*‸*/"

// An analysis is the program that a half-typed cell would make, type-checked
// as far as it goes.
type analysis struct {
	files   *token.FileSet
	file    *ast.File
	info    *types.Info
	pkg     *types.Package
	cursor  token.Pos
	path    []ast.Node // the nodes around the character before the cursor, innermost first
	imports []string   // names of the remembered imports, used here or not
}

// analyse studies the cell before+after, or returns nil if no sense can be made of it.
func (e *Engine) analyse(ctx context.Context, before, after string) *analysis {
	before += cursorMark
	closers, _ := unclosed(before)
	for _, text := range []string{before + after, before + closers, before + "{}" + closers} {
		c, err := split(0, text)
		if err != nil {
			continue
		}
		if added, main, err := parse(c); err == nil {
			return e.typeCheck(ctx, e.memory.merge(added), main)
		}
	}
	return nil
}

func (e *Engine) typeCheck(ctx context.Context, all declarations, main string) *analysis {
	code, imports, err := compose(all, main, func(name string, _ []string) (string, error) { return e.standardPackage(ctx, name), nil })
	offset := strings.Index(code, cursorMark)
	if err != nil || offset < 0 {
		return nil
	}
	_ = e.load(ctx, imports) // what fails to load is not offered
	a := &analysis{files: token.NewFileSet(), info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}}
	if a.file, err = parser.ParseFile(a.files, "main.go", code, parser.ParseComments|parser.SkipObjectResolution); err != nil {
		return nil
	}
	config := types.Config{Error: func(error) {}, Importer: importer.ForCompiler(a.files, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(e.packages.exports[path])
	})}
	a.pkg, _ = config.Check("main", a.files, []*ast.File{a.file}, a.info) // errors are expected
	a.cursor = a.file.FileStart + token.Pos(offset)
	a.path, _ = astutil.PathEnclosingInterval(a.file, a.cursor-1, a.cursor)
	for _, d := range all {
		if d.kind == token.IMPORT && token.IsIdentifier(d.names[0].key) {
			a.imports = append(a.imports, d.names[0].key)
		}
	}
	return a
}

// standardPackage returns the shortest path in the standard library that ends in name, or "".
func (e *Engine) standardPackage(ctx context.Context, name string) string {
	if e.standard == nil {
		listed, _ := e.goCommand(ctx, e.moduleDir(), "list", "-find", "std") // nothing is offered if it fails
		e.standard = slices.DeleteFunc(strings.Fields(listed), func(p string) bool { return strings.Contains(p, "internal") || strings.HasPrefix(p, "vendor") })
		slices.SortStableFunc(e.standard, func(a, b string) int { return len(a) - len(b) })
	}
	if i := slices.IndexFunc(e.standard, func(p string) bool { return path.Base(p) == name }); i >= 0 {
		return e.standard[i]
	}
	return ""
}

// unclosed returns the brackets that would close a cell's Go, and whether it
// ends inside a raw string or comment.
func unclosed(source string) (closers string, inText bool) {
	lines := strings.Split(source, "\n")
	code := []byte(strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.IndexAny(line, "%!") == 0 }), "\n"))
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), code, func(_ token.Position, message string) {
		inText = inText || message == "raw string literal not terminated" || message == "comment not terminated"
	}, 0)
	for {
		switch _, tok, _ := s.Scan(); tok {
		case token.EOF:
			return closers, inText
		case token.LPAREN:
			closers = ")" + closers
		case token.LBRACK:
			closers = "]" + closers
		case token.LBRACE:
			closers = "}" + closers
		case token.RPAREN, token.RBRACK, token.RBRACE:
			closers = closers[min(1, len(closers)):]
		}
	}
}

// Completeness says whether a cell is "complete", "incomplete" or "invalid",
// which tells a console whether Enter should run it.
func Completeness(source string) string {
	c, err := split(0, source)
	if closers, inText := unclosed(source); c.code != "" && (closers != "" || inText) || strings.HasSuffix(source, `\`) {
		return "incomplete"
	}
	if err == nil {
		_, _, err = parse(c)
	}
	switch {
	case err != nil:
		return "invalid"
	case strings.HasSuffix(strings.TrimSpace(source), "%%"):
		return "incomplete"
	}
	return "complete"
}
