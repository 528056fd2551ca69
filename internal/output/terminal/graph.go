package terminal

import (
	"fmt"
	"strings"

	"scoper/internal/format/words"
	"scoper/internal/output/diagram"
)

// Graph lists a diagram by addon, each target with what it depends on.
func (s Style) Graph(d *diagram.Diagram) string {
	edgesInto := map[string][]diagram.Edge{}
	for _, edge := range d.Edges {
		edgesInto[edge.To] = append(edgesInto[edge.To], edge)
	}

	var out strings.Builder
	for i, node := range d.Nodes {
		isFirstOfAddon := i == 0 || d.Nodes[i-1].Addon != node.Addon
		if isFirstOfAddon {
			fmt.Fprintln(&out, s.addonHeading(node.Addon))
		}

		fmt.Fprintf(&out, "  %s\n", s.paint(plain, node.ID))
		for _, edge := range edgesInto[node.ID] {
			fmt.Fprintf(&out, "      %s\n", s.paint(faint, describeEdge(edge)))
		}
	}

	fmt.Fprintf(&out, "\n%s, %s.\n", words.Count(len(d.Nodes), "target"), words.Count(len(d.Edges), "edge"))

	return out.String()
}

func describeEdge(edge diagram.Edge) string {
	if edge.Kind == diagram.Input {
		return "reads " + edge.From
	}

	return "after " + edge.From
}
