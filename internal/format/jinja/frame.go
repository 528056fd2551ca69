package jinja

import (
	"scoper/internal/format/jinja/filters"
	"scoper/internal/format/jinja/python"
	"scoper/internal/format/jinja/syntax"
)

// These are charged for scopes and their variables.
const (
	frameSteps = 16
	slotSize   = 16 // of a variable in a frame
	nameSize   = 64 // of a variable in a map
)

// rendering is one run of a template with the templates that it extends. Jinja calls it a context.
type rendering struct {
	// given holds the variables from outside, and assigned those of the top level.
	given    map[string]python.Value
	assigned map[string]python.Value
	// exported marks the assigned variables that an import can read.
	exported map[string]bool

	// blocks has the definitions of each block, the child's before its parent's.
	blocks map[string][]blockInFile
	// parent is what the running file extends, once it has said so.
	parent *file
}

func newRendering(given map[string]python.Value) *rendering {
	return &rendering{
		given:    given,
		assigned: map[string]python.Value{},
		exported: map[string]bool{},
		blocks:   map[string][]blockInFile{},
	}
}

// lookUp returns the value of a name, or nil.
func (r *rendering) lookUp(name string) python.Value {
	if value, found := r.assigned[name]; found {
		return value
	}
	if value, found := r.given[name]; found {
		return value
	}

	return filters.Global(name)
}

// frame is one run of a scope.
type frame struct {
	scope *syntax.Scope
	// values is in the order of the scope's Variables, with nil for one that is not set.
	values []python.Value
	outer  *frame

	file      *file
	rendering *rendering
	// out is nil after extends, when the template's own text is dropped.
	out *python.Builder

	hasEnded bool
}

// unsure stands for a variable that is syntax.Unsure, until it is assigned.
type unsure struct{}

func (unsure) Type() string { return "an unsure value" }

// open starts a frame. Its variables get their first values as syntax.Start describes.
func (x *expander) open(f frame) *frame {
	x.Step(frameSteps)
	x.Alloc(len(f.scope.Variables), slotSize)

	f.values = make([]python.Value, len(f.scope.Variables))
	for i, variable := range f.scope.Variables {
		if variable.Start != syntax.Parameter {
			f.values[i] = x.firstValue(&f, variable)
		}
	}

	return &f
}

func (x *expander) firstValue(f *frame, variable syntax.Variable) python.Value {
	if value, isKnown := x.find(f.outer, variable.Name); isKnown {
		return value
	}

	value := f.rendering.lookUp(variable.Name)
	switch {
	case value == nil || variable.Start == syntax.Unset:
		return nil
	case variable.Start == syntax.Unsure:
		return unsure{}
	default:
		return value
	}
}

// inside runs a function in a new frame within outer, which writes to out.
func (x *expander) inside(outer *frame, scope *syntax.Scope, out *python.Builder, run func(*frame)) {
	x.Enter()
	f := x.open(frame{scope: scope, outer: outer, file: outer.file, rendering: outer.rendering, out: out})

	run(f)

	f.hasEnded = true
	x.Leave()
}

// find returns the value of a name in the innermost frame whose scope has it.
func (x *expander) find(f *frame, name string) (value python.Value, isKnown bool) {
	x.Step(1)

	for ; f != nil; f = f.outer {
		if i, found := f.scope.Index(name); found {
			return f.values[i], true
		}
		x.Step(1)
	}

	return nil, false
}

// read returns the value of a variable. f is nil while a constant is computed.
func (x *expander) read(f *frame, name string) python.Value {
	if f == nil {
		python.Fail("%s is no constant", name)
	}
	value, _ := x.find(f, name)

	switch value.(type) {
	case nil:
		return python.Undefined{Name: name}
	case unsure:
		python.Unsupported("reading %s from outside where an if, elif and else also assign it; use another name", name)
	}

	return value
}

// provide gives a parameter its value, if the scope has it.
func (f *frame) provide(name string, value python.Value) {
	if i, found := f.scope.Index(name); found && f.scope.Variables[i].Start == syntax.Parameter {
		f.values[i] = value
	}
}

func (f *frame) isTopLevel() bool { return f.scope == f.file.Scope }

// set assigns a variable.
func (f *frame) set(name string, value python.Value) {
	i, _ := f.scope.Index(name)
	f.values[i] = value

	if f.isTopLevel() {
		f.rendering.assigned[name] = value
		f.rendering.exported[name] = true
	}
}

// setImported is set for an imported name, which is not exported again.
func (f *frame) setImported(name string, value python.Value) {
	f.set(name, value)

	if f.isTopLevel() {
		delete(f.rendering.exported, name)
	}
}

// assign gives a target a value, and returns that as a tuple if it was unpacked.
func (x *expander) assign(f *frame, target syntax.Target, value python.Value) python.Value {
	x.Step(1)

	switch {
	case target.Items != nil:
		items := x.Unpack(value, len(target.Items))
		for i, item := range target.Items {
			items[i] = x.assign(f, item, items[i])
		}

		return x.NewList(python.Tuple, items...)
	case target.Attribute != "":
		owner := x.read(f, target.Name)
		namespace, isNamespace := owner.(filters.Namespace)
		if !isNamespace {
			python.WrongType(owner, "a namespace(), since only its attributes can be assigned")
		}
		namespace.Values.Set(x.Meter, python.Str(target.Attribute), value)
	default:
		f.set(target.Name, value)
	}

	return value
}

// visible returns the variables that a frame passes on to another file or to a scoped block.
func (x *expander) visible(f *frame) map[string]python.Value {
	all := map[string]python.Value{}
	add := func(name string, value python.Value) {
		x.Step(2)
		x.Alloc(1, nameSize)

		if value != nil && value != (unsure{}) {
			all[name] = value
		}
	}

	for name, value := range f.rendering.given {
		add(name, value)
	}
	for name, value := range f.rendering.assigned {
		add(name, value)
	}

	for around := f; around != nil; around = around.outer {
		for _, variable := range around.scope.Variables {
			value, _ := x.find(f, variable.Name)
			if variable.Assigned {
				add(variable.Name, value)
			}
		}
	}

	return all
}
