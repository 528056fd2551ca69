package filters

import (
	"slices"
	"strings"
	"unicode"

	"scoper/internal/format/jinja/python"
)

func init() {
	register(map[string]python.Function{
		"wordwrap": {Params: "width? break_long_words? wrapstring? break_on_hyphens?", Run: wordWrap},
	})
}

// wrapper breaks lines as Python's textwrap does.
type wrapper struct {
	*python.Meter
	width           int
	breaksLongWords bool
	breaksOnHyphens bool
}

func wordWrap(c *python.Call) python.Value {
	hyphens, isBool := c.ArgOr("break_on_hyphens", python.Bool(true)).(python.Bool)
	if !isBool || python.IsMarkup(c.Arg("wrapstring")) {
		python.Unsupported("wordwrap with these arguments")
	}

	w := wrapper{
		Meter:           c.Meter,
		width:           c.Int("width", 79),
		breaksLongWords: python.Truth(c.ArgOr("break_long_words", python.Bool(true))),
		breaksOnHyphens: bool(hyphens),
	}
	if w.width < 1 {
		python.Fail("wordwrap needs a width from 1")
	}

	newline := python.Str("\n")
	if c.Has("wrapstring") {
		newline = python.Str(c.Text("wrapstring"))
	}

	paragraphs := c.NewList(python.Mutable)
	for line := range c.Each(c.CallMethod(c.Self, "splitlines")) {
		lines := w.wrap(c.Runes(python.ToText(line)))
		paragraphs.Append(c.Meter, c.CallMethod(newline, "join", lines))
	}

	return c.CallMethod(newline, "join", paragraphs)
}

// wrap fills lines with chunks. A chunk is a run of spaces, or the text between two possible breaks.
func (w wrapper) wrap(text []rune) *python.List {
	lines := w.NewList(python.Mutable)

	at := 0
	chunkEnd := w.endOfChunk(text, 0)
	advance := func() {
		at = chunkEnd
		chunkEnd = w.endOfChunk(text, at)
	}

	for at < len(text) {
		if python.Len(lines) > 0 && w.isBlank(text[at:chunkEnd]) {
			advance()
		}

		start := at
		lastChunk := at
		for at < len(text) && chunkEnd-start <= w.width {
			lastChunk = at
			advance()
		}

		switch {
		case chunkEnd-at <= w.width:
		case w.breaksLongWords:
			lastChunk = at
			at += w.fittingPart(text[at : start+w.width])
		case at == start:
			advance()
		}

		end := at
		if w.isBlank(text[lastChunk:at]) {
			end = lastChunk
		}
		if end > start {
			lines.Append(w.Meter, python.Str(text[start:end]))
		}
	}

	return lines
}

func (w wrapper) isBlank(chunk []rune) bool {
	return !slices.ContainsFunc(chunk, func(r rune) bool {
		w.Step(1)

		return !python.IsSpace(r)
	})
}

// fittingPart says how much to keep of the start of a word that is too long.
func (w wrapper) fittingPart(start []rune) int {
	length := len(start)

	hasText := false
	for i, r := range start {
		if r == '-' && hasText && w.breaksOnHyphens {
			length = i + 1
		}
		hasText = hasText || r != '-'
	}

	return length
}

func isGap(r rune) bool { return r == ' ' || (r >= '\t' && r <= '\r') }

func (w wrapper) endOfChunk(text []rune, start int) int {
	if start == len(text) {
		return start
	}

	if w.breaksOnHyphens {
		if end, isDash := w.endOfDash(text, start); isDash {
			return end
		}
	}

	inGap := isGap(text[start])
	for end := start + 1; ; end++ {
		w.Step(1)
		if end == len(text) || isGap(text[end]) != inGap {
			return end
		}
		if inGap || !w.breaksOnHyphens {
			continue
		}

		if joinsWords(text, end) {
			return end + 1
		}
		if _, isDash := w.endOfDash(text, end); isDash {
			return end
		}
	}
}

// endOfDash reports whether two or more hyphens between words begin at start.
func (w wrapper) endOfDash(text []rune, start int) (end int, isDash bool) {
	followsWord := start > 0 && (isWordCharacter(text[start-1]) || strings.ContainsRune(`!"'&.,?`, text[start-1]))
	if !followsWord {
		return start, false
	}

	end = start
	for end < len(text) && text[end] == '-' {
		w.Step(1)
		end++
	}

	return end, end-start >= 2 && end < len(text) && isWordCharacter(text[end])
}

// joinsWords reports whether there is a hyphen with two letters on each side. Another hyphen may part the two.
func joinsWords(text []rune, at int) bool {
	isHyphen := func(i int) bool { return i >= 0 && i < len(text) && text[i] == '-' }
	isLetter := func(i int) bool {
		return i >= 0 && i < len(text) && isWordCharacter(text[i]) && !unicode.IsDigit(text[i])
	}
	hasLetters := func(direction int) bool {
		second := at + 2*direction

		return isLetter(at+direction) && (isLetter(second) || (isHyphen(second) && isLetter(second+direction)))
	}

	return isHyphen(at) && hasLetters(-1) && hasLetters(1)
}
