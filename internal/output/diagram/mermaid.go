package diagram

import (
	"fmt"
	"strings"

	"scoper/internal/output/markdown"
)

// Mermaid returns a flowchart. Files have round ends, and Input edges are dotted.
func (d *Diagram) Mermaid() string {
	var out strings.Builder
	out.WriteString("flowchart LR\n")

	for i, node := range d.Nodes {
		label := `"` + markdown.MermaidText(node.label()) + `"`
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
