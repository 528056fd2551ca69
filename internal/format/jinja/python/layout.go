package python

import (
	"math"
	"math/big"
	"strings"
	"unicode/utf8"
)

// spec says how % or format writes one value.
type spec struct {
	fill      string
	align     byte // one of < > ^ =
	sign      string
	alternate bool
	width     int
	grouping  string
	precision int // -1 if there is none
	kind      byte
}

func (m *Meter) writeInt(out *Builder, f spec, v Value) {
	n, isInt := AsInt(v)
	if !isInt {
		WrongType(v, "a whole number")
	}
	m.Step(n.BitLen() / 8)

	base := 10
	switch f.kind {
	case 'b':
		base = 2
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
	}

	digits := new(big.Int).Abs(n).Text(base)
	if f.kind == 'X' {
		digits = strings.ToUpper(digits)
	}

	prefix := f.sign
	if n.Sign() < 0 {
		prefix = "-"
	}

	groupSize := 3
	if base != 10 {
		groupSize = 4
	}
	if base != 10 && f.alternate {
		prefix += "0" + string(rune(f.kind))
	}

	padded := m.NewBuilder()
	padded.Repeat("0", f.precision-len(digits))
	padded.Write(m.grouped(digits, f.grouping, groupSize))
	f.writePadded(out, prefix, padded.String())
}

// grouped puts a separator between the groups of digits, counted from the right.
func (m *Meter) grouped(digits, separator string, size int) string {
	if separator == "" {
		return digits
	}

	out := m.NewBuilder()
	for i := range len(digits) {
		if i > 0 && (len(digits)-i)%size == 0 {
			out.Write(separator)
		}
		out.Write(digits[i : i+1])
	}

	return out.String()
}

// writePadded fills a sign and a text up to the width.
func (f spec) writePadded(out *Builder, sign, text string) {
	missing := max(f.width-len(sign)-utf8.RuneCountInString(text), 0)

	var before, between int
	switch f.align {
	case '>':
		before = missing
	case '^':
		before = missing / 2
	case '=':
		between = missing
	}

	out.Repeat(f.fill, before)
	out.Write(sign)
	out.Repeat(f.fill, between)
	out.Write(text)
	out.Repeat(f.fill, missing-before-between)
}

func (f spec) writeText(out *Builder, text string) {
	if f.precision >= 0 {
		text = Substring(text, 0, f.precision)
	}

	f.writePadded(out, "", text)
}

func (m *Meter) writeFloat(out *Builder, f spec, number float64) {
	if f.alternate {
		Unsupported("# in the format of a float")
	}

	var digits string
	switch f.kind {
	case 0:
		digits = floatRepr(math.Abs(number))
	case '%':
		Float(number * 100).requireFinite()
		digits = m.FloatDigits(number*100, 'f', f.precision) + "%"
	default:
		digits = m.FloatDigits(number, f.kind, f.precision)
	}

	if math.Signbit(number) {
		f.sign = "-"
	}

	fraction := strings.TrimLeft(digits, decimalDigits)
	whole := strings.TrimSuffix(digits, fraction)
	f.writePadded(out, f.sign, m.grouped(whole, f.grouping, 3)+fraction)
}
