package cli

import (
	"fmt"
	"io"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/finding"
	"scoper/internal/output/diagram"
	"scoper/internal/output/terminal"
	"scoper/internal/run"
)

// style returns the style of text for standard output.
func (a *app) style() terminal.Style { return terminal.StyleFor(a.stdout, a.getenv) }

// print writes to standard output.
func (a *app) print(text string) error {
	_, err := io.WriteString(a.stdout, text)

	return err
}

func (a *app) printJSON(value any) error {
	return a.printEncoded(run.Marshal(value))
}

// printEncoded takes what an encoder returns, and prints the data unless there is an error.
func (a *app) printEncoded(data []byte, err error) error {
	if err != nil {
		return err
	}

	_, err = a.stdout.Write(data)

	return err
}

func (a *app) printDiagram(d *diagram.Diagram, format string) error {
	switch format {
	case formatJSON:
		return a.printJSON(d)
	case formatMermaid:
		return a.print(d.Mermaid())
	case formatDOT:
		return a.print(d.DOT())
	default:
		return a.print(a.style().Graph(d))
	}
}

// errorStyle returns the style of text for standard error.
func (a *app) errorStyle() terminal.Style { return terminal.StyleFor(a.stderr, a.getenv) }

// printError writes a message of one or more lines to standard error, without
// the control characters that it may quote from a repository.
func (a *app) printError(message string) {
	message = strings.ReplaceAll(strings.TrimSpace(message), "\t", "  ")

	fmt.Fprint(a.stderr, a.errorStyle().Message("scoper: "+message))
}

// warnf tells the user something on standard error, in one paragraph.
func (a *app) warnf(format string, args ...any) {
	a.printError(finding.Printable(fmt.Sprintf(format, args...)))
}

// warnOfFallback says why a plan has selected everything, when nobody asked for
// that. It is for commands whose output does not say so.
func (a *app) warnOfFallback(plan *affected.Plan) {
	if plan.Fallback != "" {
		a.warnf("everything is selected: %s", plan.Fallback)
	}
}
