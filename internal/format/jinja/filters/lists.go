package filters

import (
	"strings"

	"scoper/internal/format/jinja/python"
)

// These filters read a sequence at once.
func init() {
	length := python.Function{Run: func(c *python.Call) python.Value { return python.NewInt(python.Len(c.Self)) }}

	register(map[string]python.Function{
		"length":   length,
		"count":    length,
		"list":     {Run: func(c *python.Call) python.Value { return c.Collect(c.Self) }},
		"first":    {Run: func(c *python.Call) python.Value { return firstOf(c.Iterate(c.Self)()) }},
		"last":     {Run: func(c *python.Call) python.Value { return firstOf(c.Backwards(c.Self)()) }},
		"join":     {Params: "d? attribute?", Run: join},
		"sum":      {Params: "attribute? start?", Run: sum},
		"min":      extremeFilter("<"),
		"max":      extremeFilter(">"),
		"sort":     {Params: "reverse? case_sensitive? attribute?", Run: sortItems},
		"dictsort": {Params: "case_sensitive? by? reverse?", Run: sortDict},
		"groupby":  {Params: "attribute default? case_sensitive?", Run: groupBy},
	})
}

// firstOf returns an item, or Undefined for the nil at the end of a sequence.
func firstOf(item python.Value) python.Value {
	if item == nil {
		return python.Undefined{Name: "the item of an empty list"}
	}

	return item
}

// getter gives a part of an item.
type getter func(item python.Value) python.Value

// attributeGetter follows a path such as "spec.ports.0". The path None gives the
// item itself. Unless fallback is None, it replaces each part that is undefined.
func attributeGetter(m *python.Meter, path, fallback python.Value) getter {
	keys := m.NewList(python.Mutable)

	if text, isText := python.AsText(path); isText {
		for part := range m.Each(m.CallMethod(python.Str(text), "split", python.Str("."))) {
			if python.Truth(m.CallMethod(part, "isdigit")) {
				part, _ = m.ParseInt(python.ToText(part), 10)
			}
			keys.Append(m, part)
		}
	} else if path != (python.None{}) {
		keys.Append(m, path)
	}

	return func(item python.Value) python.Value {
		for key := range m.Each(keys) {
			item = m.Item(item, key)
			if python.IsUndefined(item) && fallback != (python.None{}) {
				item = fallback
			}
		}

		return item
	}
}

// attributeOf is the getter of the argument attribute.
func attributeOf(c *python.Call) getter {
	return attributeGetter(c.Meter, c.Arg("attribute"), python.None{})
}

// comparing turns the strings that get gives into lower case, unless the argument case_sensitive is true.
func comparing(c *python.Call, get getter) getter {
	if c.Flag("case_sensitive") {
		return get
	}

	return func(item python.Value) python.Value {
		key := get(item)
		if text, isText := python.AsText(key); isText {
			return python.Str(c.Lower(text))
		}

		return key
	}
}

func join(c *python.Call) python.Value {
	get := attributeOf(c)
	between := c.String(c.ArgOr("d", python.Str("")))

	out := c.NewBuilder()
	separator := ""
	for item := range c.Each(c.Self) {
		out.Write(separator, c.String(get(item)))
		separator = between
	}

	return out.Str()
}

func sum(c *python.Call) python.Value {
	get := attributeOf(c)

	total := c.ArgOr("start", python.NewInt(0))
	if _, isText := python.AsText(total); isText {
		python.Fail("sum does not add strings; use join")
	}

	for item := range c.Each(c.Self) {
		total = c.Binary("+", total, get(item))
	}

	return total
}

// extremeFilter returns the filter that finds the first item which no other beats by an operator.
func extremeFilter(beats string) python.Function {
	return python.Function{Params: "case_sensitive? attribute?", Run: func(c *python.Call) python.Value {
		keyOf := comparing(c, attributeOf(c))

		var best, bestKey python.Value
		for item := range c.Each(c.Self) {
			key := keyOf(item)
			if best == nil || c.Compare(beats, key, bestKey) {
				best = item
				bestKey = key
			}
		}

		return firstOf(best)
	}}
}

// sortItems takes several attributes, with commas between them.
func sortItems(c *python.Call) python.Value {
	var getters []getter
	if paths, isText := python.AsText(c.Arg("attribute")); isText {
		for path := range strings.SplitSeq(paths, ",") {
			getters = append(getters, comparing(c, attributeGetter(c.Meter, python.Str(path), python.None{})))
		}
	} else {
		getters = append(getters, comparing(c, attributeOf(c)))
	}

	keyOf := func(item python.Value) python.Value {
		key := c.NewList(python.Mutable)
		for _, get := range getters {
			key.Append(c.Meter, get(item))
		}

		return key
	}

	return c.Sorted(c.Self, keyOf, c.Int("reverse", 0) != 0)
}

func inputDict(c *python.Call) *python.Dict {
	dict, isDict := c.Self.(*python.Dict)
	if !isDict {
		python.WrongType(c.Self, "a dict")
	}

	return dict
}

func sortDict(c *python.Call) python.Value {
	by := python.ToText(c.ArgOr("by", python.Str("key")))
	index, isKnown := map[string]int{"key": 0, "value": 1}[by]
	if !isKnown {
		python.Fail("dictsort sorts by key or by value, and not by %.40q", by)
	}

	keyOf := comparing(c, attributeGetter(c.Meter, python.NewInt(index), python.None{}))

	return c.Sorted(inputDict(c).Items(), keyOf, c.Int("reverse", 0) != 0)
}

func groupBy(c *python.Call) python.Value {
	get := attributeGetter(c.Meter, c.Arg("attribute"), c.Arg("default"))
	keyOf := comparing(c, get)

	groups := c.NewList(python.Mutable)

	var members *python.List
	var groupKey python.Value
	for item := range c.Each(c.Sorted(c.Self, keyOf, false)) {
		key := keyOf(item)
		if members == nil || !c.Equal(groupKey, key) {
			members = c.NewList(python.Mutable)
			groupKey = key

			group := c.NewList(python.Tuple, get(item), members)
			group.Fields = []string{"grouper", "list"}
			groups.Append(c.Meter, group)
		}
		members.Append(c.Meter, item)
	}

	return groups
}
