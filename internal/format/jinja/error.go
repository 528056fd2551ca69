package jinja

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/nikolalohinski/gonja/v2/parser"
)

// Error is a fault in a template or in a file that it includes.
type Error struct {
	Path    string
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message) }

// explain turns gonja's chain of wrappers into the line and the cause. said is
// its message, without the copy of the template that it holds.
func explain(path, text, said string, err error) *Error {
	e := &Error{Path: path, Line: 1}
	if lines := regexp.MustCompile(`(?:at line|Line:) ([1-9]\d*)`).FindAllStringSubmatch(said, -1); lines != nil {
		e.Line, _ = strconv.Atoi(lines[len(lines)-1][1])
	}
	lines := strings.Split(text, "\n")
	foreign := regexp.MustCompile(`\{\{-?\s*(?:[^}]*\$\w|\.\w)[^}]*\}\}`)
	if syntax, ok := errors.AsType[*parser.SyntaxError](err); ok {
		e.Message = "the Jinja syntax is wrong: " + syntax.Message
		if syntax.Line == 0 {
			// The lexer's errors have no line.
			e.Line = 1 + strings.Count(text[:firstIndex(foreign, text)], "\n")
		}
	} else {
		e.Message = cause(said)
	}
	e.Line = min(e.Line, len(lines))
	if other := foreign.FindString(lines[e.Line-1]); other != "" {
		e.Message = fmt.Sprintf("%s is not Jinja, and every extra resource is a Jinja template; to keep it as it is, write {%% raw %%}%[1]s{%% endraw %%}", other)
	}
	return e
}

func firstIndex(pattern *regexp.Regexp, text string) int {
	if at := pattern.FindStringIndex(text); at != nil {
		return at[0]
	}
	return 0
}

func cause(said string) string {
	undefined := regexp.MustCompile(`(?i)(?:evaluate name|attribute|item) ['"]+([^'"]+)['"]+(?: not found|$)`)
	if m := undefined.FindStringSubmatch(said); m != nil {
		return fmt.Sprintf("%s is not defined; correct the name, or give it a value with | default(…)", m[1])
	}
	last := said[strings.LastIndex(said, ": ")+1:]
	return "the template fails: " + strings.TrimSpace(last)
}
