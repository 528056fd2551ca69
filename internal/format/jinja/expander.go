package jinja

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/exec"
)

// expander holds the state of one expansion. gonja uses it as its loader of
// files and as the writer of its output.
type expander struct {
	Template

	sources  map[string]string // the text of each file that was read, by path
	prepared map[string]string // the rewritten text that gonja parses, by path
	included []string
	output   bytes.Buffer

	steps int // loop rounds, macro calls and files read so far
	depth int // the current nesting of includes, macro calls and loops

	// position is that of the statement that began last. An abort is reported there.
	position position
	// firstErr is the error of the innermost file that failed. The files that
	// include it fail with the same error.
	firstErr *Error
}

// position is a line of a file.
type position struct {
	path string
	line int
}

// newExpander returns an expander for a template whose text is already read.
func newExpander(t Template, text string) *expander {
	return &expander{
		Template: t,
		sources:  map[string]string{t.Path: text},
		prepared: map[string]string{},
		position: position{path: t.Path, line: 1},
	}
}

// run expands the template into x.output. Its error is an *Error.
func (x *expander) run() (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = x.errorFromPanic(cause)
		}
	}()

	settings := config.New()
	settings.StrictUndefined = true
	settings.TrimBlocks = true
	settings.LeftStripBlocks = true

	return x.render(x.Path, settings, x.environment(), x)
}

// errorFromPanic returns the error for a recovered panic. That comes from abort,
// or from gonja itself, which panics on some input such as x % 0.
func (x *expander) errorFromPanic(cause any) *Error {
	if aborted, ok := cause.(*Error); ok {
		return aborted
	}
	return x.errorf("the template cannot be evaluated: %v", cause)
}

// abort ends the expansion with an error at the current position, and does not
// return. It panics, so that gonja can neither ignore nor reword the error.
func (x *expander) abort(format string, args ...any) {
	panic(x.errorf(format, args...))
}

// errorf returns an error at the current position.
func (x *expander) errorf(format string, args ...any) *Error {
	return &Error{
		Path:    x.position.path,
		Line:    x.position.line,
		Message: fmt.Sprintf(format, args...),
	}
}

// render parses and runs the template or a file that it includes. Its error is an *Error.
func (x *expander) render(name string, settings *config.Config, env *exec.Environment, output io.Writer) error {
	outer := x.position
	x.position = position{path: name, line: 1}

	template, err := exec.NewTemplate(name, settings, x, env)
	if err != nil {
		return x.recordError(name, err)
	}
	if err := exec.NewRenderer(env, output, settings, x, template).Execute(); err != nil {
		return x.recordError(name, err)
	}

	x.position = outer
	return nil
}

// recordError translates gonja's error for a file, and returns it. If an error
// is recorded already, it returns that one, which is closer to the cause.
func (x *expander) recordError(name string, err error) *Error {
	if x.firstErr == nil {
		// gonja's message may quote the entire template, which must not be searched for a cause.
		message := strings.ReplaceAll(err.Error(), x.prepare(name), "")
		x.firstErr = translateError(name, x.sources[name], message, err)
	}
	return x.firstErr
}

// Write adds to the output, and aborts if that would exceed MaxOutput.
func (x *expander) Write(text []byte) (int, error) {
	if x.output.Len()+len(text) > MaxOutput {
		x.abort("the output is larger than the limit of %d MiB", MaxOutput>>20)
	}
	return x.output.Write(text)
}
