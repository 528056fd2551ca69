package syntax

import (
	"math/big"
	"strings"
)

// constants holds the names that are no variables.
var constants = map[string]any{
	"true": true, "True": true,
	"false": false, "False": false,
	"none": nil, "None": nil,
}

// postfix parses an operand with its attributes, subscripts and calls.
func (p *parser) postfix() Expr {
	defer p.restoreNesting(p.nesting)

	expr := p.operand()
	for {
		switch {
		case p.accept("."):
			expr = p.attribute(expr)
		case p.accept("["):
			expr = p.subscript(expr)
			p.expect("]")
		case p.is("("):
			expr = &Call{Function: expr, Args: p.args()}
		default:
			return expr
		}
		p.nest(operatorWeight)
	}
}

func (p *parser) attribute(of Expr) Expr {
	if _, isIndex := p.peek().value.(*big.Int); isIndex {
		return &Item{Of: of, Key: &Literal{Value: p.next().value}}
	}

	return &Attribute{Of: of, Name: p.expectName()}
}

func (p *parser) subscript(of Expr) Expr {
	slice := &Slice{Of: of, Start: &Literal{}, Stop: &Literal{}, Step: &Literal{}}

	if !p.is(":") {
		slice.Start = p.expression()
	}
	if !p.accept(":") {
		return &Item{Of: of, Key: slice.Start}
	}

	if !p.is(":", "]") {
		slice.Stop = p.expression()
	}
	if p.accept(":") && !p.is("]") {
		slice.Step = p.expression()
	}

	return slice
}

func (p *parser) operand() Expr {
	switch {
	case p.peek().kind == tokenName:
		return p.variable()
	case p.peek().kind == tokenLiteral:
		return p.literal()
	case p.accept("("):
		return p.parenthesized()
	case p.accept("["):
		list := &List{}
		p.commaSeparated("]", func() { list.Items = append(list.Items, p.expression()) })

		return list
	case p.accept("{"):
		return p.dict()
	default:
		p.expected("a value")

		return nil
	}
}

func (p *parser) variable() Expr {
	name := p.next().text
	if value, isConstant := constants[name]; isConstant {
		return &Literal{Value: value}
	}

	p.scope.read(name)
	p.mentions = append(p.mentions, mention{name: name, isRead: true})

	return Name(name)
}

// literal parses a number, or strings that follow each other and so make one.
func (p *parser) literal() Expr {
	var texts []string
	for {
		text, isString := p.peek().value.(string)
		if !isString {
			break
		}

		texts = append(texts, text)
		p.next()
	}

	if texts == nil {
		return &Literal{Value: p.next().value}
	}

	return &Literal{Value: strings.Join(texts, "")}
}

func (p *parser) parenthesized() Expr {
	if p.accept(")") {
		return &List{IsTuple: true}
	}

	expr := p.tuple(p.expression)
	p.expect(")")

	return expr
}

func (p *parser) dict() Expr {
	dict := &Dict{}
	p.commaSeparated("}", func() {
		key := p.expression()
		p.recordOperand(key, true)
		dict.Keys = append(dict.Keys, key)

		p.expect(":")
		dict.Values = append(dict.Values, p.expression())
	})

	return dict
}

// assignedName parses a name that gets a value.
func (p *parser) assignedName() string {
	line := p.line()
	name := p.expectName()

	_, isConstant := constants[name]
	isSpecial := name == "self" || name == "super" || (name == "loop" && p.isInside("for"))
	if isConstant || isSpecial {
		failAt(line, "%s has a meaning in Jinja, and cannot be assigned; choose another name", name)
	}

	p.mentions = append(p.mentions, mention{name: name})

	return name
}

// target parses a name, or names with commas between them, which may be in brackets.
func (p *parser) target() Target {
	defer p.restoreNesting(p.nesting)
	p.nest(bracketWeight)

	var items []Target
	for items == nil || p.accept(",") {
		if p.accept("(") {
			items = append(items, p.target())
			p.expect(")")
		} else {
			items = append(items, Target{Name: p.assignedName()})
		}
	}

	if len(items) == 1 {
		return items[0]
	}

	return Target{Items: items}
}

// refuseRepeatedNames refuses `a, a = 1, 2`, after which releases of Python disagree about a.
func (p *parser) refuseRepeatedNames(target Target) {
	isTaken := map[string]bool{}

	target.eachName(func(name string) {
		if isTaken[name] {
			p.unsupported("assigning " + name + " twice at once")
		}
		isTaken[name] = true
	})
}

// eachName calls visit for the variables that the target assigns.
func (t Target) eachName(visit func(name string)) {
	for _, item := range t.Items {
		item.eachName(visit)
	}

	if t.Items == nil && t.Attribute == "" {
		visit(t.Name)
	}
}
