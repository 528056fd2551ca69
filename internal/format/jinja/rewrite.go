package jinja

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/tokens"
)

// These are the filters that rewrite puts into templates.
const (
	printFilter   = "_print"   // converts what {{ }} prints to text, as Python does
	percentFilter = "_percent" // replaces % in 'text' % values
	powerFilter   = "_power"   // replaces **
	emptyFilter   = "_empty"   // follows {}, and makes it false in a condition
	// guardFilter checks the size of an operator's left operand. Its argument is
	// the number of times that the value is about to be repeated.
	guardFilter = "_guard"
)

// keywords are the names that cannot end an operand.
var keywords = []string{"if", "else", "in", "is", "not", "and", "or"}

// rewriter collects edits of a template's text. Its methods take and return
// indexes into tokens.
type rewriter struct {
	text   string
	tokens []*tokens.Token
	edits  []edit
}

// edit replaces the bytes text[start:end].
type edit struct {
	start, end  int
	replacement string
}

// rewrite edits a template to change what gonja offers no hook for. Every line
// stays in its place, so that gonja's line numbers are those of the original.
func rewrite(text string, all []*tokens.Token) string {
	r := rewriter{text: text, tokens: all}
	for i := 1; i+1 < len(all); i++ {
		r.fixRaw(i)
		r.fixEmptyDict(i)
		r.fixOperator(i)
	}

	// These edits come last, so that their brackets close outside the others.
	for i := range all {
		r.fixPrint(i)
	}
	return applyEdits(text, r.edits)
}

// applyEdits returns the edited text. Edits that start at the same byte are
// applied in the order given.
func applyEdits(text string, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })

	var out strings.Builder
	consumed := 0
	for _, e := range edits {
		if e.start > consumed {
			out.WriteString(text[consumed:e.start])
		}
		out.WriteString(e.replacement)
		consumed = max(consumed, e.end)
	}
	out.WriteString(text[consumed:])
	return out.String()
}

func (r *rewriter) insertBefore(i int, text string) {
	start := r.tokens[i].Pos
	r.edits = append(r.edits, edit{start: start, end: start, replacement: text})
}

func (r *rewriter) replace(i int, text string) {
	token := r.tokens[i]
	r.edits = append(r.edits, edit{start: token.Pos, end: token.Pos + len(token.Val), replacement: text})
}

// is reports whether there is a token i, and it has one of the types.
func (r *rewriter) is(i int, types ...tokens.Type) bool {
	return i >= 0 && i < len(r.tokens) && slices.Contains(types, r.tokens[i].Type)
}

// fixRaw gives a raw block Jinja's white space, if token i names the tag raw or
// endraw: the newline after {% raw %} stays, and the indentation of {% endraw %} goes.
func (r *rewriter) fixRaw(i int) {
	opening := r.tokens[i-1]
	if opening.Type != tokens.BlockBegin {
		return
	}

	tag := r.tokens[i].Val
	switch {
	case tag == "raw" && r.tokens[i+1].Val == "%}":
		r.insertBefore(i+1, " +")
	case tag == "endraw" && opening.Val == "{%":
		beforeIndent := strings.TrimRight(r.text[:opening.Pos], " \t")
		if strings.HasSuffix(beforeIndent, "\n") {
			r.edits = append(r.edits, edit{start: len(beforeIndent), end: opening.Pos})
		}
	}
}

// fixEmptyDict turns {} into {}|_empty, if token i is its closing brace. To
// gonja, its own empty dict is true.
func (r *rewriter) fixEmptyDict(i int) {
	if r.is(i-1, tokens.LeftBrace) && r.is(i, tokens.RightBrace) {
		r.insertBefore(i+1, "|"+emptyFilter+" ")
	}
}

// fixOperator rewrites token i if it is a binary operator that gonja gets wrong,
// or one that can make a value larger:
//
//	a ** b     becomes  a |_power(b)
//	'%s' % b   becomes  '%s' |_percent(b)
//	a + b      becomes  a |_guard(1)+ b, and likewise for ~
//	a * n      becomes  a |_guard(n)* n
//	a * (b+c)  becomes  a |_guard* (b+c), which only a number passes
func (r *rewriter) fixOperator(i int) {
	afterOperand := r.endsOperand(i - 1)
	afterNumber := r.is(i-1, tokens.Integer, tokens.Float)
	if r.is(i, tokens.Power) && (afterOperand || afterNumber) {
		r.replaceWithFilter(i, powerFilter)
		return
	}
	if !afterOperand {
		return
	}

	switch {
	case r.is(i, tokens.Modulo) && r.is(i-1, tokens.String):
		r.replaceWithFilter(i, percentFilter)
	case r.is(i, tokens.Addition, tokens.Tilde):
		r.insertBefore(i, "|"+guardFilter+"(1)")
	case r.is(i, tokens.Multiply) && r.isPlainCount(i+1):
		r.insertBefore(i, "|"+guardFilter+"("+r.tokens[i+1].Val+")")
	case r.is(i, tokens.Multiply):
		r.insertBefore(i, "|"+guardFilter)
	}
}

