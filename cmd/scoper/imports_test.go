package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/kinds"
)

const (
	internalDir    = "../../internal"
	internalPrefix = "scoper/internal/"
)

// layers lists the folders of internal/, from the top down. A package belongs to
// the longest entry that it lies in. It may import the other packages of that
// entry, and those of lower layers. Two entries of one layer know nothing of each other.
var layers = [][]string{
	{"testutil"},
	{"cli"},
	{"kinds"},
	{"output"},
	{"pipeline", "affected/base", "affected/verify", "run/baseline"},
	{"affected", "run"},
	{"graph/load"},
	{"fleet/reconcile"},
	{"fleet/status"},
	{"checks", "release", "fleet/deploy", "fleet/migrate"},
	{"fleet"},
	{"render", "bundles"},
	{"graph", "addon", "client"},
	{"config", "snapshot", "output/markdown", "run/artifact"},
	{"format"},
	{"finding", "memo"},
}

// position is where a package stands in layers.
type position struct {
	entry string
	depth int
}

// positionOf returns the zero value for a package that is in no layer.
func positionOf(pkg string) position {
	var found position

	for depth, entries := range layers {
		for _, entry := range entries {
			if isWithin(pkg, entry) && len(entry) > len(found.entry) {
				found = position{entry: entry, depth: depth}
			}
		}
	}

	return found
}

func isWithin(name, dir string) bool { return name == dir || strings.HasPrefix(name, dir+"/") }

// sourceFile is a Go file of internal/ that is no test.
type sourceFile struct {
	path   string // from internal/
	syntax *ast.File
}

func (f sourceFile) pkg() string { return path.Dir(f.path) }

func (f sourceFile) imports() []string {
	var paths []string
	for _, spec := range f.syntax.Imports {
		paths = append(paths, strings.Trim(spec.Path.Value, `"`))
	}

	return paths
}

// strings returns the text of the file's string literals.
func (f sourceFile) strings() []string {
	var texts []string

	for node := range ast.Preorder(f.syntax) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value) // the parser has accepted it
			texts = append(texts, text)
		}
	}

	return texts
}

func sourceFiles(t *testing.T) []sourceFile {
	var files []sourceFile

	err := fs.WalkDir(os.DirFS(internalDir), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}

		syntax, err := parser.ParseFile(token.NewFileSet(), path.Join(internalDir, name), nil, parser.SkipObjectResolution)
		files = append(files, sourceFile{path: name, syntax: syntax})

		return err
	})
	require.NoError(t, err)
	require.NotEmpty(t, files)

	return files
}

func TestImportsPointDownwards(t *testing.T) {
	for _, file := range sourceFiles(t) {
		from := positionOf(file.pkg())
		require.NotEmpty(t, from.entry, "%s is in no layer; add it to layers", file.pkg())

		for _, imported := range file.imports() {
			pkg, isInternal := strings.CutPrefix(imported, internalPrefix)
			if !isInternal {
				continue
			}

			to := positionOf(pkg)
			isAllowed := to.entry == from.entry || to.depth > from.depth
			assert.True(t, isAllowed, "%s imports %s, which is not below it; move what both need further down", file.path, pkg)
		}
	}
}

func TestInternalCanBeListedAtAGlance(t *testing.T) {
	folders, err := os.ReadDir(internalDir)
	require.NoError(t, err)

	assert.LessOrEqual(t, len(folders), 20, "put a small package beneath the one that it serves")
}

func TestTheGraphDoesNoIO(t *testing.T) {
	for _, file := range sourceFiles(t) {
		if file.pkg() != "graph" {
			continue
		}

		for _, imported := range file.imports() {
			root, _, _ := strings.Cut(imported, "/")
			assert.NotContains(t, []string{"os", "io", "net", "syscall"}, root, "%s imports %s", file.path, imported)
		}
	}
}

// The layers keep these packages from importing the kinds. They must not spell a kind's name either.
func TestOnlyTheKindsNameAKind(t *testing.T) {
	kindFree := []string{"graph", "affected", "pipeline", "run", "output"}

	for _, file := range sourceFiles(t) {
		if !slices.ContainsFunc(kindFree, func(dir string) bool { return isWithin(file.path, dir) }) {
			continue
		}

		for _, text := range file.strings() {
			for _, finder := range kinds.All() {
				assert.False(t, isWithin(text, finder.Kind.Name),
					"%s names a kind in %q; let the kind declare it in its graph.Kind", file.path, text)
			}
		}
	}
}
