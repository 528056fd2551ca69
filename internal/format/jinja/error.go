package jinja

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/nikolalohinski/gonja/v2/parser"
)

// These patterns are compiled only when a template fails, to keep start-up short.
const (
	// linePattern matches a line number in gonja's message.
	linePattern = `(?:at line|Line:) ([1-9]\d*)`
	// undefinedPattern matches an undefined name, attribute or key in gonja's message.
	undefinedPattern = `(?i)(?:evaluate name|attribute|item) ['"]+([^'"]+)['"]+(?: not found|$)`
	// goTemplatePattern matches braces that are meant for Prometheus or Helm,
	// such as {{ $labels.pod }} and {{ .Values.name }}.
	goTemplatePattern = `\{\{-?\s*(?:[^}]*\$\w|\.\w)[^}]*\}\}`
)

// Error is a problem in a template or in a file that it includes.
type Error struct {
	Path    string
	Line    int
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message)
}

// translateError reduces gonja's chain of wrapped errors to a line and a cause.
// path and source are those of the file that failed. gonjaMessage is the text of
// err, without the copy of the template that it may hold.
func translateError(path, source, gonjaMessage string, err error) *Error {
	goTemplate := regexp.MustCompile(goTemplatePattern)

	line := innermostLine(gonjaMessage)
	var message string
	if syntaxErr, ok := errors.AsType[*parser.SyntaxError](err); ok {
		message = "the Jinja syntax is wrong: " + syntaxErr.Message
		if syntaxErr.Line == 0 {
			// The lexer's errors have no line. Their likely cause is a Go template.
			line = firstMatchingLine(goTemplate, source)
		}
	} else {
		message = describeCause(gonjaMessage)
	}

	lines := strings.Split(source, "\n")
	line = min(line, len(lines))
	if braces := goTemplate.FindString(lines[line-1]); braces != "" {
		message = fmt.Sprintf("%s is not Jinja, and every extra resource is a Jinja template; "+
			"to keep it as it is, write {%% raw %%}%[1]s{%% endraw %%}", braces)
	}
	return &Error{Path: path, Line: line, Message: message}
}

// innermostLine returns the last line number in gonja's message, or 1 if it has none.
func innermostLine(gonjaMessage string) int {
	matches := regexp.MustCompile(linePattern).FindAllStringSubmatch(gonjaMessage, -1)
	if matches == nil {
		return 1
	}

	last := matches[len(matches)-1]
	line, _ := strconv.Atoi(last[1])
	return line
}

// firstMatchingLine returns the line on which a pattern first matches, or 1 if it does not.
func firstMatchingLine(pattern *regexp.Regexp, text string) int {
	match := pattern.FindStringIndex(text)
	if match == nil {
		return 1
	}
	return 1 + strings.Count(text[:match[0]], "\n")
}

// describeCause says why a template failed while it ran, given gonja's message.
func describeCause(gonjaMessage string) string {
	if match := regexp.MustCompile(undefinedPattern).FindStringSubmatch(gonjaMessage); match != nil {
		return fmt.Sprintf("%s is not defined; correct the name, or give it a value with | default(…)", match[1])
	}

	innermost := gonjaMessage[strings.LastIndex(gonjaMessage, ": ")+1:]
	return "the template fails: " + strings.TrimSpace(innermost)
}