// isPlainCount reports whether token i, which follows a *, is all of the factor:
// an integer or a name, with nothing after it that could make it larger.
func (r *rewriter) isPlainCount(i int) bool {
	if !r.is(i, tokens.Integer, tokens.Name) {
		return false
	}
	isOneToken := r.operandEnd(i) == i+1
	return isOneToken && !r.is(i+1, tokens.Multiply, tokens.Power)
}

// replaceWithFilter replaces a binary operator with a filter whose argument is
// the right operand. A tuple gives several arguments.
func (r *rewriter) replaceWithFilter(operator int, filter string) {
	start := operator + 1
	end := r.operandEnd(start)
	if end >= len(r.tokens) {
		return
	}

	isParenthesized := r.is(start, tokens.LeftParenthesis) && r.closingBracket(start)+1 == end
	if isParenthesized {
		r.replace(operator, "|"+filter)
		return
	}
	r.replace(operator, "|"+filter+"(")
	r.insertBefore(end, ")")
}

// fixPrint makes an expression print as in Python, if token i is its {{. gonja
// allows `if` only outside all brackets, so each branch is wrapped by itself:
//
//	{{ a if b else c }}  becomes  {{ (a )|_print if b else (c )|_print }}
func (r *rewriter) fixPrint(i int) {
	if !r.is(i, tokens.VariableBegin) || r.is(i+1, tokens.VariableEnd) {
		return
	}

	branchStart := i + 1
	inBranch := true // false inside the condition

	// This visits only the tokens outside brackets.
	for j := i + 1; j < len(r.tokens); j = r.closingBracket(j) + 1 {
		isEnd := r.is(j, tokens.VariableEnd)
		endsBranch := isEnd || r.isKeyword(j, "if")
		if inBranch && endsBranch {
			r.insertBefore(branchStart, "(")
			r.insertBefore(j, ")|"+printFilter+" ")
			inBranch = false
		}

		if isEnd {
			return
		}
		if r.isKeyword(j, "else") {
			branchStart = j + 1
			inBranch = true
		}
	}
}

// isKeyword reports whether token i is the keyword, and not an attribute of that name.
func (r *rewriter) isKeyword(i int, keyword string) bool {
	return r.is(i, tokens.Name) && !r.is(i-1, tokens.Dot) && r.tokens[i].Val == keyword
}

// endsOperand reports whether token i ends an operand that may be a string or a
// list: it is a variable's name, a string, or a closing ) or ].
func (r *rewriter) endsOperand(i int) bool {
	if r.is(i, tokens.Name) {
		isTagName := r.is(i-1, tokens.BlockBegin)
		return !isTagName && !slices.Contains(keywords, r.tokens[i].Val)
	}
	return r.is(i, tokens.String, tokens.RightParenthesis, tokens.RightBracket)
}

// closingBracket returns the bracket that closes the one at token start, or start
// itself if that opens none. For a bracket that is never closed, it returns the
// end of the tag, or else len(r.tokens).
func (r *rewriter) closingBracket(start int) int {
	depth := 0
	i := start
	for i < len(r.tokens) {
		switch {
		case r.is(i, tokens.LeftParenthesis, tokens.LeftBracket, tokens.LeftBrace):
			depth++
		case r.is(i, tokens.RightParenthesis, tokens.RightBracket, tokens.RightBrace):
			depth--
		}

		if depth <= 0 || r.is(i, tokens.VariableEnd, tokens.BlockEnd) {
			break
		}
		i++
	}
	return i
}

// operandEnd returns the token after the operand that begins at token start. An
// operand includes its minus sign, attributes, subscripts, calls and filters.
func (r *rewriter) operandEnd(start int) int {
	if r.is(start, tokens.Subtraction) {
		start++
	}

	i := r.closingBracket(start) + 1
	for {
		switch {
		case r.is(i, tokens.Dot, tokens.Pipe):
			i += 2 // the sign and the name after it
		case r.is(i, tokens.LeftParenthesis, tokens.LeftBracket):
			i = r.closingBracket(i) + 1
		default:
			return i
		}
	}
}
