package yamledit

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const byteOrderMark = "\uFEFF"

var (
	// lineBreak matches all that the parser counts as the end of a line.
	lineBreak = regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)
	// properties matches the anchor and the tag that may stand before a value.
	properties   = regexp.MustCompile(`^([&!][^\s,\]}]*(\s|#.*)*)*`)
	doubleQuoted = regexp.MustCompile(`(?s)^"([^"\\]|\\.)*"`)
	singleQuoted = regexp.MustCompile(`^'([^']|'')*'`)
	// flowEnd matches from the last value in brackets to the bracket that closes them.
	flowEnd = regexp.MustCompile(`^([\s,:]|#.*)*[\]}]`)

	jinjaTag = regexp.MustCompile(`(?s)\{%.*?%\}|\{#.*?#\}|\{\{.*?\}\}`)
	// jsonEscape also matches \\, so that its second backslash cannot start a match.
	jsonEscape = regexp.MustCompile(`\\[\\/]|(?i)\\ud[89a-f]`)
)

// maskJinja makes a template readable as YAML, with every other byte in its place.
// An expression within a line becomes a word, and any other tag becomes blank.
func maskJinja(text string) string {
	masked := []byte(text)
	for _, match := range jinjaTag.FindAllStringIndex(text, -1) {
		start, end := match[0], match[1]
		before := text[strings.LastIndexByte(text[:start], '\n')+1 : start]
		after, _, _ := strings.Cut(text[end:], "\n")

		filler := byte(' ')
		if strings.HasPrefix(text[start:], "{{") && strings.TrimSpace(before+after) != "" {
			filler = 'x'
		}
		for i := start; i < end; i++ {
			if masked[i] == '\n' || masked[i] == '\r' {
				filler = ' '
				continue
			}
			masked[i] = filler
		}
	}
	return string(masked)
}

func isJSON(text string) bool { return json.Valid([]byte(strings.TrimPrefix(text, byteOrderMark))) }

// maskJSONEscapes hides the escapes of JSON that the YAML parser refuses, with every
// other byte in its place.
func maskJSONEscapes(text string) string {
	if !isJSON(text) {
		return text
	}

	return jsonEscape.ReplaceAllStringFunc(text, func(escape string) string {
		if escape == `\\` {
			return escape
		}
		return strings.Repeat("_", len(escape))
	})
}

// span is a range of bytes.
type span struct{ start, end int }

// source finds nodes in the text that they were parsed from. The parser gives only
// the line and column at which a node starts.
type source struct {
	text       string
	lineStarts []int
}

func newSource(text string) source {
	starts := []int{len(text) - len(strings.TrimPrefix(text, byteOrderMark))}
	for _, match := range lineBreak.FindAllStringIndex(text, -1) {
		starts = append(starts, match[1])
	}
	return source{text: text, lineStarts: starts}
}

// lineAt returns the line of an offset, counted from 1.
func (s source) lineAt(offset int) int {
	line, _ := slices.BinarySearch(s.lineStarts, offset+1)
	return line
}

func (s source) startOfLine(offset int) int { return s.lineStarts[s.lineAt(offset)-1] }

// endOfLine returns the offset of the next line ending, or of the text's end.
func (s source) endOfLine(offset int) int {
	if i := strings.IndexAny(s.text[offset:], "\r\n"); i >= 0 {
		return offset + i
	}
	return len(s.text)
}

// wholeLines widens a span to its lines, with one line ending: the one after them or,
// at the end of a text that has none there, the one before.
func (s source) wholeLines(where span) span {
	start := s.startOfLine(where.start)
	end := s.endOfLine(where.end)

	if end < len(s.text) {
		return span{start: start, end: end + len(s.lineEnding(end))}
	}
	return span{start: len(strings.TrimSuffix(s.text[:start], s.lineEnding(end))), end: end}
}

// lineEnding returns the one that is in use at an offset.
func (s source) lineEnding(offset int) string {
	if ending := lineBreak.FindString(s.text[s.endOfLine(offset):]); ending != "" {
		return ending
	}
	if strings.Contains(s.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// start returns the offset of a node, with its anchor and tag.
func (s source) start(node *yaml.Node) int {
	offset := s.lineStarts[min(node.Line, len(s.lineStarts))-1]
	for range node.Column - 1 {
		_, size := utf8.DecodeRuneInString(s.text[offset:])
		offset += size
	}
	return offset
}

// span returns where a node is written, with its quotes but without its anchor and tag.
func (s source) span(node *yaml.Node) span {
	start := s.start(node)
	isEmpty := node.Kind == yaml.ScalarNode && node.Value == "" && node.Style == 0
	if isEmpty {
		return span{start: start, end: start}
	}

	start += len(properties.FindString(s.text[start:]))
	rest := s.text[start:]

	switch {
	case node.Kind == yaml.AliasNode:
		return span{start: start, end: start + len("*"+node.Value)}
	case node.Kind != yaml.ScalarNode:
		return span{start: start, end: s.endOfCollection(node, start)}
	case node.Style&yaml.DoubleQuotedStyle != 0:
		return span{start: start, end: start + len(doubleQuoted.FindString(rest))}
	case node.Style&yaml.SingleQuotedStyle != 0:
		return span{start: start, end: start + len(singleQuoted.FindString(rest))}
	case isBlockScalar(node):
		return span{start: start, end: s.afterWords(node.Value, s.endOfLine(start))}
	default:
		return span{start: start, end: s.afterWords(node.Value, start)}
	}
}

func isBlockScalar(node *yaml.Node) bool {
	return node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
}

func (s source) endOfCollection(node *yaml.Node, start int) int {
	end := start + 1
	if len(node.Content) > 0 {
		end = s.span(node.Content[len(node.Content)-1]).end
	}
	if node.Style&yaml.FlowStyle != 0 {
		end += len(flowEnd.FindString(s.text[end:]))
	}
	return end
}

// afterWords returns the end of an unquoted value, which differs from its text only
// in white space.
func (s source) afterWords(value string, offset int) int {
	for word := range strings.FieldsSeq(value) {
		if i := strings.Index(s.text[offset:], word); i >= 0 {
			offset += i + len(word)
		}
	}
	return offset
}

// verbatim returns where a scalar's value stands in the text, unless it is empty or
// is written with escapes or over several lines.
func (s source) verbatim(node *yaml.Node) (span, bool) {
	if node.Kind != yaml.ScalarNode || node.Value == "" {
		return span{}, false
	}

	whole := s.span(node)
	i := strings.LastIndex(s.text[whole.start:whole.end], node.Value)
	start := whole.start + i
	return span{start: start, end: start + len(node.Value)}, i >= 0
}
