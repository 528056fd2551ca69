package filters

import (
	"math"
	"math/big"
	"strings"

	"scoper/internal/format/jinja/python"
)

func init() {
	register(map[string]python.Function{
		"abs":            {Run: absolute},
		"int":            {Params: "default? base?", Run: toInt},
		"float":          {Params: "default?", Run: toFloat},
		"round":          {Params: "precision? method?", Run: round},
		"filesizeformat": {Params: "binary?", Run: fileSize},
	})
}

func absolute(c *python.Call) python.Value {
	if n, isInt := python.AsInt(c.Self); isInt {
		return python.Int{Int: new(big.Int).Abs(n)}
	}

	return python.Float(math.Abs(python.ToFloat(c.Self)))
}

// asFloat reports whether the input is a number, or a string that spells one.
func asFloat(c *python.Call) (python.Float, bool) {
	python.RequireDefined(c.Self)

	if text, isText := python.AsText(c.Self); isText {
		return c.ParseFloat(text)
	}
	if !python.IsNumber(c.Self) {
		return 0, false
	}

	return python.Float(python.ToFloat(c.Self)), true
}

func toFloat(c *python.Call) python.Value {
	if f, ok := asFloat(c); ok {
		return f
	}

	return c.ArgOr("default", python.Float(0))
}

func toInt(c *python.Call) python.Value {
	if python.IsNumber(c.Self) {
		return python.Truncate(c.Self)
	}

	if text, isText := python.AsText(c.Self); isText {
		if n, ok := c.ParseInt(text, c.Int("base", 10)); ok {
			return n
		}

		// Python reads this as a float, which no whole number is near.
		if strings.EqualFold(text, "nan") {
			return c.ArgOr("default", python.NewInt(0))
		}
	}
	if f, ok := asFloat(c); ok {
		return python.Truncate(f)
	}

	return c.ArgOr("default", python.NewInt(0))
}

func round(c *python.Call) python.Value {
	precision := c.Int("precision", 0)

	var toWhole func(float64) float64
	switch method := python.ToText(c.ArgOr("method", python.Str("common"))); method {
	case "common":
		return c.Round(c.Self, precision)
	case "ceil":
		toWhole = math.Ceil
	case "floor":
		toWhole = math.Floor
	default:
		python.Fail("round takes common, ceil or floor, and not %.40q", method)
	}

	if !python.IsNumber(c.Self) {
		python.WrongType(c.Self, "a number")
	}

	scale := c.Binary("**", python.NewInt(10), python.NewInt(precision))
	scaled := c.Binary("*", c.Self, scale)
	if f, isFloat := scaled.(python.Float); isFloat {
		scaled = python.Truncate(python.Float(toWhole(float64(f))))
	}

	return c.Binary("/", scaled, scale)
}

func fileSize(c *python.Call) python.Value {
	size, ok := asFloat(c)
	if !ok {
		python.WrongType(c.Self, "a number")
	}

	base := python.NewInt(1000)
	units := []string{"kB", "MB", "GB", "TB", "PB", "EB", "ZB", "YB"}
	if c.Flag("binary") {
		base = python.NewInt(1024)
		units = []string{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB", "ZiB", "YiB"}
	}

	switch {
	case size == 1:
		return python.Str("1 Byte")
	case c.Order(size, base) < 0:
		return python.Str(c.String(python.Truncate(size)) + " Bytes")
	}

	nextUnit := c.Binary("*", base, base)
	for len(units) > 1 && c.Order(size, nextUnit) >= 0 {
		nextUnit = c.Binary("*", nextUnit, base)
		units = units[1:]
	}
	amount := c.Binary("/", c.Binary("*", base, size), nextUnit)

	return python.Str(c.FloatDigits(python.ToFloat(amount), 'f', 1) + " " + units[0])
}
