package python

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// This file has the classes of characters, and their cases.

// IsSpace is Python's isspace for one character.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || (r >= 0x1c && r <= 0x1f) }

// IsAlphanumeric is Python's isalnum for one character.
func IsAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// isDigit refuses the characters of which Python counts some as digits, by data that Go lacks.
func isDigit(r rune) bool {
	if unicode.Is(unicode.No, r) {
		Unsupported("isdigit for %q", r)
	}

	return unicode.IsDigit(r)
}

// isNumeric refuses characters as isDigit does.
func isNumeric(r rune) bool {
	if unicode.Is(unicode.Han, r) {
		Unsupported("isnumeric for %q", r)
	}

	return unicode.IsNumber(r)
}

func isLower(r rune) bool { return unicode.IsLower(r) || unicode.Is(unicode.Other_Lowercase, r) }

func isUpper(r rune) bool { return unicode.IsUpper(r) || unicode.Is(unicode.Other_Uppercase, r) }

func isCased(r rune) bool { return isLower(r) || isUpper(r) || unicode.IsTitle(r) }

// allMethod returns a method that reports whether every character is in a class.
func allMethod(isInClass func(rune) bool, ifEmpty bool) Function {
	return Function{Run: func(c *Call) Value {
		if c.text() == "" {
			return Bool(ifEmpty)
		}

		return Bool(!strings.ContainsFunc(c.text(), func(r rune) bool { return !isInClass(r) }))
	}}
}

func hasOnlyCase(c *Call, hasCase func(rune) bool) Bool {
	c.Step(len(c.text()))
	hasOther := strings.ContainsFunc(c.text(), func(r rune) bool { return isCased(r) && !hasCase(r) })

	return Bool(!hasOther && strings.ContainsFunc(c.text(), hasCase))
}

func isTitle(c *Call) Value {
	c.Step(len(c.text()))

	inWord := false
	for _, r := range c.text() {
		if isCased(r) && isLower(r) != inWord {
			return Bool(false)
		}
		inWord = isCased(r)
	}

	return Bool(strings.ContainsFunc(c.text(), isCased))
}

func caseMethod(convert func(*Meter, string) string) Function {
	return Function{Run: func(c *Call) Value { return Str(convert(c.Meter, c.text())) }}
}

// letterCase is what a character is turned into.
type letterCase int

const (
	lowerCase letterCase = iota
	upperCase
	titleCase
	foldedCase
)

// Upper is Python's upper.
func (m *Meter) Upper(text string) string {
	if m.copiesAsASCII(text) {
		return strings.ToUpper(text)
	}

	return m.changeCase(text, func(_, _ rune) letterCase { return upperCase })
}

// Lower is Python's lower.
func (m *Meter) Lower(text string) string {
	if m.copiesAsASCII(text) {
		return strings.ToLower(text)
	}

	return m.changeCase(text, func(_, _ rune) letterCase { return lowerCase })
}

// copiesAsASCII charges a copy of a text, and reports whether that is all ASCII.
func (m *Meter) copiesAsASCII(text string) bool {
	m.read(Str(text))
	m.Alloc(len(text), 1)

	return utf8.RuneCountInString(text) == len(text)
}

func (m *Meter) fold(text string) string {
	return m.changeCase(text, func(_, _ rune) letterCase { return foldedCase })
}

func (m *Meter) capitalize(text string) string {
	return m.changeCase(text, func(previous, _ rune) letterCase {
		if previous == noCharacter {
			return titleCase
		}

		return lowerCase
	})
}

func (m *Meter) title(text string) string {
	return m.changeCase(text, func(previous, _ rune) letterCase {
		if previous == noCharacter || !isCased(previous) {
			return titleCase
		}

		return lowerCase
	})
}

func (m *Meter) swapCase(text string) string {
	return m.changeCase(text, func(_, r rune) letterCase {
		switch {
		case unicode.IsTitle(r):
			Unsupported("swapcase for %q", r)
		case isLower(r):
			return upperCase
		}

		return lowerCase
	})
}

// noCharacter comes before the first of a text.
const noCharacter = -1

// changeCase gives each character the case that caseOf chooses.
func (m *Meter) changeCase(text string, caseOf func(previous, r rune) letterCase) string {
	out := m.NewBuilder()

	previous := rune(noCharacter)
	for at, r := range text {
		wanted := caseOf(previous, r)
		if r == 'Σ' && wanted == lowerCase && m.endsWord(text[:at], text[at+len("Σ"):]) {
			out.Write("ς")
		} else {
			out.Write(m.inCase(r, wanted))
		}
		previous = r
	}

	return out.String()
}

// inCase may give several characters for one, as SS for ß.
func (m *Meter) inCase(r rune, wanted letterCase) string {
	isASCII := r <= unicode.MaxASCII

	switch {
	case isASCII && (wanted == upperCase || wanted == titleCase):
		return string(unicode.ToUpper(r))
	case isASCII:
		return string(unicode.ToLower(r))
	}

	m.Step(slowSteps / 2)
	switch {
	case wanted == upperCase:
		return cases.Upper(language.Und).String(string(r))
	case wanted == titleCase:
		return cases.Title(language.Und).String(string(r))
	case wanted == lowerCase:
		return cases.Lower(language.Und).String(string(r))
	case unicode.Is(unicode.Cherokee, r):
		return string(unicode.ToUpper(r)) // the one script that folds to its capitals
	default:
		return cases.Fold().String(string(r))
	}
}

// endsWord reports whether a Greek sigma between two texts takes its final form.
func (m *Meter) endsWord(before, after string) bool {
	isIgnored := func(r rune) bool {
		m.Step(2)

		return unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Lm, unicode.Sk) ||
			strings.ContainsRune("'.:\u00b7\u0387\u055f\u05f4\u2018\u2019\u2024\u2027\ufe13\ufe52\ufe55\uff07\uff0e\uff1a", r)
	}

	last, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(before, isIgnored))
	next, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(after, isIgnored))

	return isCased(last) && !isCased(next)
}
