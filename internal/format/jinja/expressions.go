package jinja

import (
	"math"
	"math/big"

	"scoper/internal/format/jinja/python"
	"scoper/internal/format/jinja/syntax"
)

// maxNesting is the limit on the expressions that are open at once, in all running macros. It bounds the stack.
const maxNesting = 2000

func (x *expander) eval(f *frame, expr syntax.Expr) python.Value {
	x.Step(1)

	x.nesting++
	if x.nesting > maxNesting {
		python.Refuse("expressions nest deeper than the limit of %d levels", maxNesting)
	}

	value := x.evalNode(f, expr)
	x.nesting--

	return value
}

func (x *expander) evalNode(f *frame, expr syntax.Expr) python.Value {
	switch e := expr.(type) {
	case *syntax.Literal:
		return literal(e)
	case syntax.Name:
		return x.read(f, string(e))
	case *syntax.List:
		return x.evalList(f, e)
	case *syntax.Dict:
		dict := x.NewDict()
		for i, key := range e.Keys {
			dict.Set(x.Meter, x.eval(f, key), x.eval(f, e.Values[i]))
		}

		return dict
	case *syntax.Unary:
		if e.Operator == "not" {
			return python.Bool(!python.Truth(x.eval(f, e.Operand)))
		}

		return x.Unary(e.Operator, x.eval(f, e.Operand))
	case *syntax.Binary:
		return x.evalBinary(f, e)
	case *syntax.Concat:
		return x.evalConcat(f, e)
	case *syntax.Compare:
		return x.evalCompare(f, e)
	case *syntax.Conditional:
		return x.evalConditional(f, e)
	case *syntax.Attribute:
		return x.Attribute(x.eval(f, e.Of), e.Name)
	case *syntax.Item:
		return x.Item(x.eval(f, e.Of), x.eval(f, e.Key))
	case *syntax.Slice:
		return x.Slice(x.eval(f, e.Of), x.eval(f, e.Start), x.eval(f, e.Stop), x.eval(f, e.Step))
	case *syntax.Call:
		return x.call(f, e)
	default:
		filter := expr.(*syntax.Filter)

		return x.applyFilter(f, filter, x.eval(f, filter.Input))
	}
}

func literal(e *syntax.Literal) python.Value {
	switch value := e.Value.(type) {
	case bool:
		return python.Bool(value)
	case *big.Int:
		return python.Int{Int: value}
	case float64:
		return python.Float(value)
	case string:
		return python.Str(value)
	default:
		return python.None{}
	}
}

func (x *expander) evalAll(f *frame, exprs []syntax.Expr) []python.Value {
	x.Alloc(len(exprs), slotSize)

	values := make([]python.Value, len(exprs))
	for i, expr := range exprs {
		values[i] = x.eval(f, expr)
	}

	return values
}

func (x *expander) evalList(f *frame, e *syntax.List) python.Value {
	kind := python.Mutable
	if e.IsTuple {
		kind = python.Tuple
	}

	return x.NewList(kind, x.evalAll(f, e.Items)...)
}

func (x *expander) evalBinary(f *frame, e *syntax.Binary) python.Value {
	left := x.eval(f, e.Left)

	if e.Operator == "and" || e.Operator == "or" {
		if python.Truth(left) == (e.Operator == "or") {
			return left
		}

		return x.eval(f, e.Right)
	}

	right := x.eval(f, e.Right)
	if e.Operator == "**" {
		checkSignOfPower(e, left, right)
	}

	return x.Binary(e.Operator, left, right)
}

// checkSignOfPower refuses a power that Jinja may get wrong. It computes a
// constant base early, and then takes (-2) ** n for -(2 ** n).
func checkSignOfPower(e *syntax.Binary, base, exponent python.Value) {
	if isVariable(e.Left) || isNumberLiteral(e.Right) || !python.IsNumber(base) {
		return
	}

	whole, isWhole := python.AsInt(exponent)
	isOdd := isWhole && whole.Bit(0) == 1
	if math.Signbit(python.ToFloat(base)) && !isOdd {
		python.Unsupported("a power of this negative number; set a variable to it first")
	}
}

// isVariable reports whether an expression is a variable, or an attribute or an item of one.
func isVariable(expr syntax.Expr) bool {
	switch e := expr.(type) {
	case syntax.Name:
		return true
	case *syntax.Attribute:
		return isVariable(e.Of)
	case *syntax.Item:
		return isVariable(e.Of)
	default:
		return false
	}
}

func isNumberLiteral(expr syntax.Expr) bool {
	if signed, isSigned := expr.(*syntax.Unary); isSigned {
		expr = signed.Operand
	}
	_, isLiteral := expr.(*syntax.Literal)

	return isLiteral
}

func (x *expander) evalConcat(f *frame, e *syntax.Concat) python.Value {
	out := x.NewBuilder()
	for _, part := range x.evalAll(f, e.Parts) {
		x.refuseMarkupInAutoescape("~", part)
		out.Write(x.String(part))
	}

	return out.Str()
}

func (x *expander) evalCompare(f *frame, e *syntax.Compare) python.Value {
	left := x.eval(f, e.Operands[0])

	for i, operator := range e.Operators {
		right := x.eval(f, e.Operands[i+1])
		if !x.Compare(operator, left, right) {
			return python.Bool(false)
		}
		left = right
	}

	return python.Bool(true)
}

func (x *expander) evalConditional(f *frame, e *syntax.Conditional) python.Value {
	switch {
	case python.Truth(x.eval(f, e.Condition)):
		return x.eval(f, e.Then)
	case e.Else != nil:
		return x.eval(f, e.Else)
	default:
		return python.Undefined{Name: "the value of an if without else", Blank: true}
	}
}
