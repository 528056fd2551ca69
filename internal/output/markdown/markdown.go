// Package markdown writes GitLab's Markdown so that text from a repository stays
// text. GitLab acts on what it renders: it runs a line that starts with a slash,
// notifies every @name and links every #1. Only code is left alone, so whatever
// is not a plain word becomes code.
package markdown

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"scoper/internal/finding"
)

// Code returns text as a code span on one line.
func Code(text string) string {
	text = finding.Printable(text)
	if text == "" {
		text = `""`
	}
	ticks := fenceFor(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// wordPattern takes a `quoted command` for one word.
var wordPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[(\"]*`[^`]+`\\S*|\\S+") })

// Text returns a message for use after the start of a line. Plain words read as
// prose, and the others are set as code.
func Text(message string) string {
	words := wordPattern().FindAllString(message, -1)
	for i, word := range words {
		rest := strings.TrimLeft(word, `("`)
		core := strings.TrimRight(rest, `)".,;:`)
		if isPlain(core) {
			continue
		}
		before, after := word[:len(word)-len(rest)], rest[len(core):]
		if len(core) > 2 && core[0] == '`' && core[len(core)-1] == '`' {
			core = core[1 : len(core)-1]
		}
		words[i] = before + Code(core) + after
	}
	return strings.Join(words, " ")
}

// isPlain accepts a word of letters or a short number. A mix of the two, or a
// long number, could be taken for a commit.
func isPlain(word string) bool {
	const shortestCommit = 7
	letters := strings.TrimFunc(strings.TrimSuffix(word, "'s"), unicode.IsLetter) == ""
	return letters || len(word) < shortestCommit && strings.Trim(word, "0123456789") == ""
}

// Fence returns text as a code block, which the text cannot end.
func Fence(language, text string) string {
	var body strings.Builder
	for line := range strings.Lines(text) {
		line = finding.Printable(strings.TrimRight(line, "\r\n"))
		// Commands and scoper's own marks are looked for in the unrendered text.
		if strings.HasPrefix(line, "/") || strings.HasPrefix(line, "<") {
			body.WriteByte(' ')
		}
		body.WriteString(line + "\n")
	}
	ticks := fenceFor(text, 3)
	return ticks + language + "\n" + body.String() + ticks
}

// fenceFor returns more backticks than stand together anywhere in text.
func fenceFor(text string, least int) string {
	run := 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

// Link links Markdown to a web address. With any other address it returns the
// Markdown alone.
func Link(label, address string) string {
	if !strings.HasPrefix(address, "https://") && !strings.HasPrefix(address, "http://") {
		return label
	}
	var escaped strings.Builder
	for _, b := range []byte(address) {
		if b <= ' ' || b > '~' || strings.IndexByte("()<>[]|\\`\"$", b) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return "[" + label + "](" + escaped.String() + ")"
}

// Table lays out cells of Markdown. The first row is the header.
func Table(rows [][]string) string {
	var lines []string
	for i, row := range rows {
		line := "|"
		for _, cell := range row {
			// Renderers disagree about an escaped bar that follows a backslash.
			line += " " + strings.ReplaceAll(cell, "|", `\x7c`) + " |"
		}
		lines = append(lines, line)
		if i == 0 {
			lines = append(lines, strings.Repeat("|---", len(row))+"|")
		}
	}
	return strings.Join(lines, "\n")
}

// Details folds Markdown under a summary, which must hold no one else's text.
func Details(summary, body string) string {
	return "<details><summary>" + summary + "</summary>\n\n" + body + "\n\n</details>"
}
