package filters

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"scoper/internal/format/jinja/python"
)

func init() {
	register(map[string]python.Function{"tojson": {Params: "indent?", Run: toJSON}})
}

// jsonWriter writes JSON with Python's spaces and escapes, which matter where it ends up inside a string.
type jsonWriter struct {
	*python.Meter
	out *python.Builder

	isIndented bool
	indent     int
}

func toJSON(c *python.Call) python.Value {
	w := jsonWriter{Meter: c.Meter, out: c.NewBuilder(), isIndented: c.Has("indent")}
	if w.isIndented {
		w.indent = min(max(c.Int("indent", 0), 0), python.MaxText)
	}
	w.write(c.Self, 0)

	return python.Markup(w.out.String())
}

func (w jsonWriter) write(v python.Value, level int) {
	w.Enter()
	defer w.Leave()

	switch v := v.(type) {
	case python.Str, python.Markup:
		w.writeString(python.ToText(v))
	case *python.List:
		if v.Kind == python.Range {
			python.Fail("a range is not JSON; add | list")
		}

		w.writeItems("[]", v, level, func(item python.Value) { w.write(item, level+1) })
	case *python.Dict:
		keys := w.Sorted(v, func(key python.Value) python.Value { return key }, false)

		w.writeItems("{}", keys, level, func(key python.Value) {
			name, isText := python.AsText(key)
			if !isText {
				name = w.scalar(key)
			}
			value, _ := v.Get(w.Meter, key)

			w.writeString(name)
			w.out.Write(": ")
			w.write(value, level+1)
		})
	default:
		w.out.Write(w.scalar(v))
	}
}

func (w jsonWriter) scalar(v python.Value) string {
	switch {
	case v == python.None{}:
		return "null"
	case !python.IsNumber(v):
		python.WrongType(v, "a value that JSON can hold")
	}

	return strings.ToLower(w.Repr(v))
}

func (w jsonWriter) writeItems(brackets string, items *python.List, level int, writeItem func(python.Value)) {
	w.out.Write(brackets[:1])

	isFirst := true
	for item := range w.Each(items) {
		switch {
		case isFirst:
		case w.isIndented:
			w.out.Write(",")
		default:
			w.out.Write(", ")
		}

		w.newline(level + 1)
		writeItem(item)
		isFirst = false
	}

	if !isFirst {
		w.newline(level)
	}
	w.out.Write(brackets[1:])
}

func (w jsonWriter) newline(level int) {
	if w.isIndented {
		w.out.Write("\n")
		w.out.Repeat(" ", level*w.indent)
	}
}

// writeString escapes all that is not ASCII, and the characters that have a meaning in HTML.
func (w jsonWriter) writeString(text string) {
	const (
		special = "\"\\\b\f\n\r\t"
		letters = `"\bfnrt`
	)

	w.out.Write(`"`)
	w.out.WriteEscaped(text, func(r rune) string {
		if i := strings.IndexRune(special, r); i >= 0 {
			return `\` + letters[i:i+1]
		}
		if r >= ' ' && r <= '~' && !strings.ContainsRune(`<>&'`, r) {
			return ""
		}

		escape := ""
		for _, unit := range utf16.AppendRune(nil, r) {
			escape += fmt.Sprintf(`\u%04x`, unit)
		}

		return escape
	})
	w.out.Write(`"`)
}
