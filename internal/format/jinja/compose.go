package jinja

import (
	"slices"
	"strings"

	"scoper/internal/format/jinja/python"
	"scoper/internal/format/jinja/syntax"
)

// This file has the tags that put a text together from several files.

// renderingSize is the bytes that are charged for a rendering with few variables.
const renderingSize = 384

// render runs a file, and then the file that it extends.
func (x *expander) render(file *file, r *rendering, out *python.Builder) {
	x.Enter()
	defer x.Leave()

	x.Alloc(1, renderingSize)
	if len(r.blocks) == 0 {
		x.addBlocks(r, file)
	}

	f := x.open(frame{scope: file.Scope, file: file, rendering: r, out: out})
	f.provide("self", templateBlocks{expander: x, rendering: r})
	x.execute(f, file.Statements)

	if parent := r.parent; parent != nil {
		r.parent = nil
		x.render(parent, r, out)
	}
}

func (x *expander) extend(f *frame, tag *syntax.Extends) {
	r := f.rendering
	if r.parent != nil {
		python.Fail("a template can extend only one other")
	}

	r.parent = x.require(x.eval(f, tag.File))
	x.addBlocks(r, r.parent)
	f.out = nil
}

// blockInFile is one definition of a block.
type blockInFile struct {
	*syntax.Block
	file *file
}

func (x *expander) addBlocks(r *rendering, file *file) {
	x.Step(frameSteps * len(file.Blocks))
	x.Alloc(len(file.Blocks), 2*nameSize)

	for name, block := range file.Blocks {
		r.blocks[name] = append(r.blocks[name], blockInFile{Block: block, file: file})
	}
}

// placeBlock writes the definition of a block that wins, where its tag stands.
func (x *expander) placeBlock(f *frame, tag *syntax.Block) {
	if f.out == nil && f.isTopLevel() {
		return
	}

	r := f.rendering
	if tag.Scoped {
		r = newRendering(x.visible(f))
		r.blocks = f.rendering.blocks
	}

	blockCall{expander: x, rendering: r, name: tag.Name}.write(f.output())
}

// blockCall is a definition of a block as a value, such as super or self.title.
type blockCall struct {
	expander  *expander
	rendering *rendering
	name      string
	// generation is 0 for the definition that wins, 1 for its parent's, and so on.
	generation int
}

// ifDefined returns the call, or Undefined if there is no such definition.
func (b blockCall) ifDefined(as string) python.Value {
	if b.generation >= len(b.rendering.blocks[b.name]) {
		return python.Undefined{Name: as}
	}

	return b
}

func (b blockCall) write(out *python.Builder) {
	x := b.expander
	x.Enter()
	defer x.Leave()

	definitions := b.rendering.blocks[b.name]
	block := definitions[b.generation]

	// Jinja looks for the block itself, which a file that extends itself has more than once.
	parent := b
	parent.generation = slices.Index(definitions, block) + 1

	f := x.open(frame{scope: block.Body.Scope, file: block.file, rendering: b.rendering, out: out})
	f.provide("self", templateBlocks{expander: x, rendering: b.rendering})
	f.provide("super", parent.ifDefined("super"))
	x.execute(f, block.Body.Statements)
}

func (blockCall) Type() string { return "a block" }

func (b blockCall) Attribute(_ *python.Meter, name string) python.Value {
	if name != "super" {
		return python.NoAttribute(b, name)
	}
	b.generation++

	return b.ifDefined(name)
}

func (b blockCall) Call(m *python.Meter, args python.Args) python.Value {
	if len(args.Positional)+len(args.Keywords) > 0 {
		python.Fail("a block takes no arguments")
	}

	out := m.NewBuilder()
	b.write(out)

	return out.Str()
}

// templateBlocks is the variable self.
type templateBlocks struct {
	expander  *expander
	rendering *rendering
}

func (templateBlocks) Type() string { return "the template" }

func (t templateBlocks) Attribute(_ *python.Meter, name string) python.Value {
	return blockCall{expander: t.expander, rendering: t.rendering, name: name}.ifDefined(name)
}

func (x *expander) include(f *frame, tag *syntax.Include) {
	out := f.output()

	file := x.choose(x.eval(f, tag.File), tag.IgnoreMissing)
	switch {
	case file == nil:
	case tag.WithContext:
		x.render(file, newRendering(x.visible(f)), out)
	default:
		out.Write(x.importFile(f, file, false).text)
	}
}

// module is an imported file.
type module struct {
	rendering *rendering
	text      string
}

func (x *expander) importFile(f *frame, file *file, withContext bool) *module {
	run := func(given map[string]python.Value) *module {
		r := newRendering(given)
		out := x.NewBuilder()
		x.render(file, r, out)

		return &module{rendering: r, text: out.String()}
	}

	if withContext {
		return run(x.visible(f))
	}

	if file.module == nil {
		file.module = run(nil)
	}

	return file.module
}

func (*module) Type() string { return "an imported file" }

func (i *module) Attribute(_ *python.Meter, name string) python.Value {
	switch {
	case strings.HasPrefix(name, "_"):
		return python.NoAttribute(i, name)
	case i.rendering.exported[name]:
		return i.rendering.assigned[name]
	default:
		return python.Undefined{Name: name}
	}
}
