// Package python has the values of a template, with the operators, methods and
// printing that they have in Python 3.11. Where it cannot give Python's result,
// it raises a [Failure].
//
// All work goes through a [Meter]. [Function.Call] charges the input, arguments
// and result of every filter, test and method. Whatever can take more than one
// pass over those uses a tool that charges as it goes: a [Builder] for text,
// [List.Append] and [Dict.Set] for items, and [Meter.Iterate] for loops.
package python

import (
	"math"
	"math/big"
	"unicode/utf8"
)

// Value is what an expression gives.
type Value interface {
	// Type names the value's type in messages.
	Type() string
}

// Object is a value with attributes of its own, such as a namespace.
type Object interface {
	Value
	Attribute(m *Meter, name string) Value
}

// Callable is a value that can be called, such as a macro.
type Callable interface {
	Value
	Call(m *Meter, args Args) Value
}

type (
	// None is Python's None.
	None struct{}

	// Bool also counts as the number 0 or 1.
	Bool bool

	// Int is a whole number. It is never changed.
	Int struct{ *big.Int }

	// Float is always finite.
	Float float64

	// Str holds valid UTF-8.
	Str string

	// Markup is a string that Jinja knows to be safe in HTML, such as the result of
	// tojson. Text that is added to it gets escaped.
	Markup string

	// Date is a date or a time from YAML. It can be printed, and little else.
	Date struct{ Text string }

	// Undefined is the value of a name that does not exist. Nearly every use of it fails.
	Undefined struct {
		Name string
		// Blank marks the result of `a if b` without else, which is empty and false.
		Blank bool
	}
)

// Type implements Value.
func (None) Type() string { return "none" }

// Type implements Value.
func (Bool) Type() string { return "a boolean" }

// Type implements Value.
func (Int) Type() string { return "a whole number" }

// Type implements Value.
func (Float) Type() string { return "a float" }

// Type implements Value.
func (Str) Type() string { return "a string" }

// Type implements Value.
func (Markup) Type() string { return "escaped text" }

// Type implements Value.
func (Date) Type() string { return "a date" }

// Type implements Value.
func (Undefined) Type() string { return "an undefined value" }

// NewInt returns a whole number.
func NewInt(n int) Int { return Int{big.NewInt(int64(n))} }

func (f Float) requireFinite() {
	if math.IsInf(float64(f), 0) || math.IsNaN(float64(f)) {
		Unsupported("a float that is infinite or not a number")
	}
}

// RequireDefined fails if one of the values is Undefined.
func RequireDefined(values ...Value) {
	for _, v := range values {
		if undefined, ok := v.(Undefined); ok {
			Refuse("%.100s is not defined; correct the name, or give it a value with | default(…)", undefined.Name)
		}
	}
}

// IsUndefined reports whether v is Undefined.
func IsUndefined(v Value) bool {
	_, is := v.(Undefined)

	return is
}

func isBlank(v Value) bool {
	undefined, ok := v.(Undefined)

	return ok && undefined.Blank
}

// WrongType fails because a value is not what is wanted.
func WrongType(v Value, wanted string) {
	RequireDefined(v)
	Fail("expected %s, found %s", wanted, v.Type())
}

// AsText returns the text of a Str or of Markup.
func AsText(v Value) (string, bool) {
	switch v := v.(type) {
	case Str:
		return string(v), true
	case Markup:
		return string(v), true
	default:
		return "", false
	}
}

// ToText is AsText, and fails for any other value.
func ToText(v Value) string {
	text, ok := AsText(v)
	if !ok {
		WrongType(v, "a string")
	}

	return text
}

// TextLike returns text as Markup if model is, and otherwise as a Str.
func TextLike(model Value, text string) Value {
	if _, isMarkup := model.(Markup); isMarkup {
		return Markup(text)
	}

	return Str(text)
}

// AsInt returns the number of an Int or a Bool.
func AsInt(v Value) (*big.Int, bool) {
	switch v := v.(type) {
	case Int:
		return v.Int, true
	case Bool:
		if v {
			return big.NewInt(1), true
		}

		return big.NewInt(0), true
	default:
		return nil, false
	}
}

// ToInt returns a count, a width or an index. Its size leaves room for sums.
func ToInt(v Value) int {
	const maxBits = 60

	n, ok := AsInt(v)
	if !ok {
		WrongType(v, "a whole number")
	}
	if n.BitLen() > maxBits {
		Refuse("a count or an index is larger than the limit of %d bits", maxBits)
	}

	return int(n.Int64())
}

// IsNumber reports whether v is a Bool, an Int or a Float.
func IsNumber(v Value) bool {
	switch v.(type) {
	case Bool, Int, Float:
		return true
	default:
		return false
	}
}

// Truth is Python's bool.
func Truth(v Value) bool {
	switch v := v.(type) {
	case None:
		return false
	case Bool:
		return bool(v)
	case Int:
		return v.Sign() != 0
	case Float:
		return v != 0
	case Str, Markup:
		return sizeOf(v) > 0
	case *List, *Dict, View, Undefined:
		return Len(v) > 0
	default:
		return true
	}
}

// Len is Python's len.
func Len(v Value) int {
	switch v := v.(type) {
	case Str, Markup:
		return utf8.RuneCountInString(ToText(v))
	case *List:
		return len(v.items)
	case *Dict:
		return len(v.entries)
	case View:
		return len(v.dict.entries)
	}

	if !isBlank(v) {
		WrongType(v, "a string, a list or a dict")
	}

	return 0
}
