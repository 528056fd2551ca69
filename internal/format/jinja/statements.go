package jinja

import (
	"github.com/nikolalohinski/gonja/v2/builtins"
	controls "github.com/nikolalohinski/gonja/v2/builtins/control_structures"
	"github.com/nikolalohinski/gonja/v2/exec"
	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/parser"
	"github.com/nikolalohinski/gonja/v2/tokens"
)

// statement is a parsed tag, which gonja calls a control structure, that runs a function.
type statement struct {
	token *tokens.Token
	run   func(*exec.Renderer) error
}

func (s statement) Position() *tokens.Token { return s.token }
func (s statement) String() string          { return "statement" }

func (s statement) Execute(renderer *exec.Renderer, _ *nodes.ControlStructureBlock) error {
	return s.run(renderer)
}

// statements returns the parsers of all tags. They are gonja's, except that raw
// and include are replaced, and those that can repeat or recurse are limited.
func (x *expander) statements() *exec.ControlStructureSet {
	overrides := map[string]parser.ControlStructureParser{
		"raw":     parseRaw,
		"include": x.parseInclude,
		"for":     x.limitedParser("for"),
		"macro":   x.limitedParser("macro"),
		"extends": x.limitedParser("extends"),
	}

	all := exec.NewControlStructureSet(map[string]parser.ControlStructureParser{})
	all.Update(builtins.ControlStructures)
	all.Update(exec.NewControlStructureSet(overrides))
	return all
}

// limitedParser returns gonja's parser of a tag, changed so that the tag's
// nesting and every run of its body count towards the limits.
func (x *expander) limitedParser(tag string) parser.ControlStructureParser {
	parse, _ := builtins.ControlStructures.Get(tag)

	return func(p, args *parser.Parser) (nodes.ControlStructure, error) {
		// extends reads its parent while it is parsed, so parsing can recurse too.
		x.enterLevel()
		defer x.leaveLevel()

		parsed, err := parse(p, args)
		switch parsed := parsed.(type) {
		case *controls.ForControlStructure:
			x.limitBody(parsed.BodyWrapper)
		case *controls.MacroControlStructure:
			x.limitBody(parsed.Wrapper)
		}
		return parsed, err
	}
}

// limitBody replaces the nodes of a loop's or macro's body with one statement,
// which runs them under the limits on steps, depth and size.
func (x *expander) limitBody(body *nodes.Wrapper) {
	original := &nodes.Wrapper{Location: body.Location, Nodes: body.Nodes}
	start := position{path: x.position.path, line: body.Location.Line}

	run := func(renderer *exec.Renderer) error {
		x.position = start
		x.countStep()
		x.enterLevel()
		defer x.leaveLevel()

		// The text that a macro or a set block collects never passes through x.Write.
		output := renderer.Output
		renderer.Output = &limitedWriter{expander: x, dest: output}
		defer func() { renderer.Output = output }()

		return nodes.Walk(renderer, original)
	}

	body.Nodes = []nodes.Node{&nodes.ControlStructureBlock{
		Location:         body.Location,
		ControlStructure: statement{token: body.Location, run: run},
	}}
}

// parseRaw parses a raw block. Unlike gonja's parser, it handles {%- and -%},
// and an empty block.
func parseRaw(p, args *parser.Parser) (nodes.ControlStructure, error) {
	if !args.End() {
		return nil, args.Error("raw takes no arguments", args.Current())
	}

	token := p.Current()
	body, _, err := p.WrapUntil("endraw")
	run := func(renderer *exec.Renderer) error { return nodes.Walk(renderer, body) }
	return statement{token: token, run: run}, err
}

// includeTag is a parsed {% include %}.
type includeTag struct {
	position      position
	name          nodes.Expression
	ignoreMissing bool
}

// parseInclude parses an include tag. Unlike gonja's, the tag keeps track of which
// file is running, so that an error names it, and `ignore missing` ignores nothing
// but a missing file.
func (x *expander) parseInclude(_, args *parser.Parser) (nodes.ControlStructure, error) {
	token := args.Current()
	name, err := args.ParseExpression()
	if err != nil {
		return nil, err
	}

	// MatchName consumes the next word if it matches. `with context` and
	// `without context` are accepted and have no effect.
	ignoreMissing := args.MatchName("ignore") != nil && args.MatchName("missing") != nil
	contextClause := args.MatchName("with", "without")
	if contextClause != nil {
		args.MatchName("context")
	}
	if !args.End() {
		return nil, args.Error("include takes a file name, then perhaps `ignore missing`", args.Current())
	}

	tag := includeTag{
		position:      position{path: x.position.path, line: token.Line},
		name:          name,
		ignoreMissing: ignoreMissing,
	}
	run := func(renderer *exec.Renderer) error { return x.include(renderer, tag) }
	return statement{token: token, run: run}, nil
}

// include renders the file that an include tag names into the renderer's output.
func (x *expander) include(renderer *exec.Renderer, tag includeTag) error {
	x.position = tag.position
	x.enterLevel()
	defer x.leaveLevel()

	name := renderer.Eval(tag.name)
	if name.IsError() {
		return name
	}

	// Resolve returns an error only for a missing file.
	fullPath, err := x.Resolve(name.String())
	if err != nil && !tag.ignoreMissing {
		x.abort("%v", err)
	}
	if fullPath == "" {
		return nil
	}
	return x.render(fullPath, renderer.Config, renderer.Inherit().Environment, renderer.Output)
}
