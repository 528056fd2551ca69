package jinja

import (
	"errors"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"scoper/internal/format/jinja/filters"
	"scoper/internal/format/jinja/python"
	"scoper/internal/format/jinja/syntax"
)

// MaxSize is the limit on the bytes of a file with Jinja in it.
const MaxSize = 8 << 20

// These are charged for reading templates.
const (
	tokenSize  = 256
	tokenSteps = 4
	// readSteps is for asking for one file, which may take a round trip to git.
	readSteps = 2000
	// maxNameLength is the limit on the bytes in the name of a file.
	maxNameLength = 4096
)

// file is a parsed template.
type file struct {
	*syntax.File
	path   string
	source string
	// module is the result of running it without context, which all its users share.
	module *module
}

// parse parses a file, and keeps it for load.
func (x *expander) parse(filePath, source string) *file {
	caller := x.position
	x.position = position{path: filePath, line: 1}

	if len(source) > MaxSize {
		python.Refuse("a template is larger than the limit of %d MiB", MaxSize>>20)
	}
	if !utf8.ValidString(source) {
		python.Refuse("the file is not UTF-8; save it as UTF-8")
	}

	parsed, err := syntax.Parse(source, func(text string, value any) {
		x.Step(tokenSteps)
		x.Alloc(1, tokenSize)

		if f, isFloat := value.(float64); isFloat {
			x.ChargeFloatParsing(text, f)
		}
	})
	if syntaxErr, failed := errors.AsType[*syntax.Error](err); failed {
		x.position.line = syntaxErr.Line
		python.Refuse("%s", explainSyntax(source, syntaxErr.Line, syntaxErr.Message))
	}

	for _, use := range parsed.Uses {
		x.position.line = use.Line
		filters.Find(use.Name, use.IsTest)
	}

	for _, operand := range parsed.Operands {
		x.position.line = operand.Line
		x.checkConstant(operand)
	}

	x.position = caller
	x.files[filePath] = &file{File: parsed, path: filePath, source: source}

	return x.files[filePath]
}

// resolve returns the path of the file that a template names. As in Jinja, names
// count from the same folder in every file.
func (x *expander) resolve(name python.Value) string {
	text := python.ToText(name)
	if len(text) > maxNameLength {
		python.Refuse("the name of a file is longer than the limit of %d bytes", maxNameLength)
	}
	x.Step(len(text))

	within := x.template.Within
	fullPath := path.Join(x.template.Dir, text)

	isInside := within == "." || strings.HasPrefix(fullPath, within+"/")
	if path.IsAbs(text) || strings.HasPrefix(fullPath, "../") || !isInside {
		python.Refuse("%q is outside %s; keep the file there, or link to it from there", text, within)
	}

	return fullPath
}

// load returns the file at a path, or nil if it is missing.
func (x *expander) load(fullPath string) *file {
	if loaded, isKnown := x.files[fullPath]; isKnown {
		return loaded
	}

	x.Step(readSteps)
	x.included = append(x.included, fullPath)

	source, err := readText(x.template.Files, fullPath)
	if errors.Is(err, fs.ErrNotExist) {
		x.files[fullPath] = nil

		return nil
	}
	if err != nil {
		python.Refuse("%v", err)
	}
	x.Alloc(len(source), 1)

	return x.parse(fullPath, source)
}

// require returns the file that a template names, and fails if it is missing.
func (x *expander) require(name python.Value) *file {
	fullPath := x.resolve(name)

	loaded := x.load(fullPath)
	if loaded == nil {
		python.Refuse("the file %s is missing; add it, or correct the name", fullPath)
	}

	return loaded
}

// choose returns the file that an include names, or the first of a list that
// exists. If there is none and that is allowed, it returns nil.
func (x *expander) choose(names python.Value, mayBeMissing bool) *file {
	if _, isList := names.(*python.List); !isList {
		names = x.NewList(python.Tuple, names)
	}

	for name := range x.Each(names) {
		if loaded := x.load(x.resolve(name)); loaded != nil {
			return loaded
		}
	}

	if mayBeMissing {
		return nil
	}

	return x.require(x.Item(names, python.NewInt(0)))
}
