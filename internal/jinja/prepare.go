package jinja

import (
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/tokens"
)

// prepare returns a file as gonja is to read it. Its parser recurses without
// bound, so what could overflow the stack is refused here.
func (r *run) prepare(name string) string {
	if text, done := r.prepared[name]; done {
		return text
	}
	text := r.texts[name]
	if len(text) > MaxSize {
		r.at = place{name, 1}
		r.refuse("a template is larger than the limit of %d MiB", MaxSize>>20)
	}
	var all []*tokens.Token
	tags, tagStart := 0, 0
	for stream := tokens.LexAll(text, config.New()); !stream.End(); {
		t := stream.Next()
		if t.Type == tokens.BlockBegin || t.Type == tokens.VariableBegin || t.Type == tokens.CommentBegin {
			tags, tagStart = tags+1, len(all)
		}
		if all = append(all, t); tags > MaxTags || len(all)-tagStart > MaxTagLength {
			r.at = place{name, t.Line}
			r.refuse("the template passes the limit of %d tags, or of %d words and signs in one", MaxTags, MaxTagLength)
		}
	}
	r.prepared[name] = rewrite(text, all)
	return r.prepared[name]
}

// rewrite edits a template where gonja offers no hook, and keeps every line in
// its place. It gives raw blocks Jinja's white space, and passes the left
// operand of each operator that can grow a value through the guard filter.
func rewrite(text string, all []*tokens.Token) string {
	var out strings.Builder
	done := 0
	replace := func(from, to int, with string) {
		out.WriteString(text[done:from] + with)
		done = to
	}
	for i := 1; i+1 < len(all); i++ {
		before, t, after := all[i-1], all[i], all[i+1]
		switch tag := before.Type == tokens.BlockBegin; {
		case tag && t.Val == "raw" && after.Val == "%}":
			replace(after.Pos, after.Pos, " +")
		case tag && t.Val == "endraw" && before.Val == "{%":
			if start := len(strings.TrimRight(text[:before.Pos], " \t")); start > 0 && text[start-1] == '\n' {
				replace(start, before.Pos, "")
			}
		case !endsOperand(before) || all[max(i-2, 0)].Type == tokens.BlockBegin && before.Type == tokens.Name:
		case t.Type == tokens.Addition || t.Type == tokens.Tilde:
			replace(t.Pos, t.Pos, "|"+guardFilter+"(1)")
		case t.Type == tokens.Multiply && isWholeOperand(all[i+1:]):
			replace(t.Pos, t.Pos, "|"+guardFilter+"("+after.Val+")")
		case t.Type == tokens.Multiply:
			replace(t.Pos, t.Pos, "|"+guardFilter)
		}
	}
	return out.String() + text[done:]
}

func endsOperand(t *tokens.Token) bool {
	if t.Type == tokens.Name {
		return !slices.Contains([]string{"if", "else", "in", "is", "not", "and", "or"}, t.Val)
	}
	return t.Type == tokens.String || t.Type == tokens.RightParenthesis || t.Type == tokens.RightBracket
}

// isWholeOperand reports whether the first token is a number or a name that nothing extends.
func isWholeOperand(rest []*tokens.Token) bool {
	extending := []tokens.Type{tokens.Dot, tokens.LeftBracket, tokens.LeftParenthesis, tokens.Pipe, tokens.Multiply, tokens.Power}
	return len(rest) > 1 && (rest[0].Type == tokens.Integer || rest[0].Type == tokens.Name) && !slices.Contains(extending, rest[1].Type)
}
