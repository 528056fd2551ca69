package jinja

import (
	"bytes"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Template is a file to expand.
type Template struct {
	Files fs.FS
	Path  string
	// Dir is the folder that the names in `include` are relative to.
	Dir string
	// Within is the folder that no include may leave.
	Within string
	// Variables holds strings, or YAML nodes, whose mappings keep their order.
	Variables map[string]any
}

// Expansion is the result of expanding a template.
type Expansion struct {
	Text []byte
	// Verbatim reports that the file has no Jinja in it, so that the lines of
	// Text are those of the file.
	Verbatim bool
	// Included lists the other files that the template asked for, even on failure.
	Included []string
}

// Expand runs the template. Its error is an *Error, or the *fs.PathError of
// reading the template itself.
func (t Template) Expand() (Expansion, error) {
	text, err := readText(t.Files, t.Path)
	if err != nil {
		return Expansion{}, err
	}
	if !hasJinja(text) {
		return Expansion{Text: withFinalNewline([]byte(text)), Verbatim: true}, nil
	}

	x := newExpander(t, text)
	err = x.run()
	return Expansion{Text: withFinalNewline(x.output.Bytes()), Included: x.included}, err
}

// hasJinja reports whether text opens an expression, a block tag or a comment.
func hasJinja(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "{%") || strings.Contains(text, "{#")
}

// withFinalNewline restores the newline that Jinja drops, which a block scalar at
// the end of a file would otherwise lose.
func withFinalNewline(text []byte) []byte {
	if bytes.HasSuffix(text, []byte("\n")) {
		return text
	}
	return append(text, '\n')
}

// readText reads a file, decodes it as its byte order mark says if it has one,
// and turns every line ending into "\n".
func readText(files fs.FS, name string) (string, error) {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return "", err
	}

	decoder := unicode.BOMOverride(encoding.Nop.NewDecoder())
	text, _, err := transform.String(decoder, string(data))
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), err
}
