package terminal

import (
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"

	"scoper/internal/finding"
	"scoper/internal/format/words"
)

// Style says how text is shown. The zero value writes plain text, and wraps no line.
type Style struct {
	Colour bool
	// Width is the number of columns to wrap at, or 0.
	Width int
}

// StyleFor returns the style for w. On a terminal, text is wrapped, and it is coloured
// unless NO_COLOR is set.
func StyleFor(w io.Writer, getenv func(string) string) Style {
	return Style{
		Colour: canRedraw(w, getenv) && getenv("NO_COLOR") == "",
		Width:  widthOf(w, getenv),
	}
}

// widthOf returns COLUMNS or else the terminal's width. It returns 0 for a pipe, a file or a
// job's log, even one that has a terminal, so that each message there can be found on one line.
func widthOf(w io.Writer, getenv func(string) string) int {
	file, isFile := w.(*os.File)
	if !isFile || getenv("GITLAB_CI") != "" {
		return 0
	}

	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return 0
	}

	if columns, err := strconv.Atoi(getenv("COLUMNS")); err == nil {
		return max(columns, 0)
	}

	return width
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

// Wrap ends a line that is already safe to print. If it is too long, it goes on in further
// lines, which start with indent spaces.
func (s Style) Wrap(indent int, line string) string {
	return words.Wrap(line, indent, s.Width) + "\n"
}

func (s Style) fits(line string) bool { return s.Width == 0 || words.Width(line) <= s.Width }

// Message makes the lines of a text safe to print, and wraps them. It leaves whole a line
// that is indented, which is text to copy.
func (s Style) Message(text string) string {
	var out strings.Builder

	for line := range strings.SplitSeq(text, "\n") {
		line = s.paint(plain, line)
		if strings.HasPrefix(line, " ") {
			out.WriteString(line + "\n")
		} else {
			out.WriteString(s.Wrap(2, line))
		}
	}

	return out.String()
}

// lines paints and wraps each line.
func (s Style) lines(c colour, lines []string) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(s.Wrap(2, s.paint(c, line)))
	}

	return out.String()
}

// labelWidth is where the text beside a label begins.
const labelWidth = 9

// labelled puts a label before some lines, which are aligned with those of other labels.
func (s Style) labelled(c colour, label string, lines ...string) string {
	var out strings.Builder

	start := s.paint(c, label+":")
	for _, line := range lines {
		out.WriteString(s.Wrap(labelWidth, words.Pad(start, labelWidth)+s.paint(plain, line)))
		start = ""
	}

	return out.String()
}

// paragraph puts an empty line after any text.
func paragraph(text string) string {
	if text == "" {
		return ""
	}

	return text + "\n"
}
