package python

import (
	"fmt"
	"strings"
	"time"
	"unicode"
)

// String is Python's str.
func (m *Meter) String(v Value) string {
	switch v := v.(type) {
	case Str, Markup:
		return ToText(v)
	case Date:
		return v.Text
	}

	if isBlank(v) {
		return ""
	}

	return m.Repr(v)
}

// Repr is Python's repr, which puts a string in quotes.
func (m *Meter) Repr(v Value) string {
	out := m.NewBuilder()
	m.writeRepr(out, v)

	return out.String()
}

func (m *Meter) writeRepr(out *Builder, v Value) {
	m.Enter()
	defer m.Leave()
	m.read(v)

	switch v := v.(type) {
	case None:
		out.Write("None")
	case Bool:
		if v {
			out.Write("True")
		} else {
			out.Write("False")
		}
	case Int:
		m.Step(v.BitLen() / 8)
		out.Write(v.Text(10))
	case Float:
		out.Write(floatRepr(float64(v)))
	case Str:
		writeQuoted(out, string(v))
	case Markup:
		out.Write("Markup(")
		writeQuoted(out, string(v))
		out.Write(")")
	case Date:
		day, err := time.Parse(time.DateOnly, v.Text)
		if err != nil {
			Unsupported("printing a time inside a list or a dict")
		}
		out.Write(day.Format("datetime.date(2006, 1, 2)"))
	case *List:
		m.writeList(out, v)
	case View:
		m.writeItems(out, "dict_"+v.part+"([", v, "])")
	case *Dict:
		m.writeDict(out, v)
	default:
		RequireDefined(v)
		Unsupported("printing %s here", v.Type())
	}
}

func (m *Meter) writeList(out *Builder, list *List) {
	switch {
	case list.Kind == Mutable:
		m.writeItems(out, "[", list, "]")
	case list.Kind == Tuple && len(list.items) == 1:
		m.writeItems(out, "(", list, ",)")
	case list.Kind == Tuple:
		m.writeItems(out, "(", list, ")")
	case list.Printed != "":
		out.Write(list.Printed)
	default:
		Unsupported("printing a slice of a range; add | list")
	}
}

func (m *Meter) writeItems(out *Builder, opening string, items Value, closing string) {
	out.Write(opening)

	separator := ""
	for item := range m.Each(items) {
		out.Write(separator)
		m.writeRepr(out, item)
		separator = ", "
	}

	out.Write(closing)
}

func (m *Meter) writeDict(out *Builder, dict *Dict) {
	out.Write("{")

	separator := ""
	for key, value := range dict.All(m) {
		out.Write(separator)
		m.writeRepr(out, key)
		out.Write(": ")
		m.writeRepr(out, value)
		separator = ", "
	}

	out.Write("}")
}

func writeQuoted(out *Builder, text string) {
	quote := "'"
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		quote = `"`
	}

	out.Write(quote)
	out.WriteEscaped(text, func(r rune) string {
		switch {
		case r == '\\' || r == rune(quote[0]):
			return `\` + string(r)
		case r == '\n':
			return `\n`
		case r == '\r':
			return `\r`
		case r == '\t':
			return `\t`
		case unicode.IsPrint(r):
			return ""
		case r <= 0xff:
			return fmt.Sprintf(`\x%02x`, r)
		case r <= 0xffff:
			return fmt.Sprintf(`\u%04x`, r)
		default:
			return fmt.Sprintf(`\U%08x`, r)
		}
	})
	out.Write(quote)
}

// WriteEscaped appends a text in which each character is replaced by its escape, unless that is "".
func (b *Builder) WriteEscaped(text string, escapeOf func(rune) string) {
	b.meter.Step(len(text) / bytesPerStep)

	written := 0
	for at, r := range text {
		if escape := escapeOf(r); escape != "" {
			b.Write(text[written:at], escape)
			written = at + len(string(r))
		}
	}

	b.Write(text[written:])
}

// IsMarkup reports whether v is Markup.
func IsMarkup(v Value) bool {
	_, is := v.(Markup)

	return is
}

// Escape makes a value safe in HTML, unless it is Markup already.
func (m *Meter) Escape(v Value) Markup {
	if markup, isMarkup := v.(Markup); isMarkup {
		return markup
	}

	out := m.NewBuilder()
	out.WriteEscaped(m.String(v), func(r rune) string {
		switch r {
		case '&':
			return "&amp;"
		case '<':
			return "&lt;"
		case '>':
			return "&gt;"
		case '"':
			return "&#34;"
		case '\'':
			return "&#39;"
		default:
			return ""
		}
	})

	return Markup(out.String())
}
