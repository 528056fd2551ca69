package python

import (
	"maps"
	"math/big"
	"math/bits"
	"slices"
)

// The tables are filled by init, because a method may look up another.
var textMethods, listMethods, tupleMethods, dictMethods, intMethods, floatMethods map[string]Function

func init() {
	tupleMethods = map[string]Function{
		"count": {Params: "value /", Run: countItems},
		"index": {Params: "value /", Run: func(c *Call) Value { return NewInt(indexOfItem(c)) }},
	}

	listMethods = map[string]Function{
		"count": tupleMethods["count"],
		"index": tupleMethods["index"],
		"copy":  {Run: func(c *Call) Value { return c.Collect(c.Self) }},
		"pop":   {Params: "index? /", Run: popItem},

		"append":  changeList("value /", func(c *Call, l *List) { l.Append(c.Meter, c.Arg("value")) }),
		"clear":   changeList("", func(_ *Call, l *List) { l.items = nil }),
		"extend":  changeList("items /", extend),
		"insert":  changeList("index value /", insert),
		"remove":  changeList("value /", func(c *Call, l *List) { l.removeAt(c.Meter, indexOfItem(c)) }),
		"reverse": changeList("", reverse),
		"sort":    changeList("", sortInPlace),
	}

	dictMethods = map[string]Function{
		"keys":       viewMethod("keys"),
		"values":     viewMethod("values"),
		"items":      viewMethod("items"),
		"get":        {Params: "key default? /", Run: getKey},
		"pop":        {Params: "key default? /", Run: popKey},
		"setdefault": {Params: "key default? /", Run: setDefault},
		"update":     {Params: "*", Run: update},
		"clear":      {Run: clearDict},
		"copy":       {Run: func(c *Call) Value { return c.DictOf(Args{Positional: []Value{c.Self}}) }},
	}

	intMethods = map[string]Function{
		"bit_length":       {Run: func(c *Call) Value { return NewInt(Truncate(c.Self).BitLen()) }},
		"bit_count":        {Run: bitCount},
		"as_integer_ratio": {Run: integerRatio},
	}

	floatMethods = map[string]Function{
		"is_integer":       {Run: func(c *Call) Value { return Bool(exact(c.Self).IsInt()) }},
		"as_integer_ratio": {Run: integerRatio},
		"hex":              {Run: floatHex},
	}
}

// MethodNames lists the methods of all types, in order.
func MethodNames() []string {
	var names []string
	for _, table := range []map[string]Function{textMethods, listMethods, dictMethods, intMethods, floatMethods} {
		names = slices.AppendSeq(names, maps.Keys(table))
	}
	slices.Sort(names)

	return slices.Compact(names)
}

// changeList returns a method that changes a list, and gives None.
func changeList(params string, change func(*Call, *List)) Function {
	return Function{Params: params, Run: func(c *Call) Value {
		change(c, c.Self.(*List))

		return None{}
	}}
}

func countItems(c *Call) Value {
	count := 0
	for item := range c.Each(c.Self) {
		if c.Equal(item, c.Arg("value")) {
			count++
		}
	}

	return NewInt(count)
}

func indexOfItem(c *Call) int {
	i := slices.IndexFunc(c.Self.(*List).items, func(item Value) bool { return c.Equal(item, c.Arg("value")) })
	if i < 0 {
		Fail("the value is not in the list")
	}

	return i
}

func (l *List) removeAt(m *Meter, i int) {
	m.Step(len(l.items) - i)
	l.items = slices.Delete(l.items, i, i+1)
}

func popItem(c *Call) Value {
	list := c.Self.(*List)

	i, exists := indexIn(len(list.items), c.Int("index", -1))
	if !exists {
		Fail("the list has no such item to pop")
	}

	item := list.items[i]
	list.removeAt(c.Meter, i)

	return item
}

func extend(c *Call, list *List) {
	items := c.Arg("items")
	if items == Value(list) {
		items = c.Collect(items)
	}

	for item := range c.Each(items) {
		list.Append(c.Meter, item)
	}
}

func insert(c *Call, list *List) {
	i := bound(NewInt(c.Int("index", 0)), len(list.items), 0, 0)

	c.Step(len(list.items) - i)
	c.Alloc(1, itemSize)
	list.items = slices.Insert(list.items, i, c.Arg("value"))
}

func reverse(c *Call, list *List) {
	c.Step(len(list.items))
	slices.Reverse(list.items)
}

func sortInPlace(c *Call, list *List) {
	list.items = c.Sorted(list, func(item Value) Value { return item }, false).items
}

func viewMethod(part string) Function {
	return Function{Run: func(c *Call) Value { return View{dict: c.Self.(*Dict), part: part} }}
}

func getKey(c *Call) Value {
	if value, found := c.Self.(*Dict).Get(c.Meter, c.Arg("key")); found {
		return value
	}

	return c.Arg("default")
}

func popKey(c *Call) Value {
	if value, found := c.Self.(*Dict).Pop(c.Meter, c.Arg("key")); found {
		return value
	}

	fallback := c.ArgOr("default", nil)
	if fallback == nil {
		Fail("the dict has no key %.40s to pop", c.Repr(c.Arg("key")))
	}

	return fallback
}

func setDefault(c *Call) Value {
	value := getKey(c)
	c.Self.(*Dict).Set(c.Meter, c.Arg("key"), value)

	return value
}

func update(c *Call) Value {
	c.Self.(*Dict).Update(c.Meter, c.DictOf(c.Args))

	return None{}
}

func clearDict(c *Call) Value {
	dict := c.Self.(*Dict)
	*dict = Dict{index: map[hash]int{}, changes: dict.changes + 1}

	return None{}
}

// DictOf is Python's dict.
func (m *Meter) DictOf(args Args) *Dict {
	if len(args.Positional) > 1 {
		Fail("a dict is made from no more than one argument without a name")
	}

	dict := m.NewDict()
	for _, from := range args.Positional {
		dict.Update(m, from)
	}
	for _, arg := range args.Keywords {
		dict.Set(m, Str(arg.Name), arg.Value)
	}

	return dict
}

func bitCount(c *Call) Value {
	count := 0
	for _, word := range Truncate(c.Self).Bits() {
		count += bits.OnesCount(uint(word))
	}

	return NewInt(count)
}

func integerRatio(c *Call) Value {
	c.Step(slowSteps)
	ratio, _ := exact(c.Self).Rat(nil)

	return c.NewList(Tuple, c.made(Int{ratio.Num()}), c.made(Int{new(big.Int).Set(ratio.Denom())}))
}
