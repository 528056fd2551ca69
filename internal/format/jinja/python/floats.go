package python

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// slowSteps is charged for one operation on fractions or long floats.
const slowSteps = 32

// exponentSteps is charged for converting a float exactly, to or from decimal digits.
func exponentSteps(f float64) int {
	_, exponent := math.Frexp(f)

	return max(exponent, -exponent)
}

// power is ** for floats. Python leaves it to the C library, which is nearly
// always right to the last digit, while math.Pow often is not. So the power is
// computed with more digits, and refused where the library might round either way.
func (m *Meter) power(base, exponent float64) float64 {
	const (
		precision = 192
		smallest  = 1e-300
		doubt     = 1.0 / 64 // of the distance between two floats
	)

	estimate := math.Pow(base, exponent)
	Float(estimate).requireFinite()
	if base == 0 || math.Abs(base) == 1 {
		return estimate
	}
	if math.Abs(estimate) < smallest {
		Unsupported("a power as small as that of %v and %v", base, exponent)
	}

	whole, fraction := math.Modf(math.Abs(exponent))
	result := big.NewFloat(1).SetPrec(precision)

	// The bits before the exponent's point select squares, and those after it square roots.
	square := big.NewFloat(math.Abs(base)).SetPrec(precision)
	for ; whole > 0; whole = math.Floor(whole / 2) {
		m.Step(slowSteps)
		if math.Mod(whole, 2) == 1 {
			result.Mul(result, square)
		}
		square.Mul(square, square)
	}

	root := big.NewFloat(math.Abs(base)).SetPrec(precision)
	for fraction > 0 {
		m.Step(4 * slowSteps)
		root.Sqrt(root)

		whole, fraction = math.Modf(2 * fraction)
		if whole == 1 {
			result.Mul(result, root)
		}
	}

	if exponent < 0 {
		result.Quo(big.NewFloat(1), result)
	}

	nearest, _ := result.Float64()
	margin := big.NewFloat((math.Nextafter(nearest, math.Inf(1)) - nearest) * doubt)
	below, _ := new(big.Float).Sub(result, margin).Float64()
	above, _ := new(big.Float).Add(result, margin).Float64()
	if below != above {
		Unsupported("the power of %v and %v, whose last digit depends on the machine; multiply instead", base, exponent)
	}

	return math.Copysign(nearest, estimate)
}

// Round is Python's round to a number of digits. A half goes to the even neighbor.
func (m *Meter) Round(number Value, digits int) Value {
	const maxDigits = 300

	if !IsNumber(number) {
		WrongType(number, "a number")
	}
	if max(digits, -digits) > maxDigits {
		Refuse("round takes no more than the limit of %d digits", maxDigits)
	}
	m.Step(4*slowSteps + max(digits, -digits))

	scale, _ := new(big.Rat).SetString("1e" + strconv.Itoa(digits))
	scaled, _ := exact(number).Rat(nil)
	scaled.Mul(scaled, scale)

	whole, remainder := new(big.Int).DivMod(scaled.Num(), scaled.Denom(), new(big.Int))
	pastHalf := remainder.Lsh(remainder, 1).Cmp(scaled.Denom())
	if pastHalf > 0 || (pastHalf == 0 && whole.Bit(0) == 1) {
		whole.Add(whole, big.NewInt(1))
	}
	rounded := scaled.Quo(scaled.SetInt(whole), scale)

	original, isFloat := number.(Float)
	if !isFloat {
		return Int{rounded.Num()}
	}
	f, _ := rounded.Float64()

	return Float(math.Copysign(f, float64(original)))
}

// floatRepr returns the shortest text that reads back as f.
func floatRepr(f float64) string {
	if size := math.Abs(f); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.FormatFloat(f, 'e', -1, 64)
	}

	text := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}

	return text
}

// FloatDigits writes a float without its sign, for one of the types e E f F g G.
func (m *Meter) FloatDigits(f float64, kind byte, precision int) string {
	const maxPrecision = 300

	if precision < 0 {
		precision = 6
	}
	if precision > maxPrecision {
		Refuse("a float is written with more than the limit of %d digits", maxPrecision)
	}

	f = math.Abs(f)
	m.Step(slowSteps + precision + exponentSteps(f))

	switch kind {
	case 'f', 'F':
		return strconv.FormatFloat(f, 'f', precision, 64)
	case 'e', 'E':
		return strconv.FormatFloat(f, kind, precision, 64)
	case 'G':
		return strings.ToUpper(significant(f, max(precision, 1)))
	default:
		return significant(f, max(precision, 1))
	}
}

// significant writes f with a number of significant digits, less the zeros at their end.
func significant(f float64, digits int) string {
	text, exponentText, _ := strings.Cut(strconv.FormatFloat(f, 'e', digits-1, 64), "e")
	exponent, _ := strconv.Atoi(exponentText)

	suffix := "e" + exponentText
	if exponent >= -4 && exponent < digits {
		text = strconv.FormatFloat(f, 'f', digits-1-exponent, 64)
		suffix = ""
	}

	if strings.Contains(text, ".") {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}

	return text + suffix
}

// floatHex is the method hex.
func floatHex(c *Call) Value {
	const smallestNormal = 0x1p-1022

	f := ToFloat(c.Self)
	digits := 13
	switch {
	case f == 0:
		digits = 1
	case math.Abs(f) < smallestNormal:
		Unsupported("hex of a float as small as %v", f)
	}

	// Go pads the exponent to two digits.
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'x', digits, 64), "p")

	return Str(mantissa + "p" + exponent[:1] + strings.TrimPrefix(exponent[1:], "0"))
}
