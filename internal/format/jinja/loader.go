package jinja

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/loaders"
	"github.com/nikolalohinski/gonja/v2/tokens"
)

// Resolve implements loaders.Loader. It returns the path of the file that a
// template names, and reads that file into x.sources. A missing file is an
// error. A file that is outside Within or unreadable aborts the expansion.
func (x *expander) Resolve(name string) (string, error) {
	// gonja also passes in paths that are resolved already.
	if _, isResolved := x.sources[name]; isResolved {
		return name, nil
	}

	fullPath := path.Join(x.Dir, name)
	if path.IsAbs(name) || !x.mayInclude(fullPath) {
		x.abort("%q is outside %s; keep the file there, or link to it from there", name, x.Within)
	}
	if _, isRead := x.sources[fullPath]; isRead {
		return fullPath, nil
	}

	if !slices.Contains(x.included, fullPath) {
		x.included = append(x.included, fullPath)
	}

	text, err := readText(x.Files, fullPath)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("the file %s is missing; add it, or correct the name", fullPath)
	}
	if err != nil {
		x.abort("%v", err)
	}
	x.sources[fullPath] = text
	return fullPath, nil
}

// mayInclude reports whether a clean path lies below the folder Within.
func (x *expander) mayInclude(fullPath string) bool {
	if strings.HasPrefix(fullPath, "../") {
		return false
	}
	return x.Within == "." || strings.HasPrefix(fullPath, x.Within+"/")
}

// Read implements loaders.Loader. Each read counts as a step towards MaxSteps.
func (x *expander) Read(name string) (io.Reader, error) {
	fullPath, err := x.Resolve(name)
	if err != nil {
		return nil, err
	}

	x.countStep()
	return strings.NewReader(x.prepare(fullPath)), nil
}

// Inherit implements loaders.Loader. As in Jinja, names are relative to Dir in
// every file, so one loader serves them all.
func (x *expander) Inherit(string) (loaders.Loader, error) {
	return x, nil
}

// prepare returns the text of a file in x.sources, rewritten for gonja to parse.
func (x *expander) prepare(name string) string {
	if text, done := x.prepared[name]; done {
		return text
	}

	source := x.sources[name]
	text := rewrite(source, x.tokenize(name, source))
	x.prepared[name] = text
	return text
}

// tokenize splits a file into tokens, and aborts if it exceeds MaxSize, MaxTags
// or MaxTagLength. gonja's parser recurses without a limit, so a file that could
// overflow the stack must not reach it.
func (x *expander) tokenize(name, source string) []*tokens.Token {
	if len(source) > MaxSize {
		x.position = position{path: name, line: 1}
		x.abort("a template is larger than the limit of %d MiB", MaxSize>>20)
	}

	var all []*tokens.Token
	tagCount := 0
	tagLength := 0 // tokens since the last tag began
	stream := tokens.LexAll(source, config.New())
	for !stream.End() {
		token := stream.Next()
		all = append(all, token)

		switch token.Type {
		case tokens.BlockBegin, tokens.VariableBegin, tokens.CommentBegin:
			tagCount++
			tagLength = 1
		default:
			tagLength++
		}

		if tagCount > MaxTags || tagLength > MaxTagLength {
			x.position = position{path: name, line: token.Line}
			x.abort("the template passes the limit of %d tags, or of %d words and signs in one",
				MaxTags, MaxTagLength)
		}
	}
	return all
}
