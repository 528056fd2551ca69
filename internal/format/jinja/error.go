package jinja

import (
	"fmt"
	"regexp"
	"strings"
)

// goTemplatePattern matches braces that are meant for Prometheus or Helm, such as
// {{ $labels.pod }} and {{ .Values.name }}.
const goTemplatePattern = `\{\{-?\s*(?:[^}]{0,200}\$\w|\.\w)[^}]{0,200}\}\}`

// Error is a problem in a template or in a file that it includes.
type Error struct {
	Path    string
	Line    int
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message)
}

// explainSyntax returns the message for a syntax error at a line, or a better
// one if that line holds a Go template.
func explainSyntax(source string, line int, message string) string {
	const maxSearched = 4096

	for range line - 1 {
		_, source, _ = strings.Cut(source, "\n")
	}
	text, _, _ := strings.Cut(source[:min(len(source), maxSearched)], "\n")

	braces := regexp.MustCompile(goTemplatePattern).FindString(text)
	if braces == "" {
		return message
	}

	return fmt.Sprintf("%s is not Jinja, and every extra resource is a Jinja template; "+
		"to keep it as it is, write {%% raw %%}%[1]s{%% endraw %%}", braces)
}
