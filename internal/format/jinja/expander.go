package jinja

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/format/jinja/python"
)

// expander holds the state of one expansion.
type expander struct {
	*python.Meter
	template Template

	// files has each file that was asked for by its path, and nil for one that is missing.
	files    map[string]*file
	included []string

	// position is that of the statement that is running. A failure is reported there.
	position position
	// nesting counts the expressions that are being evaluated.
	nesting    int
	autoescape bool
}

// position is a line of a file.
type position struct {
	path string
	line int
}

func newExpander(t Template, meter *python.Meter) *expander {
	return &expander{
		Meter:    meter,
		template: t,
		files:    map[string]*file{},
		position: position{path: t.Path, line: 1},
	}
}

// run expands the template, whose text is source.
func (x *expander) run(source string) (_ string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = x.errorFromPanic(cause)
		}
	}()

	main := x.parse(x.template.Path, source)
	out := x.NewBuilder()
	x.render(main, newRendering(x.variables()), out)

	x.position = position{path: x.template.Path, line: 1}
	x.chargeReading(out.String())

	return out.String(), nil
}

func (x *expander) errorFromPanic(cause any) error {
	var message string

	switch cause := cause.(type) {
	case python.Interrupted:
		return cause.Err
	case python.Failure:
		message = cause.Message
	default:
		message = fmt.Sprintf("scoper could not handle this template, which is a fault in scoper: %v", cause)
	}

	return &Error{Path: x.position.path, Line: x.position.line, Message: message}
}

func (x *expander) variables() map[string]python.Value {
	values := make(map[string]python.Value, len(x.template.Variables))
	reader := yamlReader{Meter: x.Meter, anchored: map[*yaml.Node]python.Value{}}

	for name, value := range x.template.Variables {
		x.Step(1)

		switch value := value.(type) {
		case *yaml.Node:
			values[name] = python.RequireReadable(reader.value(value))
		case string:
			values[name] = python.Str(value)
		}
	}

	return values
}

// chargeReading charges what the caller will spend on reading the output as YAML,
// beyond what the sources would have cost. That can be hundreds of times its size.
func (x *expander) chargeReading(output string) {
	const (
		copiesOfText = 4
		valueSize    = 1024
	)

	moreBytes := len(output)
	moreValues := countValues(output)
	for _, file := range x.files {
		if file != nil {
			moreBytes -= len(file.source)
			moreValues -= countValues(file.source)
		}
	}

	x.Alloc(max(moreBytes, 0), copiesOfText)
	x.Alloc(max(moreValues, 0), valueSize)
}

// countValues counts the characters that can start a value in YAML.
func countValues(text string) int {
	count := 0
	for _, sign := range "-:,[{?" {
		count += strings.Count(text, string(sign))
	}

	return count
}
