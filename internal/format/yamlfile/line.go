package yamlfile

import (
	"strconv"

	"go.yaml.in/yaml/v3"
)

// LineOf returns the line of a field below a node or, if it is absent, of its nearest parent.
// A key may also be in brackets, as Kubernetes writes it: "spec.ports[0].labels[a.b/c]".
func LineOf(n *yaml.Node, field string) int {
	line := n.Line

	for rest := "." + field; ; {
		next := firstStep(n, rest)
		if next.node == nil {
			return line
		}

		n = next.node
		line = next.line
		rest = rest[next.length:]
	}
}

// step leads from a node to one of its children.
type step struct {
	node *yaml.Node
	line int
	// length is that of the step's text in a field.
	length int
}

// firstStep returns the child of n with which a field starts. Keys may hold dots, so the
// longest match wins.
func firstStep(n *yaml.Node, field string) step {
	var longest step
	consider := func(text string, child *yaml.Node, line int) {
		if len(text) > longest.length && Under(field, text) {
			longest = step{node: child, line: line, length: len(text)}
		}
	}

	for key, value := range Pairs(n) {
		consider("."+key.Value, value, key.Line)
		consider("["+key.Value+"]", value, key.Line)
	}
	if n.Kind == yaml.SequenceNode {
		for i, item := range n.Content {
			consider("["+strconv.Itoa(i)+"]", item, item.Line)
		}
	}
	return longest
}
