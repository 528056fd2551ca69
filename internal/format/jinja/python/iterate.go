package python

import (
	"iter"
	"slices"
	"unicode/utf8"
)

// iteratorSize is the bytes that are charged for a Generator.
const iteratorSize = 384

// Next gives the next item of a sequence, or nil at its end.
type Next func() Value

// Generator is the result of a filter such as map. As in Python, it computes an
// item only when asked, gives each once, has no length, and is always true.
type Generator struct {
	start func() Next
	next  Next
	done  bool
}

// NewGenerator returns a generator that calls start when its first item is wanted.
func (m *Meter) NewGenerator(start func() Next) *Generator {
	m.Alloc(1, iteratorSize)

	return &Generator{start: start}
}

// Type implements Value.
func (*Generator) Type() string { return "a generator (add | list)" }

func (g *Generator) advance(m *Meter) Value {
	if g.done {
		return nil
	}

	m.Enter()
	defer m.Leave()

	if g.next == nil {
		g.next = g.start()
	}

	item := g.next()
	g.done = item == nil

	return item
}

// Iterate is Python's iter. Each item costs a step.
func (m *Meter) Iterate(v Value) Next {
	switch v := v.(type) {
	case Str, Markup:
		return m.iterateText(ToText(v))
	case *List:
		return m.count(func(i int) Value {
			if i >= len(v.items) {
				return nil
			}

			return v.items[i]
		})
	case *Dict:
		return m.iterateView(View{dict: v, part: "keys"}, false)
	case View:
		return m.iterateView(v, false)
	case *Generator:
		return func() Value { return v.advance(m) }
	}

	if !isBlank(v) {
		WrongType(v, "a string, a list or a dict")
	}

	return func() Value { return nil }
}

// count returns a Next that asks at for the items from 0 on.
func (m *Meter) count(at func(i int) Value) Next {
	i := -1

	return func() Value {
		m.Step(1)
		i++

		return at(i)
	}
}

func (m *Meter) iterateText(text string) Next {
	return m.count(func(int) Value {
		if text == "" {
			return nil
		}

		_, size := utf8.DecodeRuneInString(text)
		character := text[:size]
		text = text[size:]

		return Str(character)
	})
}

func (m *Meter) iterateView(view View, backwards bool) Next {
	changes := view.dict.changes

	return m.count(func(i int) Value {
		length := len(view.dict.entries)

		switch {
		case view.dict.changes != changes:
			Fail("a dict gains or loses a key during a loop over it")
		case i >= length:
			return nil
		case backwards:
			i = length - 1 - i
		}

		return view.at(m, i)
	})
}

// Backwards is Python's reversed.
func (m *Meter) Backwards(v Value) Next {
	switch v := v.(type) {
	case *Dict:
		return m.iterateView(View{dict: v, part: "keys"}, true)
	case View:
		return m.iterateView(v, true)
	case *List:
		last := len(v.items) - 1

		return m.count(func(i int) Value {
			if i > last || last-i >= len(v.items) {
				return nil
			}

			return v.items[last-i]
		})
	default:
		next := m.Iterate(m.Slice(v, None{}, None{}, NewInt(-1)))

		return m.count(func(int) Value {
			character := next()
			if character == nil {
				return nil
			}

			return TextLike(v, ToText(character))
		})
	}
}

// Each is Iterate for a range statement.
func (m *Meter) Each(v Value) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		next := m.Iterate(v)
		for item := next(); item != nil; item = next() {
			if !yield(item) {
				return
			}
		}
	}
}

// All yields the keys and values of the dict, in order.
func (d *Dict) All(m *Meter) iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		for _, e := range d.entries {
			m.Step(1)
			if !yield(e.key, RequireReadable(e.value)) {
				return
			}
		}
	}
}

// Collect is Python's list.
func (m *Meter) Collect(v Value) *List {
	list := m.NewList(Mutable)
	for item := range m.Each(v) {
		list.Append(m, item)
	}

	return list
}

// Unpack returns the items of a value that must have exactly count.
func (m *Meter) Unpack(v Value, count int) []Value {
	var items []Value
	for item := range m.Each(v) {
		items = append(items, item)
		if len(items) > count {
			break
		}
	}

	if len(items) != count {
		Fail("expected exactly %d items in %s", count, v.Type())
	}

	return items
}

// Sorted is Python's sorted.
func (m *Meter) Sorted(v Value, keyOf func(Value) Value, reverse bool) *List {
	list := m.Collect(v)

	m.Alloc(len(list.items), itemSize)
	keyed := make([]entry, len(list.items))
	for i, item := range list.items {
		keyed[i] = entry{key: keyOf(item), value: item}
	}

	slices.SortStableFunc(keyed, func(a, b entry) int {
		// The sort moves items more often than it compares them.
		m.Step(2)
		if reverse {
			return m.Order(b.key, a.key)
		}

		return m.Order(a.key, b.key)
	})

	for i, e := range keyed {
		list.items[i] = e.value
	}

	return list
}
