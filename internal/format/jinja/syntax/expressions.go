package syntax

// tuple parses one item, or several with commas between them and no brackets.
func (p *parser) tuple(item func() Expr) Expr {
	first := item()
	if !p.is(",") {
		return first
	}

	tuple := &List{Items: []Expr{first}, IsTuple: true}
	for p.accept(",") && !p.atEnd() && !p.is(")") {
		tuple.Items = append(tuple.Items, item())
	}

	return tuple
}

// expression parses the loosest level. Each function below binds tighter than the one before.
func (p *parser) expression() Expr {
	defer p.restoreNesting(p.nesting)
	p.nest(bracketWeight)

	usesBefore := len(p.file.Uses)
	expr := p.or()

	for p.accept("if") {
		p.nest(operatorWeight)

		conditional := &Conditional{Then: expr, Condition: p.or()}
		p.recordOperand(conditional.Condition, false)
		if p.accept("else") {
			conditional.Else = p.expression()
		}

		expr = conditional
		p.file.Uses = p.file.Uses[:usesBefore]
	}

	return expr
}

// binary parses operands that are joined by the operators, from left to right.
func (p *parser) binary(operand func() Expr, operators ...string) Expr {
	defer p.restoreNesting(p.nesting)

	left := operand()
	for p.is(operators...) {
		p.nest(operatorWeight)
		if p.is("and", "or") {
			p.recordOperand(left, false)
		}

		operator := p.next().text
		left = &Binary{Operator: operator, Left: left, Right: operand()}
	}

	return left
}

func (p *parser) or() Expr { return p.binary(p.and, "or") }

func (p *parser) and() Expr { return p.binary(p.not, "and") }

func (p *parser) not() Expr {
	if !p.accept("not") {
		return p.comparison()
	}

	defer p.restoreNesting(p.nesting)
	p.nest(operatorWeight)

	return &Unary{Operator: "not", Operand: p.not()}
}

func (p *parser) comparison() Expr {
	operands := []Expr{p.sum()}

	var operators []string
	for {
		switch {
		case p.is("==", "!=", "<", "<=", ">", ">=", "in"):
			operators = append(operators, p.next().text)
		case p.is("not") && p.isAt(1, "in"):
			p.next()
			p.next()
			operators = append(operators, "not in")
		case len(operators) == 0:
			return operands[0]
		default:
			return &Compare{Operands: operands, Operators: operators}
		}

		operands = append(operands, p.sum())
	}
}

func (p *parser) sum() Expr { return p.binary(p.concat, "+", "-") }

func (p *parser) concat() Expr {
	first := p.product()
	if !p.is("~") {
		return first
	}

	concat := &Concat{Parts: []Expr{first}}
	for p.accept("~") {
		concat.Parts = append(concat.Parts, p.product())
	}

	for _, part := range concat.Parts {
		p.recordOperand(part, false)
	}

	return concat
}

func (p *parser) recordOperand(expr Expr, isKey bool) {
	if _, isLiteral := expr.(*Literal); !isLiteral {
		p.file.Operands = append(p.file.Operands, Operand{Expr: expr, IsKey: isKey, Line: p.line()})
	}
}

func (p *parser) product() Expr { return p.binary(p.power, "*", "/", "//", "%") }

// power, unlike Python's, goes from left to right and binds looser than a sign.
func (p *parser) power() Expr { return p.binary(p.filtered, "**") }

func (p *parser) filtered() Expr {
	defer p.restoreNesting(p.nesting)

	expr := p.signed()
	for {
		switch {
		case p.accept("|"):
			expr = p.filter(expr)
		case p.accept("is"):
			expr = p.test(expr)
		case p.is("("):
			expr = &Call{Function: expr, Args: p.args()}
		default:
			return expr
		}
		p.nest(operatorWeight)
	}
}

func (p *parser) signed() Expr {
	if !p.is("-", "+") {
		return p.postfix()
	}

	defer p.restoreNesting(p.nesting)
	p.nest(operatorWeight)

	operator := p.next().text

	return &Unary{Operator: operator, Operand: p.signed()}
}

// filter parses a filter's name and arguments.
func (p *parser) filter(input Expr) *Filter {
	filter := &Filter{Input: input, Name: p.usedName(false)}
	if p.is("(") {
		filter.Args = p.args()
	}

	return filter
}

// test parses what follows `is`. One argument needs no brackets.
func (p *parser) test(input Expr) Expr {
	isNegated := p.accept("not")
	test := &Filter{Input: input, Name: p.usedName(true), IsTest: true}

	isWord := p.peek().kind == tokenName && !p.is("else", "or", "and")
	switch {
	case p.is("("):
		test.Args = p.args()
	case p.is("is"):
		wrongAt(p.line(), "one test cannot follow another")
	case isWord || p.peek().kind == tokenLiteral || p.is("[", "{"):
		test.Args.Positional = []Expr{p.postfix()}
	}

	if isNegated {
		return &Unary{Operator: "not", Operand: test}
	}

	return test
}

// usedName parses the name of a filter or a test, and records it in Uses.
func (p *parser) usedName(isTest bool) string {
	line := p.line()
	name := p.expectName()

	if p.scope.openIfs == 0 {
		p.file.Uses = append(p.file.Uses, Use{Name: name, IsTest: isTest, Line: line})
	}

	return name
}

// args parses arguments with their brackets.
func (p *parser) args() Args {
	var args Args
	isGiven := map[string]bool{}

	p.expect("(")
	p.commaSeparated(")", func() {
		switch {
		case args.DoubleStar != nil:
			p.expected(`")"`)
		case p.accept("**"):
			args.DoubleStar = p.expression()
		case args.Star == nil && p.accept("*"):
			args.Star = p.expression()
		case p.isAt(1, "="):
			name := p.expectName()
			if isGiven[name] {
				wrongAt(p.line(), "the argument %s is given twice", name)
			}
			isGiven[name] = true

			p.expect("=")
			args.Keywords = append(args.Keywords, Keyword{Name: name, Value: p.expression()})
		case args.Star != nil || len(args.Keywords) > 0:
			p.expected("an argument with a name")
		default:
			args.Positional = append(args.Positional, p.expression())
		}
	})

	return args
}
