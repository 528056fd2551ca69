package filters

import (
	"fmt"

	"scoper/internal/format/jinja/python"
)

var globals = map[string]python.Function{
	"range":     {Params: "first second? step? /", Run: newRange},
	"dict":      {Params: "*", Run: func(c *python.Call) python.Value { return c.DictOf(c.Args) }},
	"namespace": {Params: "*", Run: func(c *python.Call) python.Value { return Namespace{Values: c.DictOf(c.Args)} }},
	"cycler":    {Params: "*", Run: newCycler},
	"joiner":    {Params: "sep?", Run: newJoiner},
	"lipsum":    {Params: "*", Run: refuseRandom("lipsum")},
}

// Global returns a function that every template has, or nil.
func Global(name string) python.Value {
	function, found := globals[name]
	if !found {
		return nil
	}

	return python.Builtin{Name: name, Function: function}
}

// newRange makes all its numbers at once, so that a range costs what a loop over it would.
func newRange(c *python.Call) python.Value {
	start := 0
	stop := c.Int("first", 0)
	if len(c.Args.Positional) > 1 {
		start = stop
		stop = c.Int("second", 0)
	}

	step := c.Int("step", 1)
	if step == 0 {
		python.Fail("the step of a range cannot be zero")
	}

	numbers := c.NewList(python.Range)
	for n := start; (step > 0 && n < stop) || (step < 0 && n > stop); n += step {
		numbers.Append(c.Meter, python.NewInt(n))
	}

	numbers.Printed = fmt.Sprintf("range(%d, %d)", start, stop)
	if step != 1 {
		numbers.Printed = fmt.Sprintf("range(%d, %d, %d)", start, stop, step)
	}

	return numbers
}

// Namespace is the one value whose attributes a template can assign.
type Namespace struct{ Values *python.Dict }

// Type implements python.Value.
func (Namespace) Type() string { return "a namespace" }

// Attribute implements python.Object.
func (n Namespace) Attribute(m *python.Meter, name string) python.Value {
	if value, found := n.Values.Get(m, python.Str(name)); found {
		return value
	}

	return python.Undefined{Name: name}
}

// cycler gives its items in turn, without end.
type cycler struct {
	items    *python.List
	position int
}

func newCycler(c *python.Call) python.Value {
	if len(c.Args.Positional) == 0 || len(c.Args.Keywords) > 0 {
		python.Fail("cycler takes one or more values, without names")
	}

	return &cycler{items: c.NewList(python.Tuple, c.Args.Positional...)}
}

func (*cycler) Type() string { return "a cycler" }

func (y *cycler) Attribute(m *python.Meter, name string) python.Value {
	current := func() python.Value { return m.Item(y.items, python.NewInt(y.position)) }

	switch name {
	case "current":
		return current()
	case "next":
		return python.NewMethod(name, "", func(*python.Call) python.Value {
			item := current()
			y.position = (y.position + 1) % python.Len(y.items)

			return item
		})
	case "reset":
		return python.NewMethod(name, "", func(*python.Call) python.Value {
			y.position = 0

			return python.None{}
		})
	default:
		return python.NoAttribute(y, name)
	}
}

// newJoiner returns a function that gives nothing the first time, and then the separator.
func newJoiner(c *python.Call) python.Value {
	separator := c.ArgOr("sep", python.Str(", "))
	next := python.Value(python.Str(""))

	return python.NewMethod("joiner", "", func(*python.Call) python.Value {
		result := next
		next = separator

		return result
	})
}
