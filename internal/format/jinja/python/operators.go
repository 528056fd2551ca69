package python

import (
	"math"
	"math/big"
)

// Unary applies the sign - or +.
func (m *Meter) Unary(operator string, v Value) Value {
	m.read(v)

	if n, isInt := AsInt(v); isInt {
		if operator == "-" {
			n = new(big.Int).Neg(n)
		}

		return m.made(Int{n})
	}

	f := ToFloat(v)
	if operator == "-" {
		f = -f
	}

	return Float(f)
}

// Binary applies one of + - * / // % **.
func (m *Meter) Binary(operator string, a, b Value) Value {
	_, isText := AsText(a)
	if operator == "%" && isText {
		return m.percent(a, b)
	}
	RequireDefined(a, b)

	switch {
	case IsNumber(a) && IsNumber(b):
		m.read(a)
		m.read(b)

		return m.made(m.arithmetic(operator, a, b))
	case operator == "+":
		return m.join(a, b)
	case operator == "*" && IsNumber(a):
		return m.repeat(b, ToInt(a))
	case operator == "*":
		return m.repeat(a, ToInt(b))
	default:
		Fail("%s does not apply to %s and %s", operator, a.Type(), b.Type())

		return nil
	}
}

// join is + for strings and lists.
func (m *Meter) join(a, b Value) Value {
	listA, isListA := a.(*List)
	listB, isListB := b.(*List)
	if isListA && isListB && listA.Kind == listB.Kind && listA.Kind != Range {
		joined := m.NewList(listA.Kind, listA.items...)
		for _, item := range listB.items {
			joined.Append(m, item)
		}

		return joined
	}

	textA, isTextA := AsText(a)
	textB, isTextB := AsText(b)
	if !isTextA || !isTextB {
		Fail("+ does not apply to %s and %s; ~ joins any values as text", a.Type(), b.Type())
	}

	text := m.NewBuilder()
	if IsMarkup(a) || IsMarkup(b) {
		text.Write(string(m.Escape(a)), string(m.Escape(b)))

		return Markup(text.String())
	}
	text.Write(textA, textB)

	return text.Str()
}

// repeat is * for strings and lists.
func (m *Meter) repeat(v Value, count int) Value {
	if text, isText := AsText(v); isText {
		repeated := m.NewBuilder()
		repeated.Repeat(text, count)

		return TextLike(v, repeated.String())
	}

	list, isList := v.(*List)
	if !isList || list.Kind == Range {
		WrongType(v, "a number, a string or a list beside *")
	}

	repeated := m.NewList(list.Kind)
	for i := 0; i < count && len(list.items) > 0; i++ {
		for _, item := range list.items {
			RequireUnshared(item)
			repeated.Append(m, item)
		}
	}

	return repeated
}

// RequireUnshared refuses to put a list or a dict in several places. Whether a
// change to one then shows in the others depends on Jinja's optimizer.
func RequireUnshared(v Value) {
	switch v.(type) {
	case *List, *Dict:
		Unsupported("repeating %s inside a list", v.Type())
	}
}

// ToFloat returns the float that is nearest to a number.
func ToFloat(v Value) float64 {
	if f, isFloat := v.(Float); isFloat {
		return float64(f)
	}
	if !IsNumber(v) {
		WrongType(v, "a number")
	}

	f, _ := exact(v).Float64()
	Float(f).requireFinite()

	return f
}

// Truncate returns the whole part of a number.
func Truncate(number Value) Int {
	n, _ := exact(number).Int(nil)

	return Int{n}
}

func (m *Meter) arithmetic(operator string, a, b Value) Value {
	divides := operator == "/" || operator == "//" || operator == "%"
	if divides && !Truth(b) {
		Fail("division by zero")
	}

	intA, isIntA := AsInt(a)
	intB, isIntB := AsInt(b)
	if isIntA && isIntB && (operator != "**" || intB.Sign() >= 0) {
		return m.intArithmetic(operator, intA, intB)
	}

	return Float(m.floatArithmetic(operator, ToFloat(a), ToFloat(b)))
}

func (m *Meter) intArithmetic(operator string, a, b *big.Int) Value {
	result := new(big.Int)

	switch operator {
	case "+":
		return Int{result.Add(a, b)}
	case "-":
		return Int{result.Sub(a, b)}
	case "*":
		return Int{result.Mul(a, b)}
	case "/":
		m.Step(slowSteps + (a.BitLen()+b.BitLen())/8)
		quotient, _ := new(big.Rat).SetFrac(a, b).Float64()
		if a.Sign() == 0 && b.Sign() < 0 {
			quotient = math.Copysign(0, -1)
		}

		return Float(quotient)
	case "**":
		exponent := ToInt(Int{b})
		limitBits((a.BitLen() - 1) * min(exponent, MaxIntBits+1))
		m.Step(slowSteps + a.BitLen()*min(exponent, MaxIntBits)/64)

		return Int{result.Exp(a, b, nil)}
	}

	// Python rounds down, so the remainder has the sign of the divisor.
	quotient, remainder := result.QuoRem(a, b, new(big.Int))
	if remainder.Sign() == -b.Sign() {
		quotient.Sub(quotient, big.NewInt(1))
		remainder.Add(remainder, b)
	}

	if operator == "//" {
		return Int{quotient}
	}

	return Int{remainder}
}

func (m *Meter) floatArithmetic(operator string, a, b float64) float64 {
	switch operator {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return a / b
	case "**":
		return m.power(a, b)
	}

	// Mod takes a round for each power of two between its operands.
	_, exponentA := math.Frexp(a)
	_, exponentB := math.Frexp(b)
	m.Step(max(exponentA-exponentB, 0))

	remainder := math.Mod(a, b)
	quotient := (a - remainder) / b
	if remainder != 0 && (remainder < 0) != (b < 0) {
		remainder += b
		quotient--
	}

	switch {
	case operator == "%":
		return math.Copysign(remainder, b)
	case quotient == 0:
		return math.Copysign(0, a/b)
	case quotient-math.Floor(quotient) > 0.5:
		return math.Ceil(quotient)
	default:
		return math.Floor(quotient)
	}
}
