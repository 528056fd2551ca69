package jinja

import (
	"slices"

	"scoper/internal/format/jinja/python"
	"scoper/internal/format/jinja/syntax"
)

// macro is a macro, or the body of a call tag, with the variables around it.
type macro struct {
	*syntax.Macro
	expander  *expander
	definedIn *frame
}

func (*macro) Type() string { return "a macro" }

func (c *macro) Attribute(_ *python.Meter, name string) python.Value {
	if name != "name" || c.Name == "caller" {
		return python.NoAttribute(c, name)
	}

	return python.Str(c.Name)
}

// requireRunning refuses to run code of a frame that has ended. Jinja would give
// it the variables of a later round, or none.
func (f *frame) requireRunning() {
	if f.hasEnded {
		python.Unsupported("calling a macro or a loop after the tag around it has ended")
	}
}

// Call runs the macro, and returns its text.
func (c *macro) Call(m *python.Meter, args python.Args) python.Value {
	c.definedIn.requireRunning()

	out := m.NewBuilder()
	c.expander.inside(c.definedIn, c.Body.Scope, out, func(f *frame) {
		c.bind(f, args)
		c.expander.execute(f, c.Body.Statements)
	})

	return out.Str()
}

// bind gives each parameter its argument, or else its default.
func (c *macro) bind(f *frame, args python.Args) {
	x := c.expander

	count := min(len(args.Positional), len(c.Params))
	for i, value := range args.Positional[:count] {
		f.set(c.Params[i].Name, value)
	}

	if c.TakesVarargs {
		f.set("varargs", x.NewList(python.Tuple, args.Positional[count:]...))
	} else if len(args.Positional) > count {
		python.Fail("the macro %s takes no more than %d arguments", c.Name, count)
	}

	c.bindKeywords(f, c.Params[count:], args.Keywords)

	for _, param := range c.Params[count:] {
		if value, _ := x.find(f, param.Name); value != nil {
			continue
		}

		if param.Default == nil {
			f.set(param.Name, python.Undefined{Name: param.Name})
		} else {
			f.set(param.Name, x.eval(f, param.Default))
		}
	}
}

// bindKeywords gives the arguments with names to the parameters that are still open, to caller, or to kwargs.
func (c *macro) bindKeywords(f *frame, open []syntax.Param, keywords []python.Keyword) {
	x := c.expander

	var others *python.Dict
	if c.TakesKwargs {
		others = x.NewDict()
		f.set("kwargs", others)
	}
	if c.TakesCaller {
		f.set("caller", python.Undefined{Name: "caller"})
	}

	for _, arg := range keywords {
		x.Step(len(open))
		isOpen := slices.ContainsFunc(open, func(param syntax.Param) bool { return param.Name == arg.Name })

		switch {
		case isOpen:
			f.set(arg.Name, arg.Value)
		case arg.Name == "caller" && c.TakesCaller:
			if arg.Value != (python.None{}) {
				f.set(arg.Name, arg.Value)
			}
		case c.TakesKwargs:
			others.Set(x.Meter, python.Str(arg.Name), arg.Value)
		default:
			python.Fail("the macro %s cannot take an argument named %.40s here", c.Name, arg.Name)
		}
	}
}
