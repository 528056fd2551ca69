package markdown

import (
	"fmt"
	"slices"
	"strings"
)

// Page writes the parts of one document within a limit, and remembers whether it
// has left anything out. The zero value has no limit.
type Page struct {
	// Limit is how many entries an ordinary list may have. Longer texts are allowed
	// as it grows. 0 is no limit.
	Limit int
	// Shortened reports that something has been left out.
	Shortened bool
}

// Weight multiplies the Limit, for a list that matters more or has short entries.
type Weight int

// The weights of lists.
const (
	Ordinary  Weight = 1
	Important Weight = 2
	Critical  Weight = 8

	codeLines Weight = 5
)

// First keeps as many values as the page has room for, and counts the rest.
func First[T any](page *Page, values []T, weight Weight) (kept []T, more int) {
	room := page.Limit * int(weight)
	if page.Limit == 0 || len(values) <= room {
		return values, 0
	}

	page.Shortened = true

	return values[:room], len(values) - room
}

// AndMore says how many entries are left out, or nothing if none is.
func AndMore(count int) string {
	if count == 0 {
		return ""
	}

	return fmt.Sprintf("… and %d more.", count)
}

// Clip shortens a text that is not yet escaped.
func (p *Page) Clip(text string) string {
	longest := 200 + 30*p.Limit
	if p.Limit == 0 || len(text) <= longest {
		return text
	}

	p.Shortened = true

	return strings.ToValidUTF8(text[:longest], "") + "…"
}

// Text is the function Text, within the limit.
func (p *Page) Text(message string) string { return Text(p.Clip(message)) }

// Code is the function Code, within the limit.
func (p *Page) Code(name string) string { return Code(p.Clip(name)) }

// Fence shows the first lines of a text as a code block.
func (p *Page) Fence(language, text string) string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	lines, more := First(p, lines, codeLines)
	for i, line := range lines {
		lines[i] = p.Clip(line)
	}

	block := Fence(language, strings.Join(lines, "\n"))
	if more == 0 {
		return block
	}

	return Paragraphs(block, fmt.Sprintf("… and %d more lines.", more))
}

// Bullets lists lines of Markdown. It returns "" for none.
func (p *Page) Bullets(lines []string, weight Weight) string {
	kept, more := First(p, lines, weight)
	if len(kept) == 0 {
		return ""
	}

	return Paragraphs("- "+strings.Join(kept, "\n- "), AndMore(more))
}

// Paragraphs joins the blocks that are not empty.
func Paragraphs(blocks ...string) string {
	filled := slices.DeleteFunc(slices.Clone(blocks), func(block string) bool { return block == "" })

	return strings.Join(filled, "\n\n")
}

// Titled puts a heading over a body. It returns "" for an empty body.
func Titled(title, body string) string {
	if body == "" {
		return ""
	}

	return "#### " + title + "\n\n" + body
}

// Folded is Details, but returns "" for an empty body.
func Folded(summary, body string) string {
	if body == "" {
		return ""
	}

	return Details(summary, body)
}
