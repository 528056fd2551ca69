package words

// This file fits text to the width of a terminal.

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Width returns how many columns a line takes on a terminal. Colour codes and
// combining marks take none, and East Asian characters two.
func Width(line string) int {
	columns := 0
	inColourCode := false

	for _, r := range line {
		switch {
		case inColourCode:
			inColourCode = r != 'm'
		case r == '\x1b':
			inColourCode = true
		default:
			columns += runeWidth(r)
		}
	}

	return columns
}

func runeWidth(r rune) int {
	if r <= unicode.MaxASCII {
		return 1
	}
	if unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
		return 0
	}

	kind := width.LookupRune(r).Kind()
	if kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}

	return 1
}

// Pad adds spaces to the end of text, until it takes that many columns.
func Pad(text string, columns int) string {
	return text + strings.Repeat(" ", max(0, columns-Width(text)))
}

// Wrap breaks a line at spaces so that it fits in columns, and starts each further line
// with indent spaces. With no columns, it returns the line as it is.
//
// The first indent columns stay together with the word after them. No word is broken, nor
// anything in backticks, so that paths and commands can be copied. Either may stick out.
func Wrap(line string, indent, columns int) string {
	if columns <= 0 || Width(line) <= columns {
		return line
	}

	var out strings.Builder
	used := 0

	for line != "" {
		var gap, word string
		gap, word, line = nextWord(line)

		fits := used+len(gap)+Width(word) <= columns
		if !fits && used > 0 && used+len(gap) > indent {
			out.WriteString("\n")
			gap = strings.Repeat(" ", indent)
			used = 0
		}

		out.WriteString(gap + word)
		used += len(gap) + Width(word)
	}

	return out.String()
}

// nextWord splits text into its leading spaces, the word after them, and the rest.
func nextWord(text string) (gap, word, rest string) {
	trimmed := strings.TrimLeft(text, " ")
	gap = text[:len(text)-len(trimmed)]

	end := 0
	for end < len(trimmed) && trimmed[end] != ' ' {
		if trimmed[end] == '`' {
			// Without a closing backtick, this adds nothing.
			end += strings.IndexByte(trimmed[end+1:], '`') + 1
		}
		end++
	}

	return gap, trimmed[:end], trimmed[end:]
}
