package diagram

import (
	"fmt"
	"strings"
	"unicode"
)

// Mermaid returns a flowchart. Files have round ends, and Input edges are dotted.
func (d *Diagram) Mermaid() string {
	var out strings.Builder
	out.WriteString("flowchart LR\n")

	for i, node := range d.Nodes {
		label := `"` + escapeMermaid(node.label()) + `"`
		if node.Kind == fileKind {
			fmt.Fprintf(&out, "  n%d([%s])\n", i, label)
		} else {
			fmt.Fprintf(&out, "  n%d[%s]\n", i, label)
		}
	}

	for _, edge := range d.Edges {
		arrow := "-->"
		if edge.Kind == Input {
			arrow = "-.->"
		}

		fmt.Fprintf(&out, "  n%d %s n%d\n", d.index[edge.From], arrow, d.index[edge.To])
	}

	return out.String()
}

// escapeMermaid writes as entity codes all that Mermaid or HTML could act on.
func escapeMermaid(text string) string {
	var out strings.Builder

	for _, r := range text {
		isSafe := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ./-()", r)
		if isSafe {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}

	return out.String()
}
