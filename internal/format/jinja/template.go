// Package jinja expands Jinja templates as managed-tenants-cli does: an
// undefined name fails, and a block tag swallows its indentation and newline.
//
// Planning runs templates, so they are held to limits, are deterministic, and
// read nothing but the files they are given.
package jinja

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/exec"
	"github.com/nikolalohinski/gonja/v2/loaders"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on one template with all that it includes, far above real use.
const (
	MaxOutput    = 16 << 20 // bytes, also of any one value
	MaxSize      = 8 << 20  // bytes of a file with Jinja in it
	MaxTags      = 20_000   // in one file
	MaxTagLength = 2_000    // words and signs in one tag
	MaxDepth     = 32       // nested includes, macro calls and loops
	MaxSteps     = 200_000  // loop rounds, macro calls and includes
)

// Template is a file to expand.
type Template struct {
	Files fs.FS
	Path  string
	// Dir is the folder from which `include` names files.
	Dir string
	// Within is the folder that no include may leave.
	Within string
	// Variables holds strings, or YAML nodes, whose mappings keep their order.
	Variables map[string]any
}

// Expansion is what a template gave.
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
	if !slices.ContainsFunc([]string{"{{", "{%", "{#"}, func(mark string) bool { return strings.Contains(text, mark) }) {
		return Expansion{Text: endLine([]byte(text)), Verbatim: true}, nil
	}
	r := &run{Template: t, texts: map[string]string{t.Path: text}, prepared: map[string]string{}, at: place{t.Path, 1}}
	err = r.execute()
	return Expansion{Text: endLine(r.output.Bytes()), Included: r.included}, err
}

// endLine restores the newline that Jinja drops, which a block scalar at the
// end of a file would otherwise lose.
func endLine(text []byte) []byte {
	if bytes.HasSuffix(text, []byte("\n")) {
		return text
	}
	return append(text, '\n')
}

func readText(files fs.FS, name string) (string, error) {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return "", err
	}
	text, _, err := transform.String(unicode.BOMOverride(encoding.Nop.NewDecoder()), string(data))
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), err
}

// run is one expansion. It is gonja's loader and its output.
type run struct {
	Template
	texts    map[string]string
	prepared map[string]string
	included []string
	output   bytes.Buffer

	steps, depth int
	at           place  // of the statement that began last
	failure      *Error // the innermost one
}

type place struct {
	path string
	line int
}

func (r *run) execute() (err error) {
	defer func() {
		// Limits end a run by panic, and gonja panics on some input, such as x % 0.
		switch cause := recover().(type) {
		case nil:
		case *Error:
			err = cause
		default:
			err = &Error{r.at.path, r.at.line, fmt.Sprintf("the template cannot be evaluated: %v", cause)}
		}
	}()
	variables := map[string]any{}
	for name, value := range r.Variables {
		if node, ok := value.(*yaml.Node); ok {
			value = ordered(node)
		}
		variables[name] = value
	}
	settings := config.New()
	settings.StrictUndefined, settings.TrimBlocks, settings.LeftStripBlocks = true, true, true
	environment := r.environment()
	environment.Context.Update(exec.NewContext(variables))
	return r.render(r.Path, settings, environment, r)
}

// render parses one file and runs it.
func (r *run) render(name string, settings *config.Config, environment *exec.Environment, output io.Writer) error {
	outer := r.at
	r.at = place{name, 1}
	template, err := exec.NewTemplate(name, settings, r, environment)
	if err == nil {
		err = exec.NewRenderer(environment, output, settings, r, template).Execute()
	}
	if err == nil {
		r.at = outer
		return nil
	}
	if r.failure == nil {
		r.failure = explain(name, r.texts[name], strings.ReplaceAll(err.Error(), r.prepare(name), ""), err)
	}
	return r.failure
}

func (r *run) Write(text []byte) (int, error) {
	if r.output.Len()+len(text) > MaxOutput {
		r.refuse("the output is larger than the limit of %d MiB", MaxOutput>>20)
	}
	return r.output.Write(text)
}

func (r *run) refuse(format string, args ...any) {
	panic(&Error{r.at.path, r.at.line, fmt.Sprintf(format, args...)})
}

// Resolve implements loaders.Loader.
func (r *run) Resolve(name string) (string, error) {
	if _, resolved := r.texts[name]; resolved {
		return name, nil
	}
	full := path.Join(r.Dir, name)
	if path.IsAbs(name) || r.Within != "." && !strings.HasPrefix(full, r.Within+"/") || strings.HasPrefix(full, "../") {
		r.refuse("%q is outside %s; keep the file there, or link to it from there", name, r.Within)
	}
	if _, read := r.texts[full]; read {
		return full, nil
	}
	if !slices.Contains(r.included, full) {
		r.included = append(r.included, full)
	}
	text, err := readText(r.Files, full)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("the file %s is missing; add it, or correct the name", full)
	} else if err != nil {
		r.refuse("%v", err)
	}
	r.texts[full] = text
	return full, nil
}

// Read implements loaders.Loader.
func (r *run) Read(name string) (io.Reader, error) {
	full, err := r.Resolve(name)
	if err != nil {
		return nil, err
	}
	r.step()
	return strings.NewReader(r.prepare(full)), nil
}

// Inherit implements loaders.Loader. As in Jinja, names count from Dir in every file.
func (r *run) Inherit(string) (loaders.Loader, error) { return r, nil }
