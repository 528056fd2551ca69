package python

import (
	"math/big"
	"slices"
	"strconv"
	"time"
)

// These are the bytes that are charged for collections, with the small values in them.
const (
	listSize  = 96
	itemSize  = 64
	dictSize  = 384
	entrySize = 192
)

// ListKind tells apart the sequences of Python that a List stands for.
type ListKind string

// These are the kinds. Only a Mutable list can change.
const (
	Mutable ListKind = "a list"
	Tuple   ListKind = "a tuple"
	Range   ListKind = "a range"
)

// List is a sequence of values.
type List struct {
	Kind ListKind
	// Fields names the items of a tuple that has attributes.
	Fields []string
	// Printed is how a Range prints, if that is known.
	Printed string

	items []Value
}

// NewList returns a sequence of the items.
func (m *Meter) NewList(kind ListKind, items ...Value) *List {
	m.Step(len(items))
	m.Alloc(1, listSize)
	m.Alloc(len(items), itemSize)

	return &List{Kind: kind, items: slices.Clone(items)}
}

// Type implements Value.
func (l *List) Type() string { return string(l.Kind) }

// Append adds an item.
func (l *List) Append(m *Meter, item Value) {
	m.Step(1)
	m.Alloc(1, itemSize)
	l.items = append(l.items, item)
}

// Dict is a mapping that keeps the order in which its keys were first set.
type Dict struct {
	entries []entry
	index   map[hash]int
	// changes counts the keys that were added or removed.
	changes int
}

type entry struct {
	key   Value
	value Value
	hash  hash
}

// Unreadable stands for a value that scoper cannot give as Python would. It may only
// be the value of a key in a Dict, which refuses the template that reads it.
type Unreadable struct {
	// What completes "scoper does not support".
	What string
}

// Type implements Value.
func (Unreadable) Type() string { return "an unsupported value" }

// RequireReadable returns v, and refuses the template if that is Unreadable.
func RequireReadable(v Value) Value {
	if unreadable, ok := v.(Unreadable); ok {
		Unsupported("%s", unreadable.What)
	}

	return v
}

// hash is equal for the keys that Python takes for equal, such as 1, 1.0 and true.
type hash struct {
	kind string
	text string
}

// NewDict returns an empty dict.
func (m *Meter) NewDict() *Dict {
	m.Alloc(1, dictSize)

	return &Dict{index: map[hash]int{}}
}

// Type implements Value.
func (*Dict) Type() string { return "a dict" }

// Get returns the value of a key.
func (d *Dict) Get(m *Meter, key Value) (Value, bool) {
	i, found := d.index[m.hash(key)]
	if !found {
		return nil, false
	}

	return RequireReadable(d.entries[i].value), true
}

// Set gives a key a value.
func (d *Dict) Set(m *Meter, key, value Value) {
	h := m.hash(key)
	if i, found := d.index[h]; found {
		d.entries[i].value = value
		return
	}

	m.Alloc(1, entrySize)
	d.index[h] = len(d.entries)
	d.entries = append(d.entries, entry{key: key, value: value, hash: h})
	d.changes++
}

// Pop removes a key, and returns its value.
func (d *Dict) Pop(m *Meter, key Value) (Value, bool) {
	h := m.hash(key)
	at, found := d.index[h]
	if !found {
		return nil, false
	}

	value := RequireReadable(d.entries[at].value)
	delete(d.index, h)
	d.entries = slices.Delete(d.entries, at, at+1)
	d.changes++

	for i := at; i < len(d.entries); i++ {
		m.read(Str(d.entries[i].hash.text))
		d.index[d.entries[i].hash] = i
	}

	return value, true
}

// Update sets the keys of a dict, or those of a sequence of pairs.
func (d *Dict) Update(m *Meter, from Value) {
	RequireDefined(from)

	if other, isDict := from.(*Dict); isDict {
		for key, value := range other.All(m) {
			d.Set(m, key, value)
		}

		return
	}

	for item := range m.Each(from) {
		pair := m.Unpack(item, 2)
		d.Set(m, pair[0], pair[1])
	}
}

func (m *Meter) hash(key Value) hash {
	m.read(key)

	switch key := key.(type) {
	case Str, Markup:
		return hash{kind: "text", text: ToText(key)}
	case None:
		return hash{kind: "none"}
	case Date:
		// Times in different zones may be the same moment.
		if moment, err := time.Parse(time.DateTime+"Z07:00", key.Text); err == nil {
			return hash{kind: "moment", text: moment.UTC().String()}
		}

		return hash{kind: "date", text: key.Text}
	case Bool, Int, Float:
		text := exact(key).Text('p', 0)
		if !Truth(key) {
			text = "0" // of either sign
		}
		m.Alloc(len(text), 1)

		return hash{kind: "number", text: text}
	case *List:
		if key.Kind == Tuple {
			return m.hashTuple(key)
		}
	}

	WrongType(key, "a string, a number or a tuple as a key")

	return hash{}
}

func (m *Meter) hashTuple(tuple *List) hash {
	m.Enter()
	defer m.Leave()

	text := m.NewBuilder()
	for _, item := range tuple.items {
		h := m.hash(item)
		text.Write(h.kind, strconv.Itoa(len(h.text)), ":", h.text)
	}

	return hash{kind: "tuple", text: text.String()}
}

// exact returns a number without rounding it.
func exact(number Value) *big.Float {
	if n, isInt := AsInt(number); isInt {
		return new(big.Float).SetInt(n)
	}

	return big.NewFloat(float64(number.(Float)))
}

// View is the keys, the values or the items of a dict. It follows the dict's changes.
type View struct {
	dict *Dict
	part string
}

// Items returns the view of the dict's pairs.
func (d *Dict) Items() View { return View{dict: d, part: "items"} }

// Type implements Value.
func (v View) Type() string { return "the " + v.part + " of a dict" }

func (v View) at(m *Meter, i int) Value {
	e := v.dict.entries[i]

	switch v.part {
	case "keys":
		return e.key
	case "values":
		return RequireReadable(e.value)
	default:
		return m.NewList(Tuple, e.key, RequireReadable(e.value))
	}
}
