package syntax

import (
	"fmt"
	"strings"
	"unicode"
)

type tokenKind int

const (
	tokenEOF tokenKind = iota
	tokenText
	tokenPrintStart
	tokenTagStart
	tokenEnd // of a tag or a print
	tokenName
	tokenLiteral
	tokenSign
)

type token struct {
	kind tokenKind
	// text is as in the source.
	text string
	// value is that of a Literal.
	value any
	line  int
}

// Error is a mistake in a template, or something that scoper does not support.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// failAt stops parsing. Parse recovers the panic.
func failAt(line int, format string, args ...any) {
	panic(&Error{Line: line, Message: fmt.Sprintf(format, args...)})
}

// wrongAt is failAt for what Jinja itself refuses.
func wrongAt(line int, format string, args ...any) {
	failAt(line, "the Jinja syntax is wrong: "+format, args...)
}

// lexer splits a template into tokens, and applies the rules on white space.
type lexer struct {
	rest string
	line int
	// atLineStart reports that rest begins a line.
	atLineStart bool

	tokens  []token
	onToken func(text string, value any)
}

func tokenize(source string, onToken func(text string, value any)) []token {
	// Jinja drops the last newline of a file.
	l := lexer{rest: strings.TrimSuffix(source, "\n"), line: 1, atLineStart: true, onToken: onToken}

	for {
		start := indexOfTag(l.rest)
		if start < 0 {
			break
		}

		l.textBefore(start)
		l.tag()
	}

	l.emit(tokenText, len(l.rest), nil)
	l.emit(tokenEOF, 0, nil)

	return l.tokens
}

// HasTags reports whether text opens an expression, a block tag or a comment.
func HasTags(text string) bool { return indexOfTag(text) >= 0 }

func indexOfTag(text string) int {
	for at := 0; ; at++ {
		brace := strings.IndexByte(text[at:], '{')
		if brace < 0 {
			return -1
		}

		at += brace
		if at+1 < len(text) && strings.IndexByte("{%#", text[at+1]) >= 0 {
			return at
		}
	}
}

// isSpace is Python's notion of white space.
func isSpace(r rune) bool { return unicode.IsSpace(r) || (r >= 0x1c && r <= 0x1f) }

func trimSpace(text string) string { return strings.TrimLeftFunc(text, isSpace) }

func (l *lexer) skip(length int) {
	if length == 0 {
		return
	}

	l.line += strings.Count(l.rest[:length], "\n")
	l.atLineStart = l.rest[length-1] == '\n'
	l.rest = l.rest[length:]
}

// skipTo skips until only rest is left.
func (l *lexer) skipTo(rest string) { l.skip(len(l.rest) - len(rest)) }

// emit makes a token of the next bytes.
func (l *lexer) emit(kind tokenKind, length int, value any) {
	if kind == tokenText && length == 0 {
		return
	}

	l.onToken(l.rest[:length], value)
	l.tokens = append(l.tokens, token{kind: kind, text: l.rest[:length], value: value, line: l.line})
	l.skip(length)
}

// textBefore emits the text up to the tag at start, without the white space that the tag takes.
func (l *lexer) textBefore(start int) {
	text := l.rest[:start]
	tag := l.rest[start:]

	switch {
	case strings.HasPrefix(tag[2:], "-"):
		text = strings.TrimRightFunc(text, isSpace)
	case !strings.HasPrefix(tag[2:], "+") && !strings.HasPrefix(tag, "{{"):
		lineStart := strings.LastIndexByte(text, '\n') + 1
		beginsLine := lineStart > 0 || l.atLineStart
		if beginsLine && trimSpace(text[lineStart:]) == "" {
			text = text[:lineStart]
		}
	}

	l.emit(tokenText, len(text), nil)
	l.skipTo(tag)
}

// afterOpening returns what follows the two characters that open a tag, and their - or +.
func afterOpening(tag string) string {
	inside := tag[2:]
	if strings.HasPrefix(inside, "-") || strings.HasPrefix(inside, "+") {
		return inside[1:]
	}

	return inside
}

// cutClosing returns what follows a closing such as %} at the start of text,
// without the white space that it takes.
func cutClosing(text, closing string) (rest string, found bool) {
	isPrint := closing == "}}"

	switch {
	case strings.HasPrefix(text, "-"+closing):
		return trimSpace(text[3:]), true
	case strings.HasPrefix(text, "+"+closing) && !isPrint:
		return text[3:], true
	case !strings.HasPrefix(text, closing):
		return "", false
	case isPrint:
		return text[2:], true
	default:
		return strings.TrimPrefix(text[2:], "\n"), true
	}
}

// tag reads the tag, print or comment that rest begins with.
func (l *lexer) tag() {
	inside := afterOpening(l.rest)
	openingLength := len(l.rest) - len(inside)

	switch l.rest[1] {
	case '#':
		l.comment(inside)
	case '{':
		l.emit(tokenPrintStart, openingLength, nil)
		l.words("}}")
	default:
		if content, isRaw := cutRaw(inside); isRaw {
			l.raw(content)
			return
		}

		l.emit(tokenTagStart, openingLength, nil)
		l.words("%}")
	}
}

func (l *lexer) comment(inside string) {
	end := strings.Index(inside, "#}")
	if end < 0 {
		wrongAt(l.line, "this comment has no #}")
	}
	if end > 0 && (inside[end-1] == '-' || inside[end-1] == '+') {
		end--
	}

	rest, _ := cutClosing(inside[end:], "#}")
	l.skipTo(rest)
}

// cutRaw returns what follows the tag, if it is raw. Unlike other tags, raw keeps its newline.
func cutRaw(inside string) (content string, isRaw bool) {
	afterName, isRaw := strings.CutPrefix(trimSpace(inside), "raw")
	if !isRaw {
		return "", false
	}

	closing := trimSpace(afterName)
	if strings.HasPrefix(closing, "-%}") {
		return cutClosing(closing, "%}")
	}

	return strings.CutPrefix(closing, "%}")
}

// raw emits the text of a raw block, and skips its endraw.
func (l *lexer) raw(content string) {
	l.skipTo(content)

	for at := 0; ; at += len("{%") {
		next := strings.Index(content[at:], "{%")
		if next < 0 {
			wrongAt(l.line, "this raw block has no endraw")
		}
		at += next

		afterName, isEnd := strings.CutPrefix(trimSpace(afterOpening(content[at:])), "endraw")
		rest, isClosed := cutClosing(trimSpace(afterName), "%}")
		if isEnd && isClosed {
			l.textBefore(at)
			l.skipTo(rest)

			return
		}
	}
}
