package jinja

import (
	"io"

	"github.com/nikolalohinski/gonja/v2/builtins"
	controls "github.com/nikolalohinski/gonja/v2/builtins/control_structures"
	"github.com/nikolalohinski/gonja/v2/exec"
	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/parser"
	"github.com/nikolalohinski/gonja/v2/tokens"
)

// statement is a tag that runs a function.
type statement struct {
	token *tokens.Token
	run   func(*exec.Renderer) error
}

func (s statement) Position() *tokens.Token { return s.token }
func (s statement) String() string          { return "statement" }

func (s statement) Execute(r *exec.Renderer, _ *nodes.ControlStructureBlock) error { return s.run(r) }

// statements returns gonja's tags, with those that can run away put under the limits.
func (r *run) statements() *exec.ControlStructureSet {
	own := map[string]parser.ControlStructureParser{"raw": parseRaw, "include": r.parseInclude}
	for _, name := range []string{"for", "macro", "extends"} {
		parse, _ := builtins.ControlStructures.Get(name)
		own[name] = func(p, args *parser.Parser) (nodes.ControlStructure, error) {
			// extends reads its parent while it is parsed.
			defer r.enter()()
			parsed, err := parse(p, args)
			switch tag := parsed.(type) {
			case *controls.ForControlStructure:
				r.limit(tag.BodyWrapper)
			case *controls.MacroControlStructure:
				r.limit(tag.Wrapper)
			}
			return parsed, err
		}
	}
	return exec.NewControlStructureSet(map[string]parser.ControlStructureParser{}).
		Update(builtins.ControlStructures).Update(exec.NewControlStructureSet(own))
}

// limit counts each run of a body against the limits.
func (r *run) limit(body *nodes.Wrapper) {
	inner, at := &nodes.Wrapper{Location: body.Location, Nodes: body.Nodes}, place{r.at.path, body.Location.Line}
	counted := statement{body.Location, func(renderer *exec.Renderer) error {
		r.at = at
		r.step()
		defer r.enter()()
		// What a macro or a set block gathers never passes through the run's output.
		output := renderer.Output
		renderer.Output = &limited{r, output, 0}
		defer func() { renderer.Output = output }()
		return nodes.Walk(renderer, inner)
	}}
	body.Nodes = []nodes.Node{&nodes.ControlStructureBlock{Location: body.Location, ControlStructure: counted}}
}

type limited struct {
	run     *run
	to      io.Writer
	written int
}

func (l *limited) Write(text []byte) (int, error) {
	l.written += len(text)
	if gathered, ok := l.to.(interface{ Len() int }); ok {
		l.written = gathered.Len() + len(text)
	}
	l.run.hold(l.written)
	return l.to.Write(text)
}

func (r *run) step() {
	if r.steps++; r.steps > MaxSteps {
		r.refuse("the template takes more than the limit of %d loop rounds, macro calls and includes", MaxSteps)
	}
}

// enter goes one level deeper, and returns the way back.
func (r *run) enter() func() {
	if r.depth++; r.depth > MaxDepth {
		r.refuse("includes, macros and loops nest deeper than the limit of %d levels; does one refer to itself?", MaxDepth)
	}
	return func() { r.depth-- }
}

// parseRaw honours {%- and -%}, and an empty block, which gonja's does not.
func parseRaw(p, args *parser.Parser) (nodes.ControlStructure, error) {
	if !args.End() {
		return nil, args.Error("raw takes no arguments", args.Current())
	}
	at := p.Current()
	body, _, err := p.WrapUntil("endraw")
	return statement{at, func(r *exec.Renderer) error { return nodes.Walk(r, body) }}, err
}

// parseInclude knows which file is running, so that an error names it, and
// ignores nothing but a missing file.
func (r *run) parseInclude(_, args *parser.Parser) (nodes.ControlStructure, error) {
	token := args.Current()
	name, err := args.ParseExpression()
	if err != nil {
		return nil, err
	}
	optional := args.MatchName("ignore") != nil && args.MatchName("missing") != nil
	if args.MatchName("with", "without") != nil {
		args.MatchName("context")
	}
	if !args.End() {
		return nil, args.Error("include takes a file name, then perhaps `ignore missing`", args.Current())
	}
	at := place{r.at.path, token.Line}
	return statement{token, func(renderer *exec.Renderer) error {
		r.at = at
		defer r.enter()()
		value := renderer.Eval(name)
		if value.IsError() {
			return value
		}
		full, err := r.Resolve(value.String())
		if err != nil && !optional {
			r.refuse("%v", err)
		}
		if full == "" {
			return nil
		}
		return r.render(full, renderer.Config, renderer.Inherit().Environment, renderer.Output)
	}}, nil
}
