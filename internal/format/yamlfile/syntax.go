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

// maxSearched bounds the files in which the line of a fault is found by parsing again.
const maxSearched = 1 << 20

// syntaxError words the parser's error for the file's author.
func syntaxError(path string, data []byte, err error) finding.Finding {
	message, line := strings.TrimPrefix(err.Error(), "yaml: "), 0
	if m := regexp.MustCompile(`^line (\d+): (.*)`).FindStringSubmatch(message); m != nil {
		line, _ = strconv.Atoi(m[1])
		message = m[2]
	}
	if conflict := bytes.Index(append([]byte("\n"), data...), []byte("\n<<<<<<< ")); conflict >= 0 {
		return finding.Errorf(RuleSyntax, path, 1+bytes.Count(data[:conflict], []byte("\n")),
			"not valid YAML: a merge conflict marker is left here; resolve the conflict")
	}
	lines, text := bytes.SplitAfter(data, []byte("\n")), ""
	if len(data) <= maxSearched {
		line = faultyLine(lines, err)
		// The parser trips over a no-break space only on the next line.
		if line > 1 && bytes.Contains(lines[line-2], []byte(":\u00a0")) {
			line--
		}
		text = string(lines[line-1])
	}
	return finding.Errorf(RuleSyntax, path, line, "not valid YAML: %s", advise(message, text))
}

// faultyLine returns the first line up to which the file fails as it does whole.
// The parser's own line is often that of the enclosing block, or none.
func faultyLine(lines [][]byte, whole error) int {
	return 1 + sort.Search(len(lines)-1, func(last int) bool {
		decoder := yaml.NewDecoder(bytes.NewReader(bytes.Join(lines[:last+1], nil)))
		for {
			if err := decoder.Decode(new(yaml.Node)); err != nil {
				return !errors.Is(err, io.EOF) && err.Error() == whole.Error()
			}
		}
	})
}

// advise adds the usual fix to the parser's message about a line.
func advise(message, line string) string {
	says := func(words string) bool { return strings.Contains(message, words) }
	indentation := line[:len(line)-len(strings.TrimLeft(line, " \t\u00a0"))]
	switch {
	case says("UTF-8") || says("Unicode") && !utf8.ValidString(line):
		return "the text is not UTF-8; save the file as UTF-8"
	case strings.Contains(indentation, "\t"):
		return "this line is indented with a tab; use spaces"
	case strings.Contains(indentation, "\u00a0") || strings.Contains(line, ":\u00a0"):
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
		return message + "; put a colon and a space after a key, and indent a value that goes on over several lines"
	case says("expected key"), says("expected '-' indicator"):
		return message + "; check the indentation and the quotes"
	case says("expected ',' or"), says("expected node content"), says("unexpected end of stream"):
		return message + "; look for a missing comma, bracket or quote"
	case says("unknown escape character"):
		return message + "; put a value with backslashes in single quotes"
	case says("unknown anchor"):
		return message + "; define it earlier in this file, or quote a value that starts with *"
	}
	return message
}
