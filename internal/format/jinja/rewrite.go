package jinja

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/tokens"
)

// rewriter edits a template where gonja offers no hook. Every line stays in its place.
type rewriter struct {
	text   string
	tokens []*tokens.Token
	edits  []edit
}

type edit struct {
	from, to int
	with     string
}

func rewrite(text string, all []*tokens.Token) string {
	r := rewriter{text: text, tokens: all}
	for i := 1; i+1 < len(all); i++ {
		r.fixRaw(i)
		r.fixOperator(i)
	}
	// These come last, so that their brackets close outside the others.
	for i := range all {
		r.fixPrint(i)
	}
	slices.SortStableFunc(r.edits, func(a, b edit) int { return cmp.Compare(a.from, b.from) })
	var out strings.Builder
	done := 0
	for _, e := range r.edits {
		out.WriteString(text[done:max(done, e.from)] + e.with)
		done = max(done, e.to)
	}
	return out.String() + text[done:]
}

func (r *rewriter) insert(before int, text string) {
	r.edits = append(r.edits, edit{r.tokens[before].Pos, r.tokens[before].Pos, text})
}

func (r *rewriter) replace(at int, text string) {
	r.edits = append(r.edits, edit{r.tokens[at].Pos, r.tokens[at].Pos + len(r.tokens[at].Val), text})
}

func (r *rewriter) is(at int, types ...tokens.Type) bool {
	return at >= 0 && at < len(r.tokens) && slices.Contains(types, r.tokens[at].Type)
}

// fixRaw gives raw blocks Jinja's white space.
func (r *rewriter) fixRaw(i int) {
	switch opening := r.tokens[i-1]; {
	case opening.Type != tokens.BlockBegin:
	case r.tokens[i].Val == "raw" && r.tokens[i+1].Val == "%}":
		r.insert(i+1, " +")
	case r.tokens[i].Val == "endraw" && opening.Val == "{%":
		if start := len(strings.TrimRight(r.text[:opening.Pos], " \t")); start > 0 && r.text[start-1] == '\n' {
			r.edits = append(r.edits, edit{start, opening.Pos, ""})
		}
	}
}

// fixOperator passes the left operand of each operator that can grow a value
// through the guard filter, and turns those that gonja gets wrong into filters.
func (r *rewriter) fixOperator(i int) {
	switch operand := r.endsOperand(i - 1); {
	case r.is(i, tokens.RightBrace) && r.is(i-1, tokens.LeftBrace):
		r.insert(i+1, "|"+emptyFilter+" ")
	case r.is(i, tokens.Power) && (operand || r.is(i-1, tokens.Integer, tokens.Float)):
		r.intoFilter(i, powerFilter)
	case !operand:
	case r.is(i, tokens.Modulo) && r.is(i-1, tokens.String):
		r.intoFilter(i, percentFilter)
	case r.is(i, tokens.Addition, tokens.Tilde):
		r.insert(i, "|"+guardFilter+"(1)")
	case r.is(i, tokens.Multiply) && r.is(i+1, tokens.Integer, tokens.Name) && r.operandEnd(i+1) == i+2 && !r.is(i+2, tokens.Multiply, tokens.Power):
		r.insert(i, "|"+guardFilter+"("+r.tokens[i+1].Val+")")
	case r.is(i, tokens.Multiply):
		r.insert(i, "|"+guardFilter)
	}
}

// intoFilter makes the right operand the arguments of a filter. A tuple gives several.
func (r *rewriter) intoFilter(operator int, filter string) {
	switch end := r.operandEnd(operator + 1); {
	case end >= len(r.tokens):
	case r.is(operator+1, tokens.LeftParenthesis) && r.closing(operator+1)+1 == end:
		r.replace(operator, "|"+filter)
	default:
		r.replace(operator, "|"+filter+"(")
		r.insert(end, ")")
	}
}

// fixPrint makes {{ }} print as Python does. gonja allows `if` only outside all
// brackets, so each branch gets its own.
func (r *rewriter) fixPrint(i int) {
	if !r.is(i, tokens.VariableBegin) || r.is(i+1, tokens.VariableEnd) {
		return
	}
	for start, at := i+1, i+1; at < len(r.tokens); at = r.closing(at) + 1 {
		word := ""
		if r.is(at, tokens.Name) && !r.is(at-1, tokens.Dot) {
			word = r.tokens[at].Val
		}
		if start >= 0 && (word == "if" || r.is(at, tokens.VariableEnd)) {
			r.insert(start, "(")
			r.insert(at, ")|"+printFilter+" ")
			start = -1
		}
		if r.is(at, tokens.VariableEnd) {
			return
		} else if word == "else" {
			start = at + 1
		}
	}
}

func (r *rewriter) endsOperand(at int) bool {
	if r.is(at, tokens.Name) {
		return !r.is(at-1, tokens.BlockBegin) && !slices.Contains([]string{"if", "else", "in", "is", "not", "and", "or"}, r.tokens[at].Val)
	}
	return r.is(at, tokens.String, tokens.RightParenthesis, tokens.RightBracket)
}

// closing returns the bracket that closes the one at a token, or that token if it is none.
func (r *rewriter) closing(at int) int {
	for depth := 0; at < len(r.tokens); at++ {
		if r.is(at, tokens.LeftParenthesis, tokens.LeftBracket, tokens.LeftBrace) {
			depth++
		} else if r.is(at, tokens.RightParenthesis, tokens.RightBracket, tokens.RightBrace) {
			depth--
		}
		if depth <= 0 || r.is(at, tokens.VariableEnd, tokens.BlockEnd) {
			break
		}
	}
	return at
}

// operandEnd returns the token after an operand, with its attributes, calls and filters.
func (r *rewriter) operandEnd(at int) int {
	if r.is(at, tokens.Subtraction) {
		at++
	}
	for at = r.closing(at) + 1; ; {
		switch {
		case r.is(at, tokens.Dot, tokens.Pipe):
			at += 2
		case r.is(at, tokens.LeftParenthesis, tokens.LeftBracket):
			at = r.closing(at) + 1
		default:
			return at
		}
	}
}
