package filters

import "scoper/internal/format/jinja/python"

// These filters give a generator, and do nothing until its items are wanted.
func init() {
	register(map[string]python.Function{
		"map":        generatorFilter("*", mapItems),
		"select":     selectFilter(true, false),
		"reject":     selectFilter(false, false),
		"selectattr": selectFilter(true, true),
		"rejectattr": selectFilter(false, true),
		"unique":     generatorFilter("case_sensitive? attribute?", unique),
		"batch":      generatorFilter("linecount fill_with?", batch),
		"slice":      generatorFilter("slices fill_with?", slice),
		"items":      generatorFilter("", items),
		"reverse":    {Run: reverse},
	})
}

func generatorFilter(params string, start func(*python.Call) python.Next) python.Function {
	return python.Function{Params: params, Run: func(c *python.Call) python.Value {
		for _, arg := range c.Args.Keywords {
			if params == "*" && (arg.Name == "value" || arg.Name == "context") {
				python.Fail("this filter cannot take an argument named %s", arg.Name)
			}
		}

		// The generator keeps its arguments.
		c.NewList(python.Tuple, c.Args.Positional...)

		return c.NewGenerator(func() python.Next { return start(c) })
	}}
}

func noItems() python.Value { return nil }

// byName returns the filter or test that the first of some arguments names, with the others passed on.
func byName(c *python.Call, isTest bool, positional []python.Value) getter {
	name := python.ToText(positional[0])
	args := python.Args{Positional: positional[1:], Keywords: c.Args.Keywords}

	return func(item python.Value) python.Value { return Apply(c.Meter, name, isTest, item, args) }
}

func mapItems(c *python.Call) python.Next {
	if !python.Truth(c.Self) {
		return noItems
	}

	var convert getter
	if len(c.Args.Positional) > 0 {
		convert = byName(c, false, c.Args.Positional)
	} else {
		c.Bind("map", "attribute default?")
		convert = attributeGetter(c.Meter, c.Arg("attribute"), c.Arg("default"))
	}

	next := c.Iterate(c.Self)

	return func() python.Value {
		item := next()
		if item == nil {
			return nil
		}

		return convert(item)
	}
}

// keeping gives the items of the input that isKept accepts.
func keeping(c *python.Call, isKept func(python.Value) bool) python.Next {
	next := c.Iterate(c.Self)

	return func() python.Value {
		item := next()
		for item != nil && !isKept(item) {
			item = next()
		}

		return item
	}
}

// selectFilter returns the filter that keeps the items for which a test gives wanted.
func selectFilter(wanted, testsAttribute bool) python.Function {
	return generatorFilter("*", func(c *python.Call) python.Next {
		if !python.Truth(c.Self) {
			return noItems
		}

		positional := c.Args.Positional
		path := python.Value(python.None{})
		if testsAttribute {
			if len(positional) == 0 {
				python.Fail("selectattr and rejectattr need the name of an attribute")
			}
			path = positional[0]
			positional = positional[1:]
		}

		get := attributeGetter(c.Meter, path, python.None{})
		test := func(v python.Value) python.Value { return v }
		if len(positional) > 0 {
			test = byName(c, true, positional)
		}

		return keeping(c, func(item python.Value) bool { return python.Truth(test(get(item))) == wanted })
	})
}

func unique(c *python.Call) python.Next {
	keyOf := comparing(c, attributeOf(c))
	seen := c.NewDict()

	return keeping(c, func(item python.Value) bool {
		countBefore := python.Len(seen)
		seen.Set(c.Meter, keyOf(item), python.None{})

		return python.Len(seen) > countBefore
	})
}

// fill pads a list with the argument fill_with, if there is one.
func fill(c *python.Call, list *python.List, length int) {
	filler := c.Arg("fill_with")
	python.RequireUnshared(filler)

	for c.Has("fill_with") && python.Len(list) < length {
		list.Append(c.Meter, filler)
	}
}

func batch(c *python.Call) python.Next {
	size := c.Int("linecount", 0)
	if size < 1 {
		python.Unsupported("batches of fewer than one item")
	}

	next := c.Iterate(c.Self)
	ahead := next()

	return func() python.Value {
		if ahead == nil {
			return nil
		}

		row := c.NewList(python.Mutable)
		for ahead != nil && python.Len(row) < size {
			row.Append(c.Meter, ahead)
			ahead = next()
		}
		fill(c, row, size)

		return row
	}
}

// slice deals the items into columns, of which the first may have one item more.
func slice(c *python.Call) python.Next {
	all := c.Collect(c.Self)
	next := c.Iterate(all)

	columns := c.Int("slices", 0)
	if columns == 0 {
		python.Fail("slice needs at least one column")
	}
	height := python.Len(all) / columns
	longColumns := python.Len(all) % columns

	done := 0

	return func() python.Value {
		if done >= columns {
			return nil
		}

		column := c.NewList(python.Mutable)
		for range height {
			column.Append(c.Meter, next())
		}
		if done < longColumns {
			column.Append(c.Meter, next())
		}
		fill(c, column, height+1)
		done++

		return column
	}
}

func items(c *python.Call) python.Next {
	if python.IsUndefined(c.Self) {
		return noItems
	}

	return c.Iterate(inputDict(c).Items())
}

func reverse(c *python.Call) python.Value {
	switch c.Self.(type) {
	case python.Str, python.Markup:
		return c.Slice(c.Self, python.None{}, python.None{}, python.NewInt(-1))
	case *python.Generator:
		return c.Slice(c.Collect(c.Self), python.None{}, python.None{}, python.NewInt(-1))
	default:
		next := c.Backwards(c.Self)

		return c.NewGenerator(func() python.Next { return next })
	}
}
