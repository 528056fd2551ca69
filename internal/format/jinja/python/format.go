package python

import (
	"strings"
	"unicode/utf8"
)

// formatter is one call of the method format.
type formatter struct {
	*Meter
	positional []Value
	named      *Dict

	// automatic counts the fields without a name. They cannot be mixed with numbered ones.
	automatic  int
	isNumbered bool
}

func formatMethod(c *Call) Value {
	f := formatter{Meter: c.Meter, positional: c.Args.Positional, named: c.DictOf(Args{Keywords: c.Args.Keywords})}

	return Str(f.expand(c.text(), true))
}

func formatMapMethod(c *Call) Value {
	dict, isDict := c.Arg("mapping").(*Dict)
	if !isDict {
		WrongType(c.Arg("mapping"), "a dict")
	}
	f := formatter{Meter: c.Meter, named: dict}

	return Str(f.expand(c.text(), true))
}

// expand replaces the fields of a format. mayNest allows fields inside their specs.
func (f *formatter) expand(format string, mayNest bool) string {
	out := f.NewBuilder()

	for {
		at := strings.IndexAny(format, "{}")
		if at < 0 {
			out.Write(format)

			return out.String()
		}
		out.Write(format[:at])
		format = format[at:]

		if strings.HasPrefix(format, "{{") || strings.HasPrefix(format, "}}") {
			out.Write(format[:1])
			format = format[2:]

			continue
		}

		end := closingBrace(format)
		field := format[1:end]
		if !mayNest && strings.Contains(field, "{") {
			Fail("the fields of a format nest too deeply")
		}
		f.writeField(out, field)
		format = format[end+1:]
	}
}

// closingBrace returns the index of the brace that closes the one that text begins with.
func closingBrace(text string) int {
	depth := 0
	for i := 0; i < len(text) && text[0] == '{'; i++ {
		switch text[i] {
		case '{':
			depth++
		case '}':
			depth--
		}

		if depth == 0 {
			return i
		}
	}
	Fail("a format has a brace without its partner")

	return 0
}

// writeField writes one name!conversion:spec.
func (f *formatter) writeField(out *Builder, field string) {
	f.Step(2 * callSteps)

	reference, specText, _ := strings.Cut(field, ":")
	name, conversion, isConverted := strings.Cut(reference, "!")
	value := f.lookUp(name)
	f.read(value)

	switch {
	case conversion == "s":
		value = Str(f.String(value))
	case conversion == "r":
		value = Str(f.Repr(value))
	case isConverted:
		Unsupported("!%.10s in a format", conversion)
	}

	specText = f.expand(specText, false)
	if specText == "" {
		out.Write(f.String(value))
	} else {
		f.writeFormatted(out, specText, value)
	}
}

func (f *formatter) lookUp(name string) Value {
	isOdd := func(r rune) bool { return strings.ContainsRune(".[]{}", r) || r >= utf8.RuneSelf }
	if strings.ContainsFunc(name, isOdd) {
		Unsupported("the field %.40q in a format; pass the value itself", name)
	}

	s := scanner{rest: name}
	index := s.number()

	switch {
	case name == "":
		index = f.automatic
		f.automatic++
	case s.rest == "":
		f.isNumbered = true
	default:
		value, found := f.named.Get(f.Meter, Str(name))
		if !found {
			Fail("the format needs a value named %.40q", name)
		}

		return value
	}

	if f.isNumbered && f.automatic > 0 {
		Fail("a format cannot number only some of its fields")
	}
	if index >= len(f.positional) {
		Fail("the format needs more values than it is given")
	}

	return f.positional[index]
}

// parseSpec reads [[fill]align][sign][#][0][width][grouping][.precision][type].
func parseSpec(text string, isNumber bool) (f spec, ok bool) {
	s := scanner{rest: text}
	f.precision = -1

	_, size := utf8.DecodeRuneInString(text)
	if len(text) > size && strings.IndexByte("<>^=", text[size]) >= 0 {
		f.fill = text[:size]
		s.rest = text[size:]
	}

	align := s.take("<>^=")
	f.sign = s.take("+- ")
	f.alternate = s.take("#") != ""
	hasZero := f.fill == "" && s.take("0") != ""
	f.width = s.number()
	f.grouping = s.take(",_")

	if s.take(".") != "" {
		digits := scanner{rest: s.takeAll(decimalDigits)}
		if digits.rest == "" {
			return f, false
		}
		f.precision = digits.number()
	}
	if kind := s.take("sbdoxXeEfFgG%"); kind != "" {
		f.kind = kind[0]
	}

	switch {
	case hasZero:
		f.fill = "0"
	case f.fill == "":
		f.fill = " "
	}

	switch {
	case align != "":
		f.align = align[0]
	case !isNumber:
		f.align = '<'
	case hasZero:
		f.align = '='
	default:
		f.align = '>'
	}

	groupsZeros := f.grouping != "" && f.fill == "0" && f.align == '='

	return f, s.rest == "" && !groupsZeros
}

func (m *Meter) writeFormatted(out *Builder, specText string, v Value) {
	RequireDefined(v)

	f, ok := parseSpec(specText, IsNumber(v))
	hasSign := f.sign != ""
	f.sign = strings.TrimPrefix(f.sign, "-")

	_, isStr := v.(Str)
	_, isInt := AsInt(v)
	isKind := func(kinds string) bool { return ok && strings.IndexByte(kinds, f.kind) >= 0 }

	switch {
	case isStr && isKind("\x00s") && !hasSign && !f.alternate && f.grouping == "" && f.align != '=':
		f.writeText(out, ToText(v))
	case isInt && f.precision < 0 && (isKind("\x00d") || isKind("boxX") && f.grouping != ","):
		m.writeInt(out, f, v)
	case IsNumber(v) && (isKind("eEfFgG%") || isKind("\x00") && f.precision < 0):
		m.writeFloat(out, f, ToFloat(v))
	default:
		Unsupported("the format %.40q for %s", specText, v.Type())
	}
}
