package python

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// maxNumberLength is the limit on the characters of a number in a string.
const maxNumberLength = 1000

// floatSyntax is compiled on first use, to keep start-up short.
var floatSyntax = sync.OnceValue(func() *regexp.Regexp {
	const digits = `\d+(_\d+)*`

	return regexp.MustCompile(`^[-+]?(` + digits + `\.?|(` + digits + `)?\.` + digits + `)([eE][-+]?` + digits + `)?$`)
})

// numberText returns the text of a number without the white space around it.
func (m *Meter) numberText(text string) string {
	text = strings.TrimSpace(text)
	m.Step(len(text))

	isOdd := func(r rune) bool { return (r > unicode.MaxASCII && unicode.IsDigit(r)) || (r >= 0x1c && r <= 0x1f) }
	if strings.ContainsFunc(text, isOdd) {
		Unsupported("reading a number from %.40q", text)
	}
	if len(text) > maxNumberLength {
		Refuse("a number is longer than the limit of %d characters", maxNumberLength)
	}

	return text
}

// ParseFloat is Python's float of a string. It reports whether the text is a number.
func (m *Meter) ParseFloat(text string) (Float, bool) {
	text = m.numberText(text)

	switch strings.ToLower(strings.TrimLeft(text, "+-")) {
	case "inf", "infinity", "nan":
		Unsupported("a float that is infinite or not a number")
	}
	if !floatSyntax().MatchString(text) {
		return 0, false
	}

	f, _ := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64) // too large a number gives infinity
	Float(f).requireFinite()
	m.ChargeFloatParsing(text, f)

	return Float(f), true
}

// ChargeFloatParsing charges for having read f from text. Where strconv cannot take
// its shortcuts, it shifts hundreds of digits, more often the farther f is from 1.
func (m *Meter) ChargeFloatParsing(text string, f float64) {
	mayBeUnderflow := f == 0 && strings.ContainsAny(text, "123456789")
	if mayBeUnderflow {
		f = math.SmallestNonzeroFloat64
	}

	m.Step(exponentSteps(f))
}

// ParseInt is Python's int of a string. It reports whether the text is a number in that base.
func (m *Meter) ParseInt(text string, base int) (Int, bool) {
	text = m.numberText(text)
	if base < 0 || base == 1 || base > 36 {
		return Int{}, false
	}

	sign := ""
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		sign = text[:1]
	}
	digits := text[len(sign):]

	prefixBase := map[string]int{"0b": 2, "0o": 8, "0x": 16}[strings.ToLower(digits[:min(len(digits), 2)])]
	switch {
	case prefixBase != 0 && (base == 0 || base == prefixBase):
		base = prefixBase
		digits = strings.TrimPrefix(digits[2:], "_")
	case base == 0 && strings.HasPrefix(digits, "0") && strings.Trim(digits, "0_") != "":
		return Int{}, false
	case base == 0:
		base = 10
	}

	// An underscore may stand only between two digits.
	if strings.Contains("_"+digits+"_", "__") || strings.ContainsAny(digits, "+-") {
		return Int{}, false
	}
	n, ok := new(big.Int).SetString(sign+strings.ReplaceAll(digits, "_", ""), base)

	return Int{n}, ok
}
