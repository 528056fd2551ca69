package jinja

import (
	"bytes"
	"context"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"scoper/internal/format/jinja/python"
	"scoper/internal/format/jinja/syntax"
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
	// Budget is shared with other templates. It may be nil.
	Budget *Budget
}

// Budget holds the templates of one owner, together, to twice the limits of one.
// So a template that runs away leaves enough for the others, and a thousand that
// do cost no more than two. Expand them one by one, in a fixed order.
type Budget struct{ used python.Usage }

// Expansion is the result of expanding a template.
type Expansion struct {
	Text []byte
	// Verbatim reports that the file has no Jinja in it, so that the lines of
	// Text are those of the file.
	Verbatim bool
	// Included lists the other files that the template asked for, even on failure.
	Included []string
}

// Expand runs the template. Its error is an *Error, the *fs.PathError of reading
// the template itself, or that of ctx.
func (t Template) Expand(ctx context.Context) (Expansion, error) {
	source, err := readText(t.Files, t.Path)
	if err != nil {
		return Expansion{}, err
	}
	if !syntax.HasTags(source) {
		return Expansion{Text: withFinalNewline([]byte(source)), Verbatim: true}, nil
	}

	budget := t.Budget
	if budget == nil {
		budget = &Budget{}
	}

	meter := python.NewMeter(ctx, python.Usage{
		Steps: 2*python.MaxSteps - budget.used.Steps,
		Bytes: 2*python.MaxBytes - budget.used.Bytes,
	})
	defer meter.Close()

	x := newExpander(t, meter)
	text, err := x.run(source)

	// Passing its own text through costs a template nothing of what it shares.
	budget.used.Steps += meter.Used.Steps
	budget.used.Bytes += max(meter.Used.Bytes-len(source), 0)

	if err != nil {
		return Expansion{Included: x.included}, err
	}

	return Expansion{Text: withFinalNewline([]byte(text)), Included: x.included}, nil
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
