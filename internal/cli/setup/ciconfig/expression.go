package ciconfig

import (
	"regexp"
	"strings"
	"sync"
)

// tokenPattern matches a variable, a string, a pattern, an operator, or any other word.
var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\w+|"[^"]*"|'[^']*'|/(?:\\.|[^/\\])+/[ismU]*|[=!][=~]|&&|\|\||\w+|\S`)
})

// operand is one side of a comparison.
type operand struct {
	text      string
	isNull    bool
	isUnknown bool
}

// evaluate computes an expression of rules:if. One that it cannot read gives Maybe.
func evaluate(expression string, lookup func(name string) operand) Answer {
	e := evaluator{tokens: tokenPattern().FindAllString(expression, -1), lookup: lookup}

	answer := e.disjunction()
	if len(e.tokens) > 0 {
		return Maybe
	}

	return answer
}

// evaluator consumes tokens by recursive descent.
type evaluator struct {
	tokens []string
	lookup func(name string) operand
}

// accept consumes the next token if it is this one.
func (e *evaluator) accept(token string) bool {
	if len(e.tokens) == 0 || e.tokens[0] != token {
		return false
	}

	e.tokens = e.tokens[1:]

	return true
}

func (e *evaluator) disjunction() Answer {
	answer := e.conjunction()
	for e.accept("||") {
		answer = max(answer, e.conjunction())
	}

	return answer
}

func (e *evaluator) conjunction() Answer {
	answer := e.condition()
	for e.accept("&&") {
		answer = min(answer, e.condition())
	}

	return answer
}

func (e *evaluator) condition() Answer {
	if e.accept("!") {
		return e.condition().Not()
	}

	if e.accept("(") {
		answer := e.disjunction()
		if !e.accept(")") {
			return Maybe
		}

		return answer
	}

	left := e.operand()

	switch {
	case e.accept("=="):
		return equals(left, e.operand())
	case e.accept("!="):
		return equals(left, e.operand()).Not()
	case e.accept("=~"):
		return matches(left, e.operand())
	case e.accept("!~"):
		return matches(left, e.operand()).Not()
	case left.isUnknown:
		return Maybe
	default:
		return answerOf(left.text != "")
	}
}

func (e *evaluator) operand() operand {
	if len(e.tokens) == 0 {
		return operand{isUnknown: true}
	}

	token := e.tokens[0]
	e.tokens = e.tokens[1:]

	switch {
	case token == "null":
		return operand{isNull: true}
	case len(token) == 1:
		return operand{isUnknown: true}
	case token[0] == '$':
		return e.lookup(token[1:])
	case token[0] == '"' || token[0] == '\'':
		return operand{text: token[1 : len(token)-1]}
	case token[0] == '/':
		return operand{text: token}
	default:
		return operand{isUnknown: true}
	}
}

func equals(left, right operand) Answer {
	if left.isUnknown || right.isUnknown {
		return Maybe
	}

	return answerOf(left == right)
}

func matches(left, right operand) Answer {
	if left.isUnknown || right.isUnknown {
		return Maybe
	}

	return matchesPattern(left.text, right.text)
}

// matchesPattern applies /PATTERN/FLAGS. GitLab's patterns are RE2, as Go's are.
func matchesPattern(text, pattern string) Answer {
	end := strings.LastIndex(pattern, "/")
	if !strings.HasPrefix(pattern, "/") || end == 0 {
		return Maybe
	}

	// A pattern such as /^(main|master)$/ names its branches, as == does.
	isListOfNames := strings.HasSuffix(pattern[:end], "$") && !strings.ContainsAny(pattern, "*+{[")
	if text == unknownBranch && !isListOfNames {
		return Maybe
	}

	flags := pattern[end+1:]
	compiled, err := regexp.Compile("(?" + flags + ":" + pattern[1:end] + ")")
	if err != nil {
		return Maybe
	}

	return answerOf(compiled.MatchString(text))
}
