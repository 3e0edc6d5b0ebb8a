package cell

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-pavlov/pavlov/kernelext/internal/pipe"
)

// A declaration is one remembered piece of Go.
type declaration struct {
	kind  token.Token // IMPORT, CONST, TYPE, VAR or FUNC
	names []name
	text  string // with a line directive, so that errors point into its cell
	path  string // of an import
}

// A name is what a declaration is remembered by. A method's is "Type.Method".
type name struct {
	key    string
	offset int // of a variable's or constant's name in the text
}

type declarations []declaration

// parse returns a cell's declarations, and apart from them its main.
func parse(c source) (all declarations, main string, err error) {
	p := cellParser{files: token.NewFileSet(), cell: c.number}
	p.text = "package main\n//line " + pipe.CellFile(c.number) + ":1:1\n" + c.code
	file, err := parser.ParseFile(p.files, "", p.text, parser.SkipObjectResolution|parser.ParseComments)
	if err != nil {
		if !strings.Contains(c.code, "func main()") && strings.Contains(err.Error(), "expected declaration") {
			err = fmt.Errorf("%w; statements go after a line that holds only %%%%", err)
		}
		return nil, "", err
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.GenDecl:
			all = append(all, p.general(decl)...)
		case *ast.FuncDecl:
			if d := p.function(decl); d.names[0].key == "main" {
				main += d.text + "\n"
			} else {
				all = append(all, d)
			}
		}
	}
	return all, main, nil
}

type cellParser struct {
	files *token.FileSet
	text  string
	cell  int
}

// cut makes a declaration of a node's text, after a keyword if it lacks its own.
func (p cellParser) cut(kind token.Token, keyword string, doc *ast.CommentGroup, node ast.Node, idents ...*ast.Ident) declaration {
	from, to := p.files.Position(node.Pos()), p.files.Position(node.End())
	prefix := fmt.Sprintf("//line %s:%d:1\n%s", pipe.CellFile(p.cell), from.Line, keyword)
	if doc != nil {
		for _, comment := range slices.Backward(doc.List) {
			if !strings.HasPrefix(comment.Text, "//line ") {
				prefix = comment.Text + "\n" + prefix
			}
		}
	}
	d := declaration{kind: kind, text: prefix + p.text[from.Offset:to.Offset]}
	if strings.HasPrefix(p.text[to.Offset:], cursorMark) {
		d.text += cursorMark
	}
	for _, ident := range idents {
		key := ident.Name
		if key == "_" {
			key += " " + p.text[from.Offset:to.Offset] // so that running a cell twice does not add it twice
		}
		d.names = append(d.names, name{key, len(prefix) + int(ident.Pos()-node.Pos())})
	}
	return d
}

func (p cellParser) function(f *ast.FuncDecl) declaration {
	d := p.cut(token.FUNC, "", f.Doc, f, f.Name)
	switch {
	case f.Recv.NumFields() > 0:
		for n := range ast.Preorder(f.Recv.List[0].Type) { // past any * and before any [T]
			if receiver, ok := n.(*ast.Ident); ok {
				d.names[0].key = receiver.Name + "." + f.Name.Name
				break
			}
		}
	case strings.HasPrefix(f.Name.Name, "init_"):
		d.text = rename(d.text, d.names[0], "init")
	}
	return d
}

func (p cellParser) general(g *ast.GenDecl) declarations {
	var all declarations
	var constants []*ast.Ident
	doc := func(own *ast.CommentGroup) *ast.CommentGroup { return cmp.Or(own, g.Doc) }
	for _, spec := range g.Specs {
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			d := p.cut(g.Tok, "import ", doc(spec.Doc), spec)
			d.path, _ = strconv.Unquote(spec.Path.Value) // the parser has checked it
			d.names = []name{{key: importKey(spec.Name, d.path)}}
			all = append(all, d)
		case *ast.TypeSpec:
			all = append(all, p.cut(g.Tok, "type ", doc(spec.Doc), spec, spec.Name))
		case *ast.ValueSpec:
			if g.Tok == token.VAR {
				all = append(all, p.cut(g.Tok, "var ", doc(spec.Doc), spec, spec.Names...))
			} else {
				constants = append(constants, spec.Names...)
			}
		}
	}
	if len(constants) > 0 { // a block stays whole, for iota's sake
		all = append(all, p.cut(g.Tok, "", g.Doc, g, constants...))
	}
	return all
}

// conventionalName finds a package's name in its path: rand in math/rand/v2, yaml in go-yaml.v3.
var conventionalName = regexp.MustCompile(`(?:^|/)(?:go-)?(\w+)[^/]*?(?:/v\d+)?$`)

func importKey(alias *ast.Ident, path string) string {
	switch match := conventionalName.FindStringSubmatch(path); {
	case alias == nil && match != nil:
		return match[1]
	case alias == nil:
		return path
	case alias.Name == "." || alias.Name == "_":
		return alias.Name + " " + path
	}
	return alias.Name
}

// rename replaces a name without moving the rest of the text.
func rename(text string, n name, to string) string {
	return text[:n.offset] + to + strings.Repeat(" ", len(n.key)-len(to)) + text[n.offset+len(n.key):]
}

// merge returns the declarations with added in place of those of the same name.
func (all declarations) merge(added declarations) declarations {
	kept := all
	for _, d := range added {
		if d.kind == token.CONST { // a block is known by its first name
			kept = slices.DeleteFunc(slices.Clone(kept), func(old declaration) bool {
				return old.kind == token.CONST && old.names[0].key == d.names[0].key
			})
		}
		for _, n := range d.names {
			kept, _ = kept.without(n.key)
		}
	}
	merged := slices.Concat(kept, added)
	// GoNB writes declarations in order of name, which sets the order of initialisation.
	slices.SortStableFunc(merged, func(a, b declaration) int { return cmp.Compare(a.names[0].key, b.names[0].key) })
	return merged
}

// without forgets a name. In a declaration of several names it becomes blank.
func (all declarations) without(key string) (rest declarations, found bool) {
	for _, d := range all {
		i := slices.IndexFunc(d.names, func(n name) bool { return n.key == key })
		if i >= 0 {
			if found = true; len(d.names) == 1 {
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
			names = append(names, regexp.QuoteMeta(d.names[0].key))
		}
	}
	pattern := "^(" + strings.Join(names, "|") + ")$"
	if len(names) == 0 {
		return []string{"-test.v"}
	}
	return []string{"-test.v", "-test.run=" + pattern, "-test.bench=" + pattern}
}
