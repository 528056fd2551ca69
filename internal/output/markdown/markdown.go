// Package markdown writes GitLab's Markdown so that text from a repository stays
// text. GitLab acts on what it renders: it runs a line that starts with a slash,
// notifies every @name and links every #1. Only code is left alone, so whatever
// is not a plain word becomes code.
//
// [Code], [Text] and [Fence] escape text. [Link], [Table], [Details] and the other
// functions lay out Markdown that is escaped already. A [Page] does both within a
// size limit, for a document that must fit into a comment.
package markdown

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"scoper/internal/finding"
)

// The fewest backticks that open a code span, and a code block.
const (
	spanBackticks  = 1
	blockBackticks = 3
)

// Code returns text as a code span on one line.
func Code(text string) string {
	text = finding.Printable(text)
	if text == "" {
		text = `""`
	}

	delimiter := delimiterFor(text, spanBackticks)
	if len(delimiter) > spanBackticks {
		// Spaces keep the text's own backticks apart from the delimiter.
		text = " " + text + " "
	}

	return delimiter + text + delimiter
}

// wordPattern matches what stands between spaces, but takes a `quoted command` for one word.
var wordPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("[(\"]*`[^`]+`\\S*|\\S+")
})

// Text returns a message for use after the start of a line. Plain words read as
// prose, and the others are set as code.
func Text(message string) string {
	words := wordPattern().FindAllString(message, -1)
	for i, word := range words {
		words[i] = escapeWord(word)
	}

	return strings.Join(words, " ")
}

// escapeWord sets a word as code unless it is plain. The punctuation around it stays prose.
func escapeWord(word string) string {
	afterOpening := strings.TrimLeft(word, `("`)
	bare := strings.TrimRight(afterOpening, `)".,;:`)
	if isPlain(bare) {
		return word
	}

	opening := strings.TrimSuffix(word, afterOpening)
	closing := strings.TrimPrefix(afterOpening, bare)

	isQuoted := len(bare) > 2 && strings.HasPrefix(bare, "`") && strings.HasSuffix(bare, "`")
	if isQuoted {
		bare = bare[1 : len(bare)-1]
	}

	return opening + Code(bare) + closing
}

// isPlain accepts a word of letters or a short number. A mix of the two, or a
// long number, could be taken for a commit.
func isPlain(word string) bool {
	const shortestCommit = 7

	isLetters := strings.TrimFunc(strings.TrimSuffix(word, "'s"), unicode.IsLetter) == ""
	if isLetters {
		return true
	}

	isNumber := strings.Trim(word, "0123456789") == ""

	return isNumber && len(word) < shortestCommit
}

// Fence returns text as a code block, which the text cannot end.
func Fence(language, text string) string {
	var body strings.Builder

	for line := range strings.Lines(text) {
		line = finding.Printable(strings.TrimRight(line, "\r\n"))

		// GitLab looks for commands, and scoper for its own marks, at the start of the
		// lines of the unrendered text. A space hides a line from both.
		if strings.HasPrefix(line, "/") || strings.HasPrefix(line, "<") {
			body.WriteByte(' ')
		}
		body.WriteString(line + "\n")
	}

	delimiter := delimiterFor(text, blockBackticks)

	return delimiter + language + "\n" + body.String() + delimiter
}

// delimiterFor returns more backticks than stand together anywhere in text, and
// at least minLength.
func delimiterFor(text string, minLength int) string {
	longest := 0
	current := 0

	for _, r := range text {
		if r == '`' {
			current++
			longest = max(longest, current)
		} else {
			current = 0
		}
	}

	return strings.Repeat("`", max(minLength, longest+1))
}

// Link links Markdown to a web address. With any other address it returns the
// Markdown alone.
func Link(label, address string) string {
	isWebAddress := strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
	if !isWebAddress {
		return label
	}

	return "[" + label + "](" + escapeAddress(address) + ")"
}

// escapeAddress percent-encodes the bytes that could end a link or mean something to Markdown.
func escapeAddress(address string) string {
	var escaped strings.Builder

	for _, b := range []byte(address) {
		isVisibleASCII := b > ' ' && b <= '~'
		isMarkup := strings.IndexByte("()<>[]|\\`\"$", b) >= 0

		if isVisibleASCII && !isMarkup {
			escaped.WriteByte(b)
		} else {
			fmt.Fprintf(&escaped, "%%%02X", b)
		}
	}

	return escaped.String()
}

// Table lays out cells of Markdown. The first row is the header.
func Table(rows [][]string) string {
	var lines []string

	for i, row := range rows {
		lines = append(lines, tableRow(row))
		if i == 0 {
			lines = append(lines, strings.Repeat("|---", len(row))+"|")
		}
	}

	return strings.Join(lines, "\n")
}

// tableRow writes a bar inside a cell as \x7c. It does not escape it, because
// renderers disagree about an escaped bar that follows a backslash.
func tableRow(cells []string) string {
	line := "|"
	for _, cell := range cells {
		line += " " + strings.ReplaceAll(cell, "|", `\x7c`) + " |"
	}

	return line
}

// Details folds Markdown under a summary. The summary is not escaped, so it must
// be scoper's own text.
func Details(summary, body string) string {
	return "<details><summary>" + summary + "</summary>\n\n" + body + "\n\n</details>"
}
