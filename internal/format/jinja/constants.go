package jinja

import (
	"scoper/internal/format/jinja/python"
	"scoper/internal/format/jinja/syntax"
)

// checkConstant fails where Jinja does while it compiles, even in a branch that
// never runs: on a constant operand that is undefined, or that can be no key.
func (x *expander) checkConstant(operand syntax.Operand) {
	if isVariable(operand.Expr) {
		return
	}

	switch value := x.constant(operand.Expr).(type) {
	case nil:
	case python.Undefined:
		python.Truth(value)
	default:
		if operand.IsKey {
			x.NewDict().Set(x.Meter, value, python.None{})
		}
	}
}

// constant returns the value of an expression, or nil if that needs a variable or fails.
func (x *expander) constant(expr syntax.Expr) python.Value {
	nesting := x.nesting

	defer func() {
		x.nesting = nesting

		switch cause := recover(); cause.(type) {
		case nil, python.Failure:
		default:
			panic(cause)
		}
	}()

	x.Step(frameSteps)

	return x.eval(nil, expr)
}
