package python

import (
	"strings"
	"unicode/utf8"
)

// scanner reads a format from left to right.
type scanner struct{ rest string }

// take consumes the next byte if it is one of the choices, and otherwise returns "".
func (s *scanner) take(choices string) string {
	if s.rest == "" || strings.IndexByte(choices, s.rest[0]) < 0 {
		return ""
	}

	taken := s.rest[:1]
	s.rest = s.rest[1:]

	return taken
}

// takeAll consumes all the bytes that are among the choices.
func (s *scanner) takeAll(choices string) string {
	rest := strings.TrimLeft(s.rest, choices)
	taken := s.rest[:len(s.rest)-len(rest)]
	s.rest = rest

	return taken
}

const decimalDigits = "0123456789"

// number consumes a width or a precision. Without digits it is 0.
func (s *scanner) number() int {
	n := 0
	for _, digit := range s.takeAll(decimalDigits) {
		n = 10*n + int(digit-'0')
		limitText(n)
	}

	return n
}

// percent is Python's format % values.
func (m *Meter) percent(format, values Value) Value {
	if IsMarkup(format) {
		Unsupported("%% on the result of tojson, safe or escape; add ~ '' first")
	}
	m.read(format)

	unused := []Value{values}
	if tuple, isList := values.(*List); isList && tuple.Kind == Tuple {
		unused = tuple.items
	}
	dict, isDict := values.(*Dict)

	out := m.NewBuilder()
	s := scanner{rest: ToText(format)}
	for {
		text, rest, found := strings.Cut(s.rest, "%")
		out.Write(text)
		s.rest = rest
		if !found {
			break
		}

		switch {
		case s.take("%") != "":
			out.Write("%")
			continue
		case isDict && s.take("(") != "":
			unused = []Value{m.percentKey(&s, dict)}
		case len(unused) == 0:
			Fail("the format needs more values than it is given")
		}

		m.writePercent(out, s.percentSpec(), unused[0])
		unused = unused[1:]
	}

	if len(unused) > 0 && !isDict {
		Fail("the format needs fewer values than it is given")
	}

	return out.Str()
}

// percentKey reads the rest of %(key), and returns the key's value.
func (m *Meter) percentKey(s *scanner, dict *Dict) Value {
	key, rest, _ := strings.Cut(s.rest, ")")
	s.rest = rest

	value, found := dict.Get(m, Str(key))
	if !found || strings.Contains(key, "(") {
		Fail("the format needs a value named %.40q", key)
	}

	return value
}

func (s *scanner) percentSpec() spec {
	flags := s.takeAll("-+ #0")
	f := spec{fill: " ", align: '>', alternate: strings.Contains(flags, "#"), width: s.number(), precision: -1}

	if s.take(".") != "" {
		f.precision = s.number()
	}

	kind := s.take("srcdiuoxXeEfFgG")
	if kind == "" {
		Unsupported("%.10q after %% in a format", s.rest)
	}
	f.kind = kind[0]

	switch {
	case strings.Contains(flags, "+"):
		f.sign = "+"
	case strings.Contains(flags, " "):
		f.sign = " "
	}

	switch {
	case strings.Contains(flags, "-"):
		f.align = '<'
	case strings.Contains(flags, "0") && !strings.ContainsAny(kind, "src"):
		f.fill = "0"
		f.align = '='
	}

	return f
}

func (m *Meter) writePercent(out *Builder, f spec, v Value) {
	m.Step(callSteps)
	m.read(v)

	switch f.kind {
	case 's':
		f.writeText(out, m.String(v))
	case 'r':
		f.writeText(out, m.Repr(v))
	case 'c':
		f.writePadded(out, "", character(v))
	case 'd', 'i', 'u':
		if !IsNumber(v) {
			WrongType(v, "a number")
		}
		m.writeInt(out, f, Truncate(v))
	case 'o', 'x', 'X':
		m.writeInt(out, f, v)
	default:
		m.writeFloat(out, f, ToFloat(v))
	}
}

// character returns a string of one character, or the character of a number.
func character(v Value) string {
	if text, isText := AsText(v); isText && Len(v) == 1 {
		return text
	}

	code := ToInt(v)
	if code < 0 || code > utf8.MaxRune || !utf8.ValidRune(rune(code)) {
		Fail("%d is not the number of a character", code)
	}

	return string(rune(code))
}
