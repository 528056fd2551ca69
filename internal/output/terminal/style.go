package terminal

import (
	"io"
	"os"

	"golang.org/x/term"

	"scoper/internal/finding"
)

// Style says whether text is coloured. The zero value writes plain text.
type Style struct {
	Colour bool
}

// StyleFor returns the style for w: coloured on a terminal, unless NO_COLOR is set.
func StyleFor(w io.Writer, getenv func(string) string) Style {
	return Style{Colour: canRedraw(w, getenv) && getenv("NO_COLOR") == ""}
}

// canRedraw reports whether w is a terminal that can redraw a line.
func canRedraw(w io.Writer, getenv func(string) string) bool {
	file, isFile := w.(*os.File)

	return isFile && term.IsTerminal(int(file.Fd())) && getenv("TERM") != "dumb"
}

// colour is the parameter of an ANSI escape sequence.
type colour string

const (
	plain  colour = ""
	bold   colour = "1"
	faint  colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
	cyan   colour = "36"
)

// paint makes text safe for a terminal, and colours it if the style has colour.
func (s Style) paint(c colour, text string) string {
	text = finding.Printable(text)
	if !s.Colour || c == plain {
		return text
	}

	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}
