package python

import (
	"slices"
	"strings"
)

// callSteps is charged for binding the arguments of a call.
const callSteps = 4

// Args are the arguments of a call.
type Args struct {
	Positional []Value
	Keywords   []Keyword
}

// Keyword is an argument that is given by name.
type Keyword struct {
	Name  string
	Value Value
}

// Function is a filter, a test, a method or a global function.
type Function struct {
	// Params names the parameters, with spaces between them. An optional one ends
	// in "?". A last "/" forbids giving them by name, and a lone "*" accepts anything.
	Params string
	Run    func(c *Call) Value
}

// Call is one call of a Function.
type Call struct {
	*Meter
	// Self is the input of a filter or a test, or the owner of a method.
	Self Value
	// Args are as they were given. Unless Params is "*", use the methods instead.
	Args Args

	params []string
	values []Value // by parameter; nil where none was given
}

// Call runs the function, and charges its input, its arguments and its result.
func (f Function) Call(m *Meter, name string, self Value, args Args) Value {
	m.Step(callSteps)
	m.read(self)
	for _, arg := range args.Positional {
		m.read(arg)
	}
	for _, arg := range args.Keywords {
		m.read(arg.Value)
	}

	c := &Call{Meter: m, Self: self, Args: args}
	if f.Params != "*" {
		c.Bind(name, f.Params)
	}

	return m.made(f.Run(c))
}

// Bind gives each parameter its argument. signature is as Function.Params.
func (c *Call) Bind(function, signature string) {
	signature, isPositionalOnly := strings.CutSuffix(signature, "/")
	c.params = strings.Fields(signature)
	c.values = make([]Value, len(c.params))

	if len(c.Args.Positional) > len(c.params) {
		Fail("%s takes no more than %d arguments", function, len(c.params))
	}
	copy(c.values, c.Args.Positional)

	for _, arg := range c.Args.Keywords {
		i := c.indexOf(arg.Name)
		if i < 0 || isPositionalOnly || c.values[i] != nil {
			Fail("%s cannot take an argument named %.40s here", function, arg.Name)
		}
		c.values[i] = arg.Value
	}

	for i, param := range c.params {
		if c.values[i] == nil && !strings.HasSuffix(param, "?") {
			Fail("%s needs the argument %s", function, param)
		}
	}
}

func (c *Call) indexOf(name string) int {
	return slices.IndexFunc(c.params, func(param string) bool { return strings.TrimSuffix(param, "?") == name })
}

// ArgOr returns an argument, or the fallback if it was left out.
func (c *Call) ArgOr(name string, fallback Value) Value {
	if value := c.values[c.indexOf(name)]; value != nil {
		return value
	}

	return fallback
}

// Arg returns an argument, or None if it was left out.
func (c *Call) Arg(name string) Value { return c.ArgOr(name, None{}) }

// Has reports whether an argument was given, and is not None.
func (c *Call) Has(name string) bool { return c.Arg(name) != None{} }

// Flag reports whether an argument was given, and is true.
func (c *Call) Flag(name string) bool { return Truth(c.Arg(name)) }

// Int returns an argument that must be a whole number, or the fallback if it was left out.
func (c *Call) Int(name string, fallback int) int { return ToInt(c.ArgOr(name, NewInt(fallback))) }

// Text returns an argument that must be a string.
func (c *Call) Text(name string) string { return ToText(c.Arg(name)) }

// Builtin is a Function as a value: a global function, or a method with its owner.
type Builtin struct {
	Name     string
	Self     Value
	Function Function
}

// NewMethod returns a function of an Object. params is as Function.Params.
func NewMethod(name, params string, run func(*Call) Value) Builtin {
	return Builtin{Name: name, Function: Function{Params: params, Run: run}}
}

// Type implements Value.
func (b Builtin) Type() string { return "the function " + b.Name }

// Call implements Callable.
func (b Builtin) Call(m *Meter, args Args) Value { return b.Function.Call(m, b.Name, b.Self, args) }

// CallMethod calls a method that a value must have.
func (m *Meter) CallMethod(self Value, name string, args ...Value) Value {
	method, isMethod := m.OwnAttribute(self, name).(Callable)
	if !isMethod {
		Fail("%s has no method %s", self.Type(), name)
	}

	return method.Call(m, Args{Positional: args})
}
