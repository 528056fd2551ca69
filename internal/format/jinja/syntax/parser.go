package syntax

import (
	"slices"
	"strings"
)

// maxNesting bounds the parser's recursion. Each construct counts by its weight
// below, so that the limit comes shortly before Python's own on that construct.
const maxNesting = 190

const (
	operatorWeight = 1
	tagWeight      = 3
	bracketWeight  = 4
	loopWeight     = 7 // on top of its tagWeight
)

type parser struct {
	tokens []token // the last is tokenEOF, which is never consumed
	file   *File
	scope  *Scope

	nesting int
	// open lists the tags around the current statement, outermost first.
	open []string
	// mentions lists the names met so far, apart from those inside finished blocks.
	mentions []mention
	// scopedBlocks counts those met so far.
	scopedBlocks int
}

// Parse parses a template whose lines end in "\n". It calls onToken for each
// token, with its text and the value of a literal, which lets the caller bound the
// work. Its error is an *Error.
func Parse(source string, onToken func(text string, value any)) (_ *File, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			err = cause
		default:
			panic(cause)
		}
	}()

	file := &File{Body: Body{Scope: newScope(nil)}, Blocks: map[string]*Block{}}
	p := parser{tokens: tokenize(source, onToken), file: file, scope: file.Scope}

	file.Statements = p.statements()
	if readsFirst(p.mentions, "self") {
		file.Scope.addParameter("self")
	}

	return file, nil
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) line() int { return p.peek().line }

func (p *parser) next() token {
	t := p.peek()
	if t.kind != tokenEOF {
		p.tokens = p.tokens[1:]
	}

	return t
}

// isAt reports whether the token that lies offset ahead is one of the words or signs.
func (p *parser) isAt(offset int, words ...string) bool {
	t := p.tokens[min(offset, len(p.tokens)-1)]

	return (t.kind == tokenName || t.kind == tokenSign) && slices.Contains(words, t.text)
}

// is reports whether the next token is one of the words or signs.
func (p *parser) is(words ...string) bool { return p.isAt(0, words...) }

func (p *parser) atEnd() bool { return p.peek().kind == tokenEnd }

// accept consumes the next token if it is the word or sign.
func (p *parser) accept(word string) bool {
	if !p.is(word) {
		return false
	}
	p.next()

	return true
}

func (p *parser) expect(word string) {
	if !p.accept(word) {
		p.expected(`"` + word + `"`)
	}
}

func (p *parser) expectName() string {
	if p.peek().kind != tokenName {
		p.expected("a name")
	}

	return p.next().text
}

func (p *parser) expectEnd() {
	if !p.atEnd() {
		p.expected("the end of the tag")
	}
	p.next()
}

func (p *parser) expected(what string) {
	wrongAt(p.line(), "expected %s, found %.40q", what, strings.TrimSpace(p.peek().text))
}

func (p *parser) unsupported(what string) {
	failAt(p.line(), "scoper does not support %s", what)
}

// nest goes deeper. The caller defers restoreNesting first.
func (p *parser) nest(weight int) {
	p.nesting += weight
	if p.nesting > maxNesting {
		failAt(p.line(), "tags, brackets and operators nest deeper than the limit of %d points", maxNesting)
	}
}

func (p *parser) restoreNesting(nesting int) { p.nesting = nesting }

// commaSeparated calls item until the closing sign, and consumes that. A last comma is allowed.
func (p *parser) commaSeparated(closing string, item func()) {
	for !p.accept(closing) {
		item()

		if !p.is(closing) {
			p.expect(",")
		}
	}
}

// isInside reports whether one of the tags is open.
func (p *parser) isInside(tags ...string) bool {
	return slices.ContainsFunc(p.open, func(tag string) bool { return slices.Contains(tags, tag) })
}

// statements parses up to a tag with one of the names, and stops before that
// name. Without names it parses the rest of the file.
func (p *parser) statements(ends ...string) []Statement {
	firstLine := p.line()

	var all []Statement
	for {
		t := p.next()

		switch {
		case t.kind == tokenEOF && len(ends) > 0:
			wrongAt(firstLine, "{%% %s %%} is missing", ends[0])
		case t.kind == tokenEOF, t.kind == tokenTagStart && p.is(ends...):
			return all
		case t.kind == tokenText:
			all = append(all, Statement{Line: t.line, Node: Text(t.text)})
		case t.kind == tokenPrintStart:
			all = append(all, Statement{Line: t.line, Node: &Print{Value: p.tuple(p.expression)}})
			p.expectEnd()
		default:
			all = append(all, Statement{Line: t.line, Node: p.tag()})
			p.expectEnd()
		}
	}
}

// content ends an opening tag, and parses the statements up to one of the ends.
func (p *parser) content(ends ...string) []Statement {
	p.accept(":")
	p.expectEnd()

	return p.statements(ends...)
}

// within parses in another scope.
func (p *parser) within(scope *Scope, parse func()) {
	outer := p.scope
	p.scope = scope
	parse()
	p.scope = outer
}

// body is content in a scope of its own. It consumes the name of the end tag.
func (p *parser) body(scope *Scope, end string) Body {
	body := Body{Scope: scope}
	p.within(scope, func() { body.Statements = p.content(end) })
	p.next()

	return body
}
