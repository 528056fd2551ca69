// Package filters holds Jinja's filters, tests and global functions.
//
// Each is a [python.Function] in a table, and can be run only through its Call
// method, which charges it. To add one, register it in the file of its kind, and
// give it a line in the generator of e2e/jinja. TestEveryFunctionIsBounded finds
// it by itself.
package filters

import (
	"maps"
	"slices"

	"scoper/internal/finding"
	"scoper/internal/format/jinja/python"
)

// The tables are filled by init, because filters such as map look up others.
var (
	filters = map[string]python.Function{}
	tests   = map[string]python.Function{}
)

func register(more map[string]python.Function) { maps.Copy(filters, more) }

// Find returns a filter or a test, and fails if there is none of that name.
func Find(name string, isTest bool) python.Builtin {
	table := filters
	kind := "filter"
	if isTest {
		table = tests
		kind = "test"
	}

	function, found := table[name]
	if !found {
		name = python.Substring(name, 0, 40)
		python.Fail("there is no %s named %s%s", kind, name, finding.DidYouMean(name, Names(isTest)))
	}

	return python.Builtin{Name: name, Function: function}
}

// Names lists the filters or the tests, in order.
func Names(isTest bool) []string {
	if isTest {
		return slices.Sorted(maps.Keys(tests))
	}

	return slices.Sorted(maps.Keys(filters))
}

// Apply runs a filter or a test.
func Apply(m *python.Meter, name string, isTest bool, input python.Value, args python.Args) python.Value {
	builtin := Find(name, isTest)
	builtin.Self = input

	return builtin.Call(m, args)
}

func init() {
	register(map[string]python.Function{
		"default": {Params: "default_value? boolean?", Run: withDefault},
		"d":       {Params: "default_value? boolean?", Run: withDefault},
		"attr":    {Params: "name", Run: func(c *python.Call) python.Value { return c.OwnAttribute(c.Self, c.Text("name")) }},
		"random":  {Params: "*", Run: refuseRandom("random")},
	})
}

func withDefault(c *python.Call) python.Value {
	if python.IsUndefined(c.Self) || (c.Flag("boolean") && !python.Truth(c.Self)) {
		return c.ArgOr("default_value", python.Str(""))
	}

	return c.Self
}

func refuseRandom(name string) func(*python.Call) python.Value {
	return func(*python.Call) python.Value {
		python.Refuse("%s would give another render on each run; write a fixed value", name)

		return nil
	}
}
