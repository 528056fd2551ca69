package syntax

import "slices"

// tag parses a block tag with its content, up to the %} that ends it.
func (p *parser) tag() any {
	line := p.line()
	name := p.expectName()

	// Jinja escapes the text of these by rules that depend on how it compiles them.
	capturesText := slices.Contains([]string{"macro", "call", "filter", "block", "include", "import", "from"}, name)
	if capturesText && p.isInside("autoescape") {
		p.unsupported(name + " inside autoescape")
	}

	defer p.restoreNesting(p.nesting)
	p.nest(tagWeight)

	p.open = append(p.open, name)
	defer func() { p.open = p.open[:len(p.open)-1] }()

	switch name {
	case "if":
		return p.ifTag()
	case "for":
		return p.forTag()
	case "set":
		return p.setTag()
	case "filter":
		return p.filterTag()
	case "with":
		return p.withTag()
	case "autoescape":
		return p.autoescapeTag()
	case "print":
		return &Print{Value: p.expression()}
	case "macro":
		return p.macroTag()
	case "call":
		return p.callTag()
	case "block":
		return p.blockTag()
	case "extends":
		return p.extendsTag()
	case "include":
		return p.includeTag()
	case "import":
		return p.importTag()
	case "from":
		return p.fromTag()
	case "do", "break", "continue", "trans":
		failAt(line, "%s needs an extension of Jinja, which templates of addons do not have", name)
	default:
		wrongAt(line, "%s is not a tag that can stand here", name)
	}

	return nil
}

func (p *parser) ifTag() *If {
	scope := p.scope
	scope.openIfs++
	knownBefore := len(scope.Variables)

	tag := &If{}
	assignedUnder := map[string][]string{}

	for word := "if"; word != "endif"; word = p.next().text {
		branch := Branch{Line: p.line()}
		assignedBefore := len(scope.assignments)

		if word == "else" {
			branch.Statements = p.content("endif")
		} else {
			branch.Condition = p.tuple(p.or)
			branch.Statements = p.content("endif", "elif", "else")
		}

		tag.Branches = append(tag.Branches, branch)
		assignedUnder[word] = append(assignedUnder[word], scope.assignments[assignedBefore:]...)
	}

	scope.doubt(knownBefore, assignedUnder["if"], assignedUnder["elif"], assignedUnder["else"])
	scope.openIfs--

	return tag
}

func (p *parser) forTag() *For {
	p.nest(loopWeight)

	tag := &For{Target: p.target()}
	p.expect("in")
	tag.Items = p.tuple(p.or)

	if p.accept("if") {
		tag.FilterScope = newScope(p.scope)
		tag.Target.eachName(tag.FilterScope.addParameter)
		p.within(tag.FilterScope, func() { tag.Filter = p.expression() })
	}

	tag.Recursive = p.accept("recursive")
	if tag.Recursive {
		p.open = append(p.open, "recursive")
		defer func() { p.open = p.open[:len(p.open)-1] }()
	}

	mentionsBefore := len(p.mentions)
	scopedBefore := p.scopedBlocks

	tag.Body.Scope = newScope(p.scope)
	tag.Target.eachName(tag.Body.Scope.addParameter)
	p.within(tag.Body.Scope, func() { tag.Body.Statements = p.content("endfor", "else") })

	readsLoop := readsFirst(p.mentions[mentionsBefore:], "loop")
	if p.next().text == "else" {
		tag.Else = p.body(newScope(p.scope), "endfor")
	}

	if readsLoop || tag.Recursive || p.scopedBlocks > scopedBefore {
		tag.Body.Scope.addParameter("loop")
	}

	return tag
}

func (p *parser) setTag() any {
	var target Target
	if p.isAt(1, ".") {
		target.Name = p.expectName()
		p.expect(".")
		target.Attribute = p.expectName()
		p.scope.read(target.Name)
	} else {
		target = p.target()
	}

	if p.accept("=") {
		tag := &Set{Target: target, Value: p.tuple(p.expression)}
		target.eachName(p.scope.assign)
		p.refuseRepeatedNames(target)

		return tag
	}

	if p.isInside("autoescape") {
		p.unsupported("a set block inside autoescape")
	}
	target.eachName(p.scope.assign)

	tag := &Capture{Target: &target}
	if p.accept("|") {
		var names []Variable
		tag.Filters, names = p.blockFilters()

		// Jinja does not look for variables here, and fails on one that it has not met elsewhere.
		for _, variable := range names {
			if !p.scope.knows(variable.Name) {
				p.unsupported("the first use of " + variable.Name + " in the filter of a set block")
			}
		}
	}
	tag.Body = p.body(newScope(p.scope), "endset")

	return tag
}

func (p *parser) filterTag() *Capture {
	filters, names := p.blockFilters()
	for _, variable := range names {
		p.scope.read(variable.Name)
	}

	return &Capture{Filters: filters, Body: p.body(newScope(p.scope), "endfilter")}
}

// blockFilters parses filters that have no input, and returns the variables of their arguments too.
func (p *parser) blockFilters() ([]*Filter, []Variable) {
	scope := newScope(p.scope)

	var filters []*Filter
	p.within(scope, func() {
		for filters == nil || p.accept("|") {
			p.nest(operatorWeight)
			filters = append(filters, p.filter(nil))
		}
	})

	return filters, scope.Variables
}

func (p *parser) withTag() *With {
	tag := &With{}
	scope := newScope(p.scope)

	for !p.atEnd() {
		if tag.Sets != nil {
			p.expect(",")
		}

		target := p.target()
		target.eachName(scope.addParameter)
		p.refuseRepeatedNames(target)
		p.expect("=")
		tag.Sets = append(tag.Sets, Set{Target: target, Value: p.expression()})
	}
	tag.Body = p.body(scope, "endwith")

	return tag
}

func (p *parser) autoescapeTag() *Autoescape {
	on, isBool := constants[p.peek().text].(bool)
	if !isBool {
		p.unsupported("autoescape with anything but true or false")
	}
	p.next()

	return &Autoescape{On: on, Body: p.body(newScope(p.scope), "endautoescape")}
}
