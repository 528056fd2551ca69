package diagram

import (
	"fmt"
	"strings"
)

// DOT returns a Graphviz graph. Files look like notes, and Input edges are dashed.
func (d *Diagram) DOT() string {
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

	var out strings.Builder
	out.WriteString("digraph scoper {\n  rankdir=LR\n  node [shape=box]\n")

	for i, node := range d.Nodes {
		shape := ""
		if node.Kind == fileKind {
			shape = " shape=note"
		}

		fmt.Fprintf(&out, "  n%d [label=\"%s\"%s]\n", i, escaper.Replace(node.label()), shape)
	}

	for _, edge := range d.Edges {
		style := ""
		if edge.Kind == Input {
			style = " [style=dashed]"
		}

		fmt.Fprintf(&out, "  n%d -> n%d%s\n", d.index[edge.From], d.index[edge.To], style)
	}

	out.WriteString("}\n")

	return out.String()
}
