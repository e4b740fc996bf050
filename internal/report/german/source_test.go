package german

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// gap stands for whatever a verb or an operand puts into a literal.
const gap = "{…}"

var verb = regexp.MustCompile(`%[-+#]?[\d.]*[a-zA-Z]`)

// figure finds the one text in an agent's definition that a page translates.
var figure = regexp.MustCompile(`(?m)^figure:\n +name: (.+)`)

// A literal is a string in the source, or a sum of strings.
type literal struct {
	text, position string
	exempt         bool
}

// literals reads the files and folders in sources.
func literals(t *testing.T) []literal {
	t.Helper()
	var all []literal
	internal := os.DirFS("../..")
	read := func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(path, "_test.go") {
			return err
		}
		text, err := fs.ReadFile(internal, path)
		if err != nil || !strings.HasSuffix(path, ".go") {
			for _, m := range figure.FindAllSubmatch(text, -1) {
				all = append(all, literal{text: string(m[1]), position: "internal/" + path})
			}
			return err
		}
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, path, text, parser.SkipObjectResolution)
		all = append(all, literalsOf(positions, file, path)...)
		return err
	}
	for _, source := range sources {
		if err := fs.WalkDir(internal, source, read); err != nil {
			t.Fatal(err)
		}
	}
	return all
}

func literalsOf(positions *token.FileSet, file *ast.File, path string) []literal {
	var all []literal
	ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.ImportSpec, *ast.Field:
			return false
		case ast.Expr:
			text, ok := flatten(n)
			if ok {
				all = append(all, literal{
					text:     strings.ReplaceAll(verb.ReplaceAllString(text, gap), "%%", "%"),
					position: "internal/" + path + ":" + strconv.Itoa(positions.Position(n.Pos()).Line),
					exempt:   slices.Contains(exempt, path) || strings.HasPrefix(path, ownGerman) || slices.ContainsFunc(stack, func(n ast.Node) bool { return slices.Contains(exempt, placeOf(path, n)) }),
				})
			}
			return !ok
		}
		return true
	})
	return all
}

// placeOf names a declaration or a call as the exemptions do.
func placeOf(path string, n ast.Node) string {
	switch n := n.(type) {
	case *ast.FuncDecl:
		return path + " " + n.Name.Name
	case *ast.ValueSpec:
		return path + " " + n.Names[0].Name
	case *ast.CallExpr:
		name := types.ExprString(n.Fun)
		return name[strings.LastIndex(name, ".")+1:] + "()"
	}
	return ""
}

func flatten(e ast.Expr) (text string, isLiteral bool) {
	switch e := e.(type) {
	case *ast.BasicLit:
		if text, err := strconv.Unquote(e.Value); err == nil && e.Kind == token.STRING {
			return text, true
		}
	case *ast.BinaryExpr:
		if e.Op == token.ADD {
			left, x := flatten(e.X)
			right, y := flatten(e.Y)
			return left + right, x || y
		}
	}
	return gap, false
}

var (
	// A gap before a capital, or after a full stop, holds sentences of its own.
	gapFirst = regexp.MustCompile(`(?m)^\{…\} (A |[A-Z][a-z])`)
	stops    = strings.NewReplacer(". ", ".\n", "."+gap, ".\n")
)

func sentencesOf(text string) []string {
	sentences := strings.Split(gapFirst.ReplaceAllString(stops.Replace(text), "$1"), "\n")
	for i, s := range sentences {
		sentences[i] = strings.TrimSpace(s)
	}
	return sentences
}
