package python

import (
	"cmp"
	"strings"
)

// Compare applies one of == != < <= > >= in, and `not in`.
func (m *Meter) Compare(operator string, a, b Value) bool {
	switch operator {
	case "==":
		return m.Equal(a, b)
	case "!=":
		return !m.Equal(a, b)
	case "in":
		return m.contains(b, a)
	case "not in":
		return !m.contains(b, a)
	case "<":
		return m.Order(a, b) < 0
	case "<=":
		return m.Order(a, b) <= 0
	case ">":
		return m.Order(a, b) > 0
	default:
		return m.Order(a, b) >= 0
	}
}

// Equal is Python's ==.
func (m *Meter) Equal(a, b Value) bool {
	RequireDefined(a, b)
	m.read(a)

	switch a := a.(type) {
	case None:
		return b == None{}
	case Bool, Int, Float:
		return IsNumber(b) && orderNumbers(a, b) == 0
	case Str, Markup:
		text, isText := AsText(b)

		return isText && ToText(a) == text
	case *List:
		other, isList := b.(*List)

		return isList && m.equalLists(a, other)
	case *Dict:
		other, isDict := b.(*Dict)

		return isDict && m.equalDicts(a, other)
	}

	switch b.(type) {
	case None, Bool, Int, Float, Str, Markup, *List, *Dict:
	default:
		Unsupported("comparing %s with %s", a.Type(), b.Type())
	}

	return false
}

func (m *Meter) equalLists(a, b *List) bool {
	if a.Kind != b.Kind {
		return false
	}

	// Python compares the items of tuples even if their lengths differ, and so may fail.
	if a.Kind != Tuple && len(a.items) != len(b.items) {
		return false
	}

	return m.commonPrefix(a, b) == max(len(a.items), len(b.items))
}

// commonPrefix counts the items that are equal at the start of two lists.
func (m *Meter) commonPrefix(a, b *List) int {
	m.Enter()
	defer m.Leave()

	count := 0
	for count < min(len(a.items), len(b.items)) && m.Equal(a.items[count], b.items[count]) {
		count++
	}

	return count
}

func (m *Meter) equalDicts(a, b *Dict) bool {
	if len(a.entries) != len(b.entries) {
		return false
	}

	m.Enter()
	defer m.Leave()

	for key, value := range a.All(m) {
		other, found := b.Get(m, key)
		if !found || !m.Equal(value, other) {
			return false
		}
	}

	return true
}

// Order returns the sign of a - b. It fails for values that Python cannot order.
func (m *Meter) Order(a, b Value) int {
	RequireDefined(a, b)
	m.read(a)

	if IsNumber(a) && IsNumber(b) {
		return orderNumbers(a, b)
	}

	textA, isTextA := AsText(a)
	textB, isTextB := AsText(b)
	if isTextA && isTextB {
		return strings.Compare(textA, textB)
	}

	listA, isListA := a.(*List)
	listB, isListB := b.(*List)
	if !isListA || !isListB || listA.Kind != listB.Kind || listA.Kind == Range {
		Fail("%s and %s have no order", a.Type(), b.Type())
	}

	i := m.commonPrefix(listA, listB)
	if i == len(listA.items) || i == len(listB.items) {
		return cmp.Compare(len(listA.items), len(listB.items))
	}

	m.Enter()
	defer m.Leave()

	return m.Order(listA.items[i], listB.items[i])
}

func orderNumbers(a, b Value) int {
	intA, isIntA := AsInt(a)
	intB, isIntB := AsInt(b)
	if isIntA && isIntB {
		return intA.Cmp(intB)
	}

	return exact(a).Cmp(exact(b))
}

// contains is Python's `item in container`.
func (m *Meter) contains(container, item Value) bool {
	switch container := container.(type) {
	case Str, Markup:
		m.read(container)

		return strings.Contains(ToText(container), ToText(item))
	case *Dict:
		_, found := container.Get(m, item)

		return found
	case View:
		if container.part == "keys" {
			return m.contains(container.dict, item)
		}

		// Python looks up the pair's key, which fails if that can be no key.
		pair, isList := item.(*List)
		if container.part == "items" && isList && len(pair.items) == 2 {
			m.hash(pair.items[0])
		}
	}

	for candidate := range m.Each(container) {
		if m.Equal(candidate, item) {
			return true
		}
	}

	return false
}
