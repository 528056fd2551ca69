package jinja

import (
	"scoper/internal/format/jinja/python"
	"scoper/internal/format/jinja/syntax"
)

// execute runs statements, and then returns to the position of the caller.
func (x *expander) execute(f *frame, statements []syntax.Statement) {
	caller := x.position

	for _, statement := range statements {
		x.position = position{path: f.file.path, line: statement.Line}
		x.Step(1)
		x.executeNode(f, statement.Node)
	}

	x.position = caller
}

func (x *expander) executeNode(f *frame, node any) {
	switch node := node.(type) {
	case syntax.Text:
		if f.out != nil {
			f.out.Write(string(node))
		}
	case *syntax.Print:
		x.print(f, node)
	case *syntax.If:
		x.runIf(f, node)
	case *syntax.For:
		x.runLoop(f, node, x.eval(f, node.Items), f.out, 0)
	case *syntax.Set:
		x.assign(f, node.Target, x.eval(f, node.Value))
	case *syntax.Capture:
		x.capture(f, node)
	case *syntax.With:
		x.runWith(f, node)
	case *syntax.Autoescape:
		before := x.autoescape
		x.autoescape = node.On
		x.runBody(f, node.Body, f.out)
		x.autoescape = before
	case *syntax.Macro:
		f.set(node.Name, &macro{Macro: node, expander: x, definedIn: f})
	case *syntax.CallBlock:
		caller := python.Keyword{Name: "caller", Value: &macro{Macro: node.Caller, expander: x, definedIn: f}}
		f.output().Write(python.ToText(x.call(f, node.Call, caller)))
	case *syntax.Block:
		x.placeBlock(f, node)
	case *syntax.Extends:
		x.extend(f, node)
	case *syntax.Include:
		x.include(f, node)
	case *syntax.Import:
		f.setImported(node.Name, x.importFile(f, x.require(x.eval(f, node.File)), node.WithContext))
	case *syntax.From:
		imported := x.importFile(f, x.require(x.eval(f, node.File)), node.WithContext)
		for _, alias := range node.Names {
			f.setImported(alias.As, x.OwnAttribute(imported, alias.Name))
		}
	}
}

// output returns where a tag writes. After extends, Jinja drops some of that text and keeps some.
func (f *frame) output() *python.Builder {
	if f.out == nil {
		python.Unsupported("this tag after extends and outside a block")
	}

	return f.out
}

func (x *expander) runBody(f *frame, body syntax.Body, out *python.Builder) {
	x.inside(f, body.Scope, out, func(inner *frame) { x.execute(inner, body.Statements) })
}

func (x *expander) print(f *frame, tag *syntax.Print) {
	if f.out == nil {
		return
	}

	value := x.eval(f, tag.Value)
	if x.autoescape {
		value = x.Escape(value)
	}
	f.out.Write(x.String(value))
}

func (x *expander) runIf(f *frame, tag *syntax.If) {
	for _, branch := range tag.Branches {
		x.position.line = branch.Line

		if branch.Condition == nil || python.Truth(x.eval(f, branch.Condition)) {
			x.execute(f, branch.Statements)
			return
		}
	}
}

func (x *expander) runWith(f *frame, tag *syntax.With) {
	x.inside(f, tag.Body.Scope, f.out, func(inner *frame) {
		for _, set := range tag.Sets {
			x.assign(inner, set.Target, x.eval(f, set.Value))
		}

		x.execute(inner, tag.Body.Statements)
	})
}

// capture runs a set block or a filter block.
func (x *expander) capture(f *frame, tag *syntax.Capture) {
	var value python.Value

	x.inside(f, tag.Body.Scope, x.NewBuilder(), func(inner *frame) {
		x.execute(inner, tag.Body.Statements)

		value = inner.out.Str()
		for _, filter := range tag.Filters {
			value = x.applyFilter(inner, filter, value)
		}
	})

	if tag.Target != nil {
		x.assign(f, *tag.Target, value)
	} else {
		f.output().Write(python.ToText(value))
	}
}
