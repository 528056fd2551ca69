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
// sorted keys. The YAML library does the same ten times slower, which made it the
// largest cost of rendering a whole repository.
type yamlWriter struct{ bytes.Buffer }

// longestSimpleKey is a little below what YAML allows for a key without "? ".
const longestSimpleKey = 1000

// mapping writes a mapping that is not empty. Its first line is already indented.
func (w *yamlWriter) mapping(m map[string]any, indent string) {
	for i, key := range slices.Sorted(maps.Keys(m)) {
		if i > 0 {
			w.WriteString(indent)
		}
		if text := scalarText(key); len(text) > longestSimpleKey {
			w.WriteString("? " + text + "\n" + indent)
		} else {
			w.WriteString(text)
		}
		w.WriteByte(':')
		if child, ok := m[key].(map[string]any); ok && len(child) > 0 {
			deeper := indent + "  "
			w.WriteString("\n" + deeper)
			w.mapping(child, deeper)
		} else if list, ok := m[key].([]any); ok && len(list) > 0 {
			w.WriteString("\n" + indent)
			w.list(list, indent)
		} else {
			w.WriteByte(' ')
			w.leaf(m[key], indent)
		}
	}
}

// list is mapping for a list.
func (w *yamlWriter) list(items []any, indent string) {
	for i, item := range items {
		if i > 0 {
			w.WriteString(indent)
		}
		w.WriteString("- ")
		if child, ok := item.(map[string]any); ok && len(child) > 0 {
			w.mapping(child, indent+"  ")
		} else if list, ok := item.([]any); ok && len(list) > 0 {
			w.list(list, indent+"  ")
		} else {
			w.leaf(item, indent)
		}
	}
}

func (w *yamlWriter) leaf(value any, indent string) {
	switch v := value.(type) {
	case nil:
		w.WriteString("null")
	case map[string]any:
		w.WriteString("{}")
	case []any:
		w.WriteString("[]")
	case float64:
		// YAML 1.1 takes a number without a dot for an integer, or for text.
		text := strconv.FormatFloat(v, 'f', -1, 64)
		if w.WriteString(text); !strings.Contains(text, ".") {
			w.WriteString(".0")
		}
	case string:
		if !fitsBlock(v) {
			w.WriteString(scalarText(v))
			break
		}
		body, endsLine := strings.CutSuffix(v, "\n")
		if w.WriteByte('|'); !endsLine {
			w.WriteByte('-')
		}
		for line := range strings.SplitSeq(body, "\n") {
			if w.WriteByte('\n'); line != "" {
				w.WriteString(indent + "  " + line)
			}
		}
	default:
		fmt.Fprint(w, v)
	}
	w.WriteByte('\n')
}

// fitsBlock reports whether text has several lines that a | block keeps exactly.
func fitsBlock(text string) bool {
	return strings.Contains(text, "\n") && text[0] != ' ' && text[0] != '\n' && !strings.HasSuffix(text, "\n\n") &&
		!strings.Contains(text+"\n", " \n") && !strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !strconv.IsPrint(r) })
}

// scalarText leaves text unquoted only where every version of YAML reads it back
// as that text. Go's escapes are all YAML's too.
func scalarText(text string) string {
	isLetter := func(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }
	if text == "" || !isLetter(text[0]) && text[0] != '/' || strings.Contains(text, ": ") || strings.ContainsRune(" :", rune(text[len(text)-1])) {
		return strconv.Quote(text)
	}
	for _, b := range []byte(text) {
		if !isLetter(b) && (b < '0' || b > '9') && strings.IndexByte("-_./:@= ", b) < 0 {
			return strconv.Quote(text)
		}
	}
	if len(text) <= 5 && slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}, strings.ToLower(text)) {
		return strconv.Quote(text)
	}
	return text
}
