package jinja

import (
	"scoper/internal/format/jinja/filters"
	"scoper/internal/format/jinja/python"
	"scoper/internal/format/jinja/syntax"
)

// loop is a running for tag, and the value of the variable loop. As in Jinja it
// takes items only when it needs them, so that its filter sees what the body has changed.
type loop struct {
	expander *expander
	tag      *syntax.For
	// around is the frame that holds the tag.
	around *frame
	depth  int

	items python.Value
	// next is nil once the items are used up.
	next python.Next
	// ahead holds the items that were taken before their round.
	ahead []python.Value

	round    int // from 1
	length   int // 0 until it is asked for
	previous python.Value
	current  python.Value
	// lastChanged holds the arguments of the last call of changed.
	lastChanged python.Value
}

// runLoop runs a for tag over items. depth counts the recursive calls of loop.
func (x *expander) runLoop(f *frame, tag *syntax.For, items python.Value, out *python.Builder, depth int) {
	l := &loop{expander: x, tag: tag, around: f, depth: depth, items: items, next: x.Iterate(items)}

	for l.advance() {
		x.inside(f, tag.Body.Scope, out, func(inner *frame) {
			inner.provide("loop", l)
			x.assign(inner, tag.Target, l.current)
			x.execute(inner, tag.Body.Statements)
		})
	}

	if l.round == 0 && tag.Else.Scope != nil {
		x.runBody(f, tag.Else, out)
	}
}

func (l *loop) advance() bool {
	if !l.hasMore() {
		return false
	}

	l.round++
	l.previous = l.current
	l.current = l.ahead[0]
	l.ahead = l.ahead[1:]

	return true
}

func (l *loop) hasMore() bool { return len(l.ahead) > 0 || l.takeItem() }

// takeItem adds the next item that passes the filter to ahead, and reports whether there was one.
func (l *loop) takeItem() bool {
	x := l.expander

	for l.next != nil {
		item := l.next()
		if item == nil {
			l.next = nil
			break
		}

		passes := true
		if l.tag.Filter != nil {
			x.inside(l.around, l.tag.FilterScope, nil, func(inner *frame) {
				item = x.assign(inner, l.tag.Target, item)
				passes = python.Truth(x.eval(inner, l.tag.Filter))
			})
		}

		if passes {
			x.Alloc(1, nameSize)
			l.ahead = append(l.ahead, item)

			return true
		}
	}

	return false
}

func (l *loop) countItems() int {
	if l.length > 0 {
		return l.length
	}

	if _, isGenerator := l.items.(*python.Generator); !isGenerator && l.tag.Filter == nil {
		l.length = python.ToInt(filters.Apply(l.expander.Meter, "length", false, l.items, python.Args{}))

		return l.length
	}

	for l.next != nil {
		l.takeItem()
	}
	l.length = l.round + len(l.ahead)

	return l.length
}

func (*loop) Type() string { return "a loop" }

func (l *loop) Attribute(_ *python.Meter, name string) python.Value {
	switch name {
	case "index":
		return python.NewInt(l.round)
	case "index0":
		return python.NewInt(l.round - 1)
	case "revindex":
		return python.NewInt(l.countItems() - l.round + 1)
	case "revindex0":
		return python.NewInt(l.countItems() - l.round)
	case "length":
		return python.NewInt(l.countItems())
	case "depth":
		return python.NewInt(l.depth + 1)
	case "depth0":
		return python.NewInt(l.depth)
	case "first":
		return python.Bool(l.round == 1)
	case "last":
		return python.Bool(!l.hasMore())
	case "previtem":
		if l.round == 1 {
			return python.Undefined{Name: name}
		}

		return l.previous
	case "nextitem":
		if !l.hasMore() {
			return python.Undefined{Name: name}
		}

		return l.ahead[0]
	case "cycle":
		return python.NewMethod(name, "*", l.cycle)
	case "changed":
		return python.NewMethod(name, "*", l.changed)
	default:
		return python.NoAttribute(l, name)
	}
}

func (l *loop) cycle(c *python.Call) python.Value {
	choices := c.Args.Positional
	if len(choices) == 0 || len(c.Args.Keywords) > 0 {
		python.Fail("loop.cycle takes one or more values, without names")
	}

	return choices[(l.round-1)%len(choices)]
}

func (l *loop) changed(c *python.Call) python.Value {
	if len(c.Args.Keywords) > 0 {
		python.Fail("loop.changed takes values without names")
	}

	values := c.NewList(python.Tuple, c.Args.Positional...)
	if l.lastChanged != nil && c.Equal(l.lastChanged, values) {
		return python.Bool(false)
	}
	l.lastChanged = values

	return python.Bool(true)
}

// Call runs the body of a recursive loop over other items, and returns its text.
func (l *loop) Call(m *python.Meter, args python.Args) python.Value {
	if !l.tag.Recursive || len(args.Positional) != 1 || len(args.Keywords) > 0 {
		python.Fail("only a loop that is marked recursive can be called, with one list")
	}
	l.around.requireRunning()

	// After extends, the text of the body is dropped here too.
	l.around.output()

	out := m.NewBuilder()
	l.expander.runLoop(l.around, l.tag, args.Positional[0], out, l.depth+1)

	return out.Str()
}
