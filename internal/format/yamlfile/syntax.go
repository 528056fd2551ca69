package yamlfile

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"scoper/internal/finding"
)

// maxReparsedSize is the size of the largest file that is parsed again to find the line
// of an error. A larger file gets the line that the parser gave.
const maxReparsedSize = 1 << 20

const noBreakSpace = "\u00a0"

// syntaxError turns the parser's error into a finding for the file's author, with the
// line to look at and the usual fix.
func syntaxError(path string, data []byte, parseErr error) finding.Finding {
	if line, found := conflictMarkerLine(data); found {
		return finding.Errorf(RuleSyntax, path, line,
			"not valid YAML: a merge conflict marker is left here; resolve the conflict")
	}

	line, message := splitParserError(parseErr)
	lineText := ""
	if len(data) <= maxReparsedSize {
		lines := bytes.SplitAfter(data, []byte("\n"))
		line = findErrorLine(lines, parseErr)
		lineText = string(lines[line-1])
	}
	return finding.Errorf(RuleSyntax, path, line, "not valid YAML: %s", withAdvice(message, lineText))
}

// conflictMarkerLine returns the number of the line that opens the first merge conflict.
func conflictMarkerLine(data []byte) (int, bool) {
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if bytes.HasPrefix(line, []byte("<<<<<<< ")) {
			return number, true
		}
	}
	return 0, false
}

// splitParserError takes "yaml: line 3: message" apart. The line is 0 if the error names none.
func splitParserError(parseErr error) (int, string) {
	message := strings.TrimPrefix(parseErr.Error(), "yaml: ")
	match := regexp.MustCompile(`^line (\d+): (.*)`).FindStringSubmatch(message)
	if match == nil {
		return 0, message
	}

	line, _ := strconv.Atoi(match[1]) // the pattern matches only digits
	return line, match[2]
}

// findErrorLine returns the number of the line that causes parseErr. The parser's own
// line is often that of the enclosing block, or missing. So this searches for the
// shortest start of the file that fails with the same error.
func findErrorLine(lines [][]byte, parseErr error) int {
	index := sort.Search(len(lines)-1, func(last int) bool {
		return failsWith(bytes.Join(lines[:last+1], nil), parseErr)
	})

	// The parser notices a no-break space after a colon only on the next line.
	if index > 0 && bytes.Contains(lines[index-1], []byte(":"+noBreakSpace)) {
		index--
	}
	return index + 1
}

// failsWith reports whether parsing data gives an error with the same text as want.
func failsWith(data []byte, want error) bool {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		err := decoder.Decode(new(yaml.Node))
		if errors.Is(err, io.EOF) {
			return false
		}
		if err != nil {
			return err.Error() == want.Error()
		}
	}
}

// withAdvice adds the usual fix to the parser's message about a line of text. Where the
// cause is certain, it replaces the message.
func withAdvice(message, line string) string {
	says := func(words string) bool { return strings.Contains(message, words) }
	content := strings.TrimLeft(line, " \t"+noBreakSpace)
	indentation := strings.TrimSuffix(line, content)

	switch {
	case says("UTF-8"), says("Unicode") && !utf8.ValidString(line):
		return "the text is not UTF-8; save the file as UTF-8"
	case strings.Contains(indentation, "\t"):
		return "this line is indented with a tab; use spaces"
	case strings.Contains(indentation, noBreakSpace), strings.Contains(line, ":"+noBreakSpace):
		return "this line has a no-break space; type a plain one"
	case strings.HasPrefix(line, "```"):
		return "this line is a Markdown fence; remove it"
	case says("incompatible YAML document"):
		return "only YAML 1.1 may be declared; remove the %YAML line"
	case says("control characters"):
		return "this line holds a control character; remove it, and save the file as UTF-8"
	case says("cannot start any token"):
		return message + "; quote a value that starts with @, % or `"
	case says("mapping values are not allowed"):
		return message + `; check the indentation, and quote a value that holds ": "`
	case says("could not find expected ':'"):
		return message + "; put a colon and a space after a key, " +
			"and indent a value that goes on over several lines"
	case says("expected key"), says("expected '-' indicator"):
		return message + "; check the indentation and the quotes"
	case says("expected ',' or"), says("expected node content"), says("unexpected end of stream"):
		return message + "; look for a missing comma, bracket or quote"
	case says("unknown escape character"):
		return message + "; put a value with backslashes in single quotes"
	case says("expected alphabetic or numeric character"):
		return message + "; quote a value that starts with * or &"
	case says("unknown anchor"):
		return message + "; define it earlier in this file, or quote a value that starts with *"
	default:
		return message
	}
}
