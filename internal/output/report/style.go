// Package report presents plans and results, to people and to programs.
package report

import (
	"io"
	"os"

	"golang.org/x/term"

	"scoper/internal/finding"
)

// Style colours text, or not.
type Style struct{ Colour bool }

// StyleFor colours a terminal, unless NO_COLOR is set.
func StyleFor(w io.Writer, getenv func(string) string) Style {
	return Style{IsTerminal(w, getenv) && getenv("NO_COLOR") == ""}
}

// IsTerminal reports whether w is a terminal that can redraw a line.
func IsTerminal(w io.Writer, getenv func(string) string) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && getenv("TERM") != "dumb"
}

type colour string

const (
	plain  colour = ""
	bold   colour = "1"
	faint  colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
)

// paint returns text that is safe for a terminal, in a colour.
func (s Style) paint(c colour, text string) string {
	text = finding.Printable(text)
	if !s.Colour || c == plain {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

func short(commit string) string { return commit[:min(len(commit), 8)] }
