// Package diagram draws targets and what they depend on.
//
// [OfPlan] and [OfGraph] build a [Diagram], which is a list of nodes and edges in
// no particular notation. Each notation is a method in a file of its own, such as
// [Diagram.Mermaid] and [Diagram.DOT]. A Diagram also marshals to JSON as it is.
package diagram

import (
	"fmt"

	"scoper/internal/affected"
	"scoper/internal/finding"
)

// Diagram is targets, and perhaps changed files, with arrows in the direction in
// which a change travels.
type Diagram struct {
	Version int    `json:"version"`
	Nodes   []Node `json:"nodes"`
	Edges   []Edge `json:"edges"`

	// index gives the position in Nodes of each id. Notations number the nodes by it.
	index map[string]int
	// joined holds the ends of every edge.
	joined map[ends]bool
}

// Node is a target or, with the Kind "file", a changed file.
type Node struct {
	ID          string          `json:"id"`
	Kind        string          `json:"kind"`
	Addon       string          `json:"addon,omitempty"`
	Environment string          `json:"environment,omitempty"`
	Change      affected.Change `json:"change,omitempty"`
}

// fileKind is the Kind of a node that is a changed file.
const fileKind = "file"

// Edge leads from a node to one that depends on it.
type Edge struct {
	From string   `json:"from"`
	To   string   `json:"to"`
	Kind EdgeKind `json:"kind"`
}

// EdgeKind says how one node depends on another.
type EdgeKind string

// An edge that is both counts as Order.
const (
	Order EdgeKind = "order" // To runs after From
	Input EdgeKind = "input" // To reads what From is made of
)

// ends is the ids of the two nodes that an edge joins.
type ends struct{ from, to string }

// newDiagram returns an empty diagram, whose lists marshal as [] and not as null.
func newDiagram() *Diagram {
	return &Diagram{
		Version: affected.Version,
		Nodes:   []Node{},
		Edges:   []Edge{},
		index:   map[string]int{},
		joined:  map[ends]bool{},
	}
}

// addNode adds a node, unless the diagram has one with that id.
func (d *Diagram) addNode(node Node) {
	if _, exists := d.index[node.ID]; exists {
		return
	}

	d.index[node.ID] = len(d.Nodes)
	d.Nodes = append(d.Nodes, node)
}

// addEdge joins two different nodes, unless an edge of any kind does so already.
// An edge from something that is not in the diagram is left out.
func (d *Diagram) addEdge(from, to string, kind EdgeKind) {
	key := ends{from: from, to: to}

	_, hasSource := d.index[from]
	if !hasSource || from == to || d.joined[key] {
		return
	}

	d.joined[key] = true
	d.Edges = append(d.Edges, Edge{From: from, To: to, Kind: kind})
}

// label is the text of a node. Each notation must still escape it.
func (n Node) label() string {
	id := finding.Printable(n.ID)
	if n.Change == affected.Added || n.Change == affected.Removed {
		return fmt.Sprintf("%s (%s)", id, n.Change)
	}

	return id
}
