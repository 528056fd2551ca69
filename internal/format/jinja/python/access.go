package python

import (
	"slices"
	"strings"
)

// Attribute is Jinja's a.name: an attribute or, failing that, a key.
func (m *Meter) Attribute(v Value, name string) Value {
	dict, isDict := v.(*Dict)
	_, isMethod := dictMethods[name]

	if isDict && !isMethod && !isSpecial(name) && !isListed(otherDictAttributes, name) {
		if value, found := dict.Get(m, Str(name)); found {
			return value
		}
	}

	return m.OwnAttribute(v, name)
}

// Item is Jinja's a[key]: an item or, failing that, an attribute.
func (m *Meter) Item(v, key Value) Value {
	RequireDefined(v, key)

	if item := m.ownItem(v, key); item != nil {
		return item
	}
	if name, isText := AsText(key); isText {
		return m.OwnAttribute(v, name)
	}
	if IsNumber(key) {
		return Undefined{Name: "the item " + m.Repr(key)}
	}

	return Undefined{Name: "the item with " + key.Type() + " as its key"}
}

// ownItem is Python's v[key], or nil if there is none.
func (m *Meter) ownItem(v, key Value) Value {
	if dict, isDict := v.(*Dict); isDict {
		value, _ := dict.Get(m, key)

		return value
	}
	if _, isIndex := AsInt(key); !isIndex {
		return nil
	}

	switch v := v.(type) {
	case *List:
		if i, ok := indexIn(len(v.items), ToInt(key)); ok {
			return v.items[i]
		}
	case Str, Markup:
		m.read(v)
		if i, ok := indexIn(Len(v), ToInt(key)); ok {
			return TextLike(v, Substring(ToText(v), i, i+1))
		}
	}

	return nil
}

// indexIn resolves an index, which counts from the end if it is negative.
func indexIn(length, i int) (int, bool) {
	if i < 0 {
		i += length
	}

	return i, i >= 0 && i < length
}

// Substring returns the characters from start up to stop, as far as there are any.
func Substring(text string, start, stop int) string {
	text = text[byteOffset(text, start):]

	return text[:byteOffset(text, stop-start)]
}

func byteOffset(text string, characters int) int {
	for offset := range text {
		if characters <= 0 {
			return offset
		}
		characters--
	}

	return len(text)
}

// These list the attributes that Python has and scoper lacks, so that none is taken for undefined.
const (
	otherTextAttributes   = "encode isidentifier maketrans translate"
	otherMarkupAttributes = otherTextAttributes + " escape striptags unescape"
	otherNumberAttributes = "conjugate denominator from_bytes fromhex imag is_integer numerator real to_bytes"
	otherDictAttributes   = "fromkeys popitem"
	otherRangeAttributes  = "start step stop"
)

func isListed(names, name string) bool { return slices.Contains(strings.Fields(names), name) }

// isSpecial reports whether a name may be one of Python's own, such as __class__.
func isSpecial(name string) bool { return strings.HasPrefix(name, "__") }

// OwnAttribute is Python's getattr. It gives Undefined for an attribute that does not exist.
func (m *Meter) OwnAttribute(v Value, name string) Value {
	RequireDefined(v)
	m.read(Str(name))

	if isSpecial(name) {
		return NoAttribute(v, name)
	}
	if object, isObject := v.(Object); isObject {
		return object.Attribute(m, name)
	}
	if list, isList := v.(*List); isList && slices.Contains(list.Fields, name) {
		return list.items[slices.Index(list.Fields, name)]
	}

	methods, others, isKnown := attributesOf(v)
	if method, found := methods[name]; found {
		if IsMarkup(v) {
			method = forMarkup(name, method)
		}

		return Builtin{Name: name, Self: v, Function: method}
	}

	m.Step(callSteps)
	if !isKnown || isListed(others, name) {
		return NoAttribute(v, name)
	}

	return Undefined{Name: name}
}

// NoAttribute refuses an attribute that Python may have. It does not return.
func NoAttribute(v Value, name string) Value {
	Unsupported("the attribute %.40s of %s", name, v.Type())

	return nil
}

// attributesOf returns a value's methods and the names of its other attributes, if these are known.
func attributesOf(v Value) (methods map[string]Function, others string, isKnown bool) {
	switch v := v.(type) {
	case None:
		return nil, "", true
	case Bool, Int:
		return intMethods, otherNumberAttributes, true
	case Float:
		return floatMethods, otherNumberAttributes, true
	case Str:
		return textMethods, otherTextAttributes, true
	case Markup:
		return textMethods, otherMarkupAttributes, true
	case *Dict:
		return dictMethods, otherDictAttributes, true
	case *List:
		if v.Kind == Mutable {
			return listMethods, "", true
		}

		if v.Kind == Range {
			return tupleMethods, otherRangeAttributes, true
		}

		return tupleMethods, "", v.Fields == nil
	default:
		return nil, "", false
	}
}

// Slice is Python's v[start:stop:step]. Each of the three may be None.
func (m *Meter) Slice(v, start, stop, step Value) Value {
	if list, isList := v.(*List); isList {
		sliced := m.NewList(list.Kind)
		eachIndex(len(list.items), start, stop, step, func(i int) { sliced.Append(m, list.items[i]) })

		return sliced
	}

	text, isText := AsText(v)
	if !isText {
		WrongType(v, "a string or a list")
	}

	if step == (None{}) {
		m.read(v)
		length := Len(v)

		return TextLike(v, Substring(text, bound(start, length, 0, 0), bound(stop, length, length, 0)))
	}

	characters := m.Runes(text)
	sliced := m.NewBuilder()
	eachIndex(len(characters), start, stop, step, func(i int) { sliced.Write(string(characters[i])) })

	return TextLike(v, sliced.String())
}

// eachIndex visits the indexes that a slice selects.
func eachIndex(length int, start, stop, step Value, visit func(i int)) {
	stride := 1
	if step != (None{}) {
		stride = ToInt(step)
	}

	switch {
	case stride > 0:
		end := bound(stop, length, length, 0)
		for i := bound(start, length, 0, 0); i < end; i += stride {
			visit(i)
		}
	case stride < 0:
		end := bound(stop, length, -1, -1)
		for i := bound(start, length, length-1, -1); i > end; i += stride {
			visit(i)
		}
	default:
		Fail("the step of a slice cannot be zero")
	}
}

// bound resolves one end of a slice. lowest is 0 going forwards, and -1 going backwards.
func bound(v Value, length, ifNone, lowest int) int {
	if v == (None{}) {
		return ifNone
	}

	i, _ := indexIn(length, ToInt(v))

	return min(max(i, lowest), length+lowest)
}
