package jinja

import (
	"slices"

	"scoper/internal/format/jinja/filters"
	"scoper/internal/format/jinja/python"
	"scoper/internal/format/jinja/syntax"
)

// call evaluates a call, with more arguments than it spells.
func (x *expander) call(f *frame, e *syntax.Call, more ...python.Keyword) python.Value {
	function := x.eval(f, e.Function)
	callable, isCallable := function.(python.Callable)
	if !isCallable {
		python.WrongType(function, "a macro or a function")
	}

	if _, isBuiltin := callable.(python.Builtin); x.autoescape && !isBuiltin {
		python.Unsupported("calling %s inside autoescape", function.Type())
	}

	return callable.Call(x.Meter, x.evalArgs(f, e.Args, more))
}

func (x *expander) evalArgs(f *frame, e syntax.Args, more []python.Keyword) python.Args {
	args := python.Args{Positional: x.evalAll(f, e.Positional)}
	if e.Star != nil {
		args.Positional = slices.AppendSeq(args.Positional, x.Each(x.Collect(x.eval(f, e.Star))))
	}

	for _, keyword := range e.Keywords {
		args.Keywords = append(args.Keywords, python.Keyword{Name: keyword.Name, Value: x.eval(f, keyword.Value)})
	}
	args.Keywords = append(args.Keywords, more...)

	if e.DoubleStar != nil {
		value := x.eval(f, e.DoubleStar)
		dict, isDict := value.(*python.Dict)
		if !isDict {
			python.WrongType(value, "a dict after **")
		}

		for key, value := range dict.All(x.Meter) {
			if _, isMarkup := key.(python.Markup); isMarkup {
				python.Unsupported("escaped text as the name of an argument")
			}

			args.Keywords = append(args.Keywords, python.Keyword{Name: python.ToText(key), Value: value})
		}
	}

	x.checkKeywords(args.Keywords)

	return args
}

// checkKeywords fails on a name that is given twice, or that Jinja's own calls use.
func (x *expander) checkKeywords(keywords []python.Keyword) {
	if len(keywords) == 0 {
		return
	}
	x.Alloc(len(keywords), nameSize)

	isGiven := map[string]bool{}
	for _, keyword := range keywords {
		x.Step(2 + len(keyword.Name)/8)

		isReserved := slices.Contains([]string{"self", "_loop_vars", "_block_vars"}, keyword.Name)
		if isGiven[keyword.Name] || isReserved {
			python.Fail("an argument cannot be named %.40s here", keyword.Name)
		}
		isGiven[keyword.Name] = true
	}
}

// applyFilter runs a filter or a test.
func (x *expander) applyFilter(f *frame, e *syntax.Filter, input python.Value) python.Value {
	args := x.evalArgs(f, e.Args, nil)

	if x.autoescape && !e.IsTest {
		input = x.checkInAutoescape(e.Name, input, args)
	}

	return filters.Apply(x.Meter, e.Name, e.IsTest, input, args)
}

// checkInAutoescape refuses the uses of a filter whose result autoescape changes.
// It returns the input, as a list if it had to read a generator.
func (x *expander) checkInAutoescape(name string, input python.Value, args python.Args) python.Value {
	values := append([]python.Value{input}, args.Positional...)
	for _, arg := range args.Keywords {
		values = append(values, arg.Value)
	}

	switch {
	case name == "replace":
		x.refuseMarkupInAutoescape(name, values...)
	case name == "join" && len(args.Positional) <= 1 && len(args.Keywords) == 0:
		input = x.Collect(input)
		x.refuseMarkupInAutoescape(name, slices.AppendSeq(values[1:], x.Each(input))...)
	case name == "map" && len(args.Positional) == 0:
		// It reads an attribute, and runs no other filter.
	case slices.Contains([]string{"join", "map", "urlize", "xmlattr"}, name):
		python.Unsupported("this use of %s inside autoescape", name)
	}

	return input
}

// refuseMarkupInAutoescape refuses to mix escaped text with other text.
func (x *expander) refuseMarkupInAutoescape(operation string, values ...python.Value) {
	if x.autoescape && slices.ContainsFunc(values, python.IsMarkup) {
		python.Unsupported("%s on escaped text inside autoescape", operation)
	}
}
