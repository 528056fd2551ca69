package syntax

import (
	"slices"
	"strings"
)

// This file parses the tags that reuse text: macros, blocks and other files.

func (p *parser) macroTag() *Macro {
	macro := &Macro{Name: p.assignedName(), Body: Body{Scope: newScope(p.scope)}}

	p.params(macro)
	p.macroBody(macro, "endmacro")
	p.scope.assign(macro.Name)

	return macro
}

func (p *parser) callTag() *CallBlock {
	caller := &Macro{Name: "caller", Body: Body{Scope: newScope(p.scope)}}
	if p.is("(") {
		p.params(caller)
	}

	call, isCall := p.expression().(*Call)
	if !isCall {
		wrongAt(p.line(), "call needs a macro and its arguments, as in {%% call name() %%}")
	}
	p.macroBody(caller, "endcall")

	return &CallBlock{Call: call, Caller: caller}
}

// params parses a macro's parameters with their brackets.
func (p *parser) params(macro *Macro) {
	scope := macro.Body.Scope
	isTaken := map[string]bool{}
	needsDefault := false

	p.expect("(")
	for !p.accept(")") {
		if macro.Params != nil {
			p.expect(",")
		}

		param := Param{Name: p.assignedName()}
		switch {
		case isTaken[param.Name]:
			wrongAt(p.line(), "there are two parameters named %s", param.Name)
		case param.Name == "caller",
			macro.Name == "caller" && (param.Name == "varargs" || param.Name == "kwargs"):
			p.unsupported("a parameter named " + param.Name + " here")
		}
		isTaken[param.Name] = true
		scope.addParameter(param.Name)

		needsDefault = needsDefault || p.is("=")
		if needsDefault {
			p.expect("=")
			p.within(scope, func() { param.Default = p.expression() })
		}
		macro.Params = append(macro.Params, param)
	}
}

func (p *parser) macroBody(macro *Macro, end string) {
	mentionsBefore := len(p.mentions)
	macro.Body = p.body(macro.Body.Scope, end)

	takes := func(name string) bool {
		isDeclared := slices.ContainsFunc(macro.Params, func(param Param) bool { return param.Name == name })
		if isDeclared || !readsFirst(p.mentions[mentionsBefore:], name) {
			return false
		}

		// Jinja looks at the parts of some tags in another order than they are written in.
		if slices.Contains(p.mentions[mentionsBefore:], mention{name: name}) {
			p.unsupported("assigning " + name + " in a macro that is given it")
		}
		macro.Body.Scope.addParameter(name)

		return true
	}

	macro.TakesVarargs = takes("varargs")
	macro.TakesKwargs = takes("kwargs")
	macro.TakesCaller = takes("caller")
}

func (p *parser) blockTag() *Block {
	block := &Block{Name: p.expectName()}
	if p.file.Blocks[block.Name] != nil {
		wrongAt(p.line(), "there are two blocks named %s", block.Name)
	}
	p.file.Blocks[block.Name] = block

	block.Scoped = p.accept("scoped")
	if block.Scoped {
		p.scopedBlocks++
	}
	if p.is("required") {
		p.unsupported("required blocks")
	}

	mentionsBefore := len(p.mentions)
	block.Body = p.body(newScope(nil), "endblock")
	p.accept(block.Name)

	for _, name := range []string{"self", "super"} {
		if readsFirst(p.mentions[mentionsBefore:], name) {
			block.Body.Scope.addParameter(name)
		}
	}
	p.mentions = p.mentions[:mentionsBefore]

	return block
}

func (p *parser) extendsTag() *Extends {
	if p.scope != p.file.Scope {
		wrongAt(p.line(), "extends can stand inside no tag but if")
	}

	return &Extends{File: p.expression()}
}

func (p *parser) includeTag() *Include {
	tag := &Include{File: p.expression()}

	tag.IgnoreMissing = p.accept("ignore")
	if tag.IgnoreMissing {
		p.expect("missing")
	}

	// There Jinja writes the file's text past the tag that should collect it.
	tag.WithContext = p.context(true)
	if !tag.WithContext && p.isInside("macro", "call", "set", "filter", "recursive") {
		p.unsupported("include without context inside a tag that collects text")
	}

	return tag
}

// context parses `with context` or `without context`, if one follows.
func (p *parser) context(byDefault bool) bool {
	if !p.is("with", "without") {
		return byDefault
	}

	isWith := p.next().text == "with"
	p.expect("context")

	return isWith
}

func (p *parser) importTag() *Import {
	tag := &Import{File: p.expression()}

	p.expect("as")
	tag.Name = p.assignedName()
	tag.WithContext = p.context(false)
	p.scope.assign(tag.Name)

	return tag
}

func (p *parser) fromTag() *From {
	tag := &From{File: p.expression()}

	p.expect("import")
	for tag.Names == nil || p.accept(",") {
		name := p.assignedName()
		if strings.HasPrefix(name, "_") {
			wrongAt(p.line(), "%s begins with _, and so cannot be imported", name)
		}

		alias := Alias{Name: name, As: name}
		if p.accept("as") {
			alias.As = p.assignedName()
		}

		p.scope.assign(alias.As)
		tag.Names = append(tag.Names, alias)
	}
	tag.WithContext = p.context(false)

	return tag
}
