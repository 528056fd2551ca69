package render

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// yamlWriter writes the values of an unstructured object as block YAML with
// sorted keys. The YAML library takes seven times as long, which would make it the
// largest cost of rendering a whole repository. yaml_test.go measures that, and checks
// that both outputs read back the same.
//
// Each method continues the current line, which is already indented. Its indent
// parameter is the indentation of any further lines.
type yamlWriter struct {
	bytes.Buffer
}

const (
	indentStep = "  "
	// maxSimpleKeyLength is a little below what YAML allows for a key without "? ".
	maxSimpleKeyLength = 1000
)

// writeMapping writes a mapping that is not empty.
func (w *yamlWriter) writeMapping(mapping map[string]any, indent string) {
	for i, key := range slices.Sorted(maps.Keys(mapping)) {
		if i > 0 {
			w.WriteString(indent)
		}

		keyText := quoteIfNeeded(key)
		if len(keyText) > maxSimpleKeyLength {
			w.WriteString("? " + keyText + "\n" + indent)
		} else {
			w.WriteString(keyText)
		}
		w.WriteByte(':')

		value := mapping[key]
		if child, ok := value.(map[string]any); ok && len(child) > 0 {
			childIndent := indent + indentStep
			w.WriteString("\n" + childIndent)
			w.writeMapping(child, childIndent)
		} else if list, ok := value.([]any); ok && len(list) > 0 {
			w.WriteString("\n" + indent)
			w.writeList(list, indent)
		} else {
			w.WriteByte(' ')
			w.writeLeaf(value, indent)
		}
	}
}

// writeList writes a list that is not empty.
func (w *yamlWriter) writeList(items []any, indent string) {
	for i, item := range items {
		if i > 0 {
			w.WriteString(indent)
		}
		w.WriteString("- ")

		if child, ok := item.(map[string]any); ok && len(child) > 0 {
			w.writeMapping(child, indent+indentStep)
		} else if list, ok := item.([]any); ok && len(list) > 0 {
			w.writeList(list, indent+indentStep)
		} else {
			w.writeLeaf(item, indent)
		}
	}
}

// writeLeaf writes a scalar, an empty mapping or an empty list, and ends the line.
func (w *yamlWriter) writeLeaf(value any, indent string) {
	switch value := value.(type) {
	case nil:
		w.WriteString("null")
	case map[string]any:
		w.WriteString("{}")
	case []any:
		w.WriteString("[]")
	case float64:
		w.WriteString(formatFloat(value))
	case string:
		if fitsLiteralBlock(value) {
			w.writeLiteralBlock(value, indent)
		} else {
			w.WriteString(quoteIfNeeded(value))
		}
	default:
		fmt.Fprint(w, value)
	}
	w.WriteByte('\n')
}

// writeLiteralBlock writes text as a | block, one step deeper than indent. It leaves the
// last line open.
func (w *yamlWriter) writeLiteralBlock(text, indent string) {
	body, endsWithNewline := strings.CutSuffix(text, "\n")
	if endsWithNewline {
		w.WriteString("|")
	} else {
		w.WriteString("|-")
	}

	for line := range strings.SplitSeq(body, "\n") {
		w.WriteByte('\n')
		if line != "" {
			w.WriteString(indent + indentStep + line)
		}
	}
}

// formatFloat always writes a dot. YAML 1.1 takes a number without one for an integer,
// or for text.
func formatFloat(number float64) string {
	text := strconv.FormatFloat(number, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		return text + ".0"
	}
	return text
}

// fitsLiteralBlock reports whether text has several lines that a | block keeps exactly.
func fitsLiteralBlock(text string) bool {
	if !strings.Contains(text, "\n") {
		return false
	}

	startsWithBlank := text[0] == ' ' || text[0] == '\n'
	endsWithEmptyLine := strings.HasSuffix(text, "\n\n")
	hasTrailingSpace := strings.Contains(text, " \n") || strings.HasSuffix(text, " ")
	needsEscapes := strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !strconv.IsPrint(r) })
	return !startsWithBlank && !endsWithEmptyLine && !hasTrailingSpace && !needsEscapes
}

// quoteIfNeeded returns text as a scalar on one line. Go's quoting serves, because each
// of its escapes is one of YAML's too.
func quoteIfNeeded(text string) string {
	if isSafeUnquoted(text) {
		return text
	}
	return strconv.Quote(text)
}

// isSafeUnquoted reports whether every version of YAML reads text, without quotes, as that
// same text. When in doubt it reports false.
func isSafeUnquoted(text string) bool {
	if text == "" {
		return false
	}

	// Numbers, dates and YAML's own syntax all start with something else.
	if !isLetter(text[0]) && text[0] != '/' {
		return false
	}

	for _, b := range []byte(text) {
		isHarmless := isLetter(b) || isDigit(b) || strings.IndexByte("-_./:@= ", b) >= 0
		if !isHarmless {
			return false
		}
	}

	looksLikeKey := strings.Contains(text, ": ") || strings.HasSuffix(text, ":")
	return !looksLikeKey && !strings.HasSuffix(text, " ") && !isKeyword(text)
}

// isKeyword reports whether text is a word for a boolean or for null in YAML 1.1,
// in upper or lower case.
func isKeyword(text string) bool {
	if len(text) > len("false") {
		return false
	}

	switch strings.ToLower(text) {
	case "y", "n", "yes", "no", "on", "off", "true", "false", "null":
		return true
	default:
		return false
	}
}

func isLetter(b byte) bool {
	isLower := 'a' <= b && b <= 'z'
	isUpper := 'A' <= b && b <= 'Z'
	return isLower || isUpper
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
