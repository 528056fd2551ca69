package syntax

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// maxWordLength is the limit on the bytes of a name or a number.
const maxWordLength = 1000

// signs lists the longer ones first.
var signs = strings.Fields("** // == != >= <= + - * / % ~ < > = . : | , ( ) [ ] { }")

// The patterns are compiled on first use, to keep start-up short.
var (
	floatPattern = sync.OnceValue(func() *regexp.Regexp {
		const digits = `\d+(_\d+)*`
		const exponent = `[eE][-+]?` + digits

		return regexp.MustCompile(`^` + digits + `(\.` + digits + `(` + exponent + `)?|` + exponent + `)`)
	})
	integerPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?i:0x(_?[0-9a-f])+|0o(_?[0-7])+|0b(_?[01])+|0(_?0)*|\d(_?\d)*)`)
	})
)

// words emits the tokens inside a tag or a print, and its end.
func (l *lexer) words(closing string) {
	firstLine := l.line
	openBrackets := 0

	for {
		l.skipTo(trimSpace(l.rest))
		if l.rest == "" {
			wrongAt(firstLine, "a closing bracket or %s is missing", closing)
		}

		rest, isClosed := cutClosing(l.rest, closing)
		if isClosed && openBrackets <= 0 {
			l.emit(tokenEnd, len(l.rest)-len(rest), nil)
			return
		}

		switch l.rest[0] {
		case '(', '[', '{':
			openBrackets++
		case ')', ']', '}':
			openBrackets--
		}
		l.word()
	}
}

func (l *lexer) word() {
	first, _ := utf8.DecodeRuneInString(l.rest)

	switch {
	case first >= '0' && first <= '9':
		l.number()
	case first == '_' || unicode.IsLetter(first):
		l.name()
	case first == '\'' || first == '"':
		l.quoted()
	default:
		for _, sign := range signs {
			if strings.HasPrefix(l.rest, sign) {
				l.emit(tokenSign, len(sign), nil)
				return
			}
		}
		wrongAt(l.line, "unexpected %q", first)
	}
}

func (l *lexer) name() {
	rest := strings.TrimLeftFunc(l.rest, func(r rune) bool {
		return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
	})

	length := len(l.rest) - len(rest)
	l.limitWord(length)
	l.emit(tokenName, length, nil)
}

func (l *lexer) limitWord(length int) {
	if length > maxWordLength {
		failAt(l.line, "a name or a number is longer than the limit of %d bytes", maxWordLength)
	}
}

func (l *lexer) number() {
	// The few bytes more let a number that is too long be seen as such.
	start := l.rest[:min(len(l.rest), maxWordLength+4)]

	// In list.0.1 the numbers are indexes.
	isIndex := l.tokens[len(l.tokens)-1].text == "."

	if text := floatPattern().FindString(start); text != "" && !isIndex {
		l.limitWord(len(text))
		number, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
		if err != nil {
			failAt(l.line, "the number %s is too large", text)
		}
		l.emit(tokenLiteral, len(text), number)

		return
	}

	text := integerPattern().FindString(start)
	l.limitWord(len(text))
	number, _ := new(big.Int).SetString(text, 0) // Go accepts all that the pattern does
	l.emit(tokenLiteral, len(text), number)
}

// quoted emits a string.
func (l *lexer) quoted() {
	quote := l.rest[0]

	var text strings.Builder
	for at := 1; at < len(l.rest); {
		switch c := l.rest[at]; {
		case c == quote:
			l.emit(tokenLiteral, at+1, text.String())
			return
		case c == '\\' && at+1 < len(l.rest):
			meaning, length := l.escape(l.rest[at+1:])
			text.WriteString(meaning)
			at += 1 + length
		default:
			text.WriteByte(c)
			at++
		}
	}

	wrongAt(l.line, "this string has no closing quote")
}

// escape reads what follows a backslash in a string.
func (l *lexer) escape(text string) (meaning string, length int) {
	const (
		letters  = `\'"abfnrtv`
		meanings = "\\'\"\a\b\f\n\r\t\v"
	)

	first := text[0]
	if i := strings.IndexByte(letters, first); i >= 0 {
		return meanings[i : i+1], 1
	}

	switch {
	case first == '\n':
		return "", 1
	case first >= '0' && first <= '7':
		digits := text[:min(len(text), 3)]
		length = len(digits) - len(strings.TrimLeft(digits, "01234567"))

		return l.character(digits[:length], 8), length
	case first == 'x':
		length = 3
	case first == 'u':
		length = 5
	case first == 'U':
		length = 9
	case first == 'N' || first >= utf8.RuneSelf:
		failAt(l.line, `scoper does not support \%.1s in a string; write the character itself, or \\`, text)
	default:
		return `\`, 0
	}

	if len(text) < length {
		wrongAt(l.line, "this string has no closing quote")
	}

	return l.character(text[1:length], 16), length
}

func (l *lexer) character(digits string, base int) string {
	code, err := strconv.ParseUint(digits, base, 31)
	if err != nil || !utf8.ValidRune(rune(code)) {
		wrongAt(l.line, "%q after a backslash is not the number of a character", digits)
	}

	return string(rune(code))
}
