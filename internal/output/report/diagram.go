package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"scoper/internal/affected"
	"scoper/internal/finding"
	"scoper/internal/format/words"
	"scoper/internal/graph"
)

// Diagram is targets, and perhaps changed files, with arrows in the direction in
// which a change travels.
type Diagram struct {
	Version int    `json:"version"`
	Nodes   []Node `json:"nodes"`
	Edges   []Edge `json:"edges"`

	index map[string]int
	drawn map[[2]string]bool
}

// Node is a target or, with the Kind "file", a changed file.
type Node struct {
	ID          string          `json:"id"`
	Kind        string          `json:"kind"`
	Addon       string          `json:"addon,omitempty"`
	Environment string          `json:"environment,omitempty"`
	Change      affected.Change `json:"change,omitempty"`
}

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

const fileKind = "file"

func newDiagram() *Diagram {
	return &Diagram{Version: affected.Version, Nodes: []Node{}, Edges: []Edge{}, index: map[string]int{}, drawn: map[[2]string]bool{}}
}

func (d *Diagram) node(n Node) {
	if _, known := d.index[n.ID]; !known {
		d.index[n.ID], d.Nodes = len(d.Nodes), append(d.Nodes, n)
	}
}

func (d *Diagram) edge(from, to string, kind EdgeKind) {
	_, known := d.index[from]
	if key := [2]string{from, to}; known && from != to && !d.drawn[key] {
		d.drawn[key], d.Edges = true, append(d.Edges, Edge{from, to, kind})
	}
}

func (d *Diagram) order(targets []graph.Target) {
	for _, t := range targets {
		for _, id := range slices.Concat(t.Needs, t.After) {
			d.edge(string(id), string(t.ID), Order)
		}
	}
}

// GraphDiagram draws linked targets.
func GraphDiagram(targets []graph.Target) *Diagram {
	d := newDiagram()
	for _, t := range targets {
		d.node(Node{ID: string(t.ID), Kind: t.ID.Kind(), Addon: t.Addon, Environment: t.Environment})
	}
	d.order(targets)
	for _, t := range targets {
		for _, source := range t.Inputs.Sources() {
			if n := len(source.Via); n > 0 {
				d.edge(string(source.Via[n-1]), string(t.ID), Input)
			}
		}
	}
	return d
}

// PlanDiagram draws the chains from changed files to selected targets.
func PlanDiagram(p *affected.Plan) *Diagram {
	d := newDiagram()
	for _, s := range p.Targets {
		d.node(Node{string(s.ID), s.Kind, s.Addon, s.Environment, s.Change})
	}
	d.order(p.Work())
	for _, s := range p.Targets {
		for _, reason := range s.Reasons {
			if reason.Forced {
				continue
			}
			from := reason.Path
			d.node(Node{ID: from, Kind: fileKind})
			for _, id := range append(slices.Clone(reason.Via), s.ID) {
				d.node(Node{ID: string(id), Kind: id.Kind()})
				d.edge(from, string(id), Input)
				from = string(id)
			}
		}
	}
	return d
}

// Mermaid returns a flowchart.
func (d *Diagram) Mermaid() string {
	var out strings.Builder
	out.WriteString("flowchart LR\n")
	for i, n := range d.Nodes {
		shape := `  n%d["%s"]`
		if n.Kind == fileKind {
			shape = `  n%d(["%s"])`
		}
		fmt.Fprintf(&out, shape+"\n", i, mermaidText(n.label()))
	}
	for _, e := range d.Edges {
		fmt.Fprintf(&out, "  n%d %s n%d\n", d.index[e.From], map[EdgeKind]string{Order: "-->", Input: "-.->"}[e.Kind], d.index[e.To])
	}
	return out.String()
}

func (n Node) label() string {
	if n.Change == affected.Added || n.Change == affected.Removed {
		return fmt.Sprintf("%s (%s)", finding.Printable(n.ID), n.Change)
	}
	return finding.Printable(n.ID)
}

// mermaidText writes as entity codes all that Mermaid or HTML could act on.
func mermaidText(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ./-()", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}

// DOT returns a Graphviz graph.
func (d *Diagram) DOT() string {
	var out strings.Builder
	out.WriteString("digraph scoper {\n  rankdir=LR\n  node [shape=box]\n")
	for i, n := range d.Nodes {
		shape := ""
		if n.Kind == fileKind {
			shape = " shape=note"
		}
		fmt.Fprintf(&out, "  n%d [label=\"%s\"%s]\n", i, strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace(n.label()), shape)
	}
	for _, e := range d.Edges {
		fmt.Fprintf(&out, "  n%d -> n%d%s\n", d.index[e.From], d.index[e.To], map[EdgeKind]string{Input: " [style=dashed]"}[e.Kind])
	}
	return out.String() + "}\n"
}

// Graph lists a diagram by addon, each target with what it depends on.
func (s Style) Graph(d *Diagram) string {
	into := map[string][]Edge{}
	for _, e := range d.Edges {
		into[e.To] = append(into[e.To], e)
	}
	var out strings.Builder
	for i, n := range d.Nodes {
		if i == 0 || n.Addon != d.Nodes[i-1].Addon {
			fmt.Fprintln(&out, s.paint(bold, cmp.Or(n.Addon, "across addons")))
		}
		fmt.Fprintf(&out, "  %s\n", s.paint(plain, n.ID))
		for _, e := range into[n.ID] {
			fmt.Fprintf(&out, "      %s\n", s.paint(faint, map[EdgeKind]string{Order: "after ", Input: "reads "}[e.Kind]+e.From))
		}
	}
	return fmt.Sprintf("%s\n%s, %s.\n", out.String(), words.Count(len(d.Nodes), "target"), words.Count(len(d.Edges), "edge"))
}
