package filters

import (
	"maps"
	"strings"

	"scoper/internal/format/jinja/python"
)

func init() {
	maps.Copy(tests, map[string]python.Function{
		"defined":   valueTest(func(v python.Value) bool { return !python.IsUndefined(v) }),
		"undefined": valueTest(python.IsUndefined),
		"none":      valueTest(is[python.None]),
		"boolean":   valueTest(is[python.Bool]),
		"true":      valueTest(func(v python.Value) bool { return v == python.Bool(true) }),
		"false":     valueTest(func(v python.Value) bool { return v == python.Bool(false) }),
		"integer":   valueTest(is[python.Int]),
		"float":     valueTest(is[python.Float]),
		"number":    valueTest(python.IsNumber),
		"string":    valueTest(isText),
		"mapping":   valueTest(is[*python.Dict]),
		"sequence":  valueTest(isSequence),
		"iterable":  valueTest(isIterable),
		"escaped":   valueTest(isEscaped),
		"callable":  valueTest(func(v python.Value) bool { return is[python.Callable](v) || python.IsUndefined(v) }),

		"filter": tableTest(filters),
		"test":   tableTest(tests),
		"lower":  methodTest("islower"),
		"upper":  methodTest("isupper"),

		"even":        {Run: func(c *python.Call) python.Value { return leaves(c, python.NewInt(2), 0) }},
		"odd":         {Run: func(c *python.Call) python.Value { return leaves(c, python.NewInt(2), 1) }},
		"divisibleby": {Params: "num", Run: func(c *python.Call) python.Value { return leaves(c, c.Arg("num"), 0) }},

		"sameas": {Params: "other", Run: isSame},
		"in": {Params: "seq", Run: func(c *python.Call) python.Value {
			return python.Bool(c.Compare("in", c.Self, c.Arg("seq")))
		}},
	})

	// Each line has an operator, and then its other names.
	for _, line := range []string{"== eq equalto", "!= ne", "< lt lessthan", "<= le", "> gt greaterthan", ">= ge"} {
		names := strings.Fields(line)
		for _, name := range names {
			tests[name] = comparisonTest(names[0])
		}
	}
}

func is[T python.Value](v python.Value) bool {
	_, ok := v.(T)

	return ok
}

func valueTest(holds func(python.Value) bool) python.Function {
	return python.Function{Run: func(c *python.Call) python.Value { return python.Bool(holds(c.Self)) }}
}

func comparisonTest(operator string) python.Function {
	return python.Function{Params: "other /", Run: func(c *python.Call) python.Value {
		return python.Bool(c.Compare(operator, c.Self, c.Arg("other")))
	}}
}

func methodTest(name string) python.Function {
	return python.Function{Run: func(c *python.Call) python.Value { return c.CallMethod(asText(c), name) }}
}

func tableTest(table map[string]python.Function) python.Function {
	return valueTest(func(v python.Value) bool {
		_, found := table[python.ToText(v)]

		return found
	})
}

func isText(v python.Value) bool { return is[python.Str](v) || is[python.Markup](v) }

// requirePlain refuses objects such as loop, some of which Python counts as sequences or as escaped.
func requirePlain(v python.Value) {
	if is[python.Object](v) || is[python.Builtin](v) {
		python.Unsupported("this test on %s", v.Type())
	}
}

func isSequence(v python.Value) bool {
	requirePlain(v)

	if undefined, ok := v.(python.Undefined); ok {
		return undefined.Blank
	}

	return isText(v) || is[*python.List](v) || is[*python.Dict](v)
}

func isIterable(v python.Value) bool {
	python.RequireDefined(v)

	return isSequence(v) || is[python.View](v) || is[*python.Generator](v)
}

func isEscaped(v python.Value) bool {
	requirePlain(v)

	return python.IsMarkup(v)
}

// leaves reports whether dividing the input leaves a remainder.
func leaves(c *python.Call, divisor python.Value, remainder int) python.Value {
	return python.Bool(c.Equal(c.Binary("%", c.Self, divisor), python.NewInt(remainder)))
}

// isSame is Python's `is`. Whether two equal strings or numbers are one object
// is up to Python, apart from the smallest whole numbers.
func isSame(c *python.Call) python.Value {
	a := c.Self
	b := c.Arg("other")

	if a.Type() != b.Type() {
		return python.Bool(false)
	}

	switch a := a.(type) {
	case python.None, python.Bool, *python.Dict:
		return python.Bool(a == b)
	case *python.List:
		if a.Kind == python.Mutable {
			return python.Bool(python.Value(a) == b)
		}
	case python.Int:
		if a.Sign() >= 0 && a.BitLen() <= 8 {
			return python.Bool(c.Equal(a, b))
		}
	}

	if c.Equal(a, b) {
		python.Unsupported("sameas for %s; use ==", a.Type())
	}

	return python.Bool(false)
}
