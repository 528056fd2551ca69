package graph

import (
	"fmt"
	"slices"
	"strings"
)

// Graph is a set of nodes that wait for each other. An edge points from a node
// to a prerequisite of it, and does not count if that is never added as a node.
// The zero value is ready to use.
type Graph[N comparable] struct {
	nodes []N // in the order in which they were added
	needs map[N][]N
}

// Add adds a node, or more prerequisites to one that is there.
func (g *Graph[N]) Add(node N, prerequisites ...N) {
	if g.needs == nil {
		g.needs = map[N][]N{}
	}

	if !g.Has(node) {
		g.nodes = append(g.nodes, node)
	}
	g.needs[node] = append(g.needs[node], prerequisites...)
}

// Has reports whether a node was added.
func (g *Graph[N]) Has(node N) bool {
	_, ok := g.needs[node]

	return ok
}

// Prerequisites returns the other nodes that a node waits for directly, each once.
func (g *Graph[N]) Prerequisites(node N) []N {
	var prerequisites []N
	seen := map[N]bool{node: true}

	for _, other := range g.needs[node] {
		if !seen[other] && g.Has(other) {
			seen[other] = true
			prerequisites = append(prerequisites, other)
		}
	}

	return prerequisites
}

// CycleError is a ring of nodes, each of which waits for the next.
type CycleError[N comparable] struct {
	Ring []N
}

func (e *CycleError[N]) Error() string {
	names := make([]string, len(e.Ring))
	for i, node := range e.Ring {
		names[i] = fmt.Sprint(node)
	}

	return fmt.Sprintf("these wait for each other: %s -> %s", strings.Join(names, " -> "), names[0])
}

// Order returns the nodes, each after its prerequisites and otherwise as added.
func (g *Graph[N]) Order() ([]N, error) {
	order := make([]N, 0, len(g.nodes))
	placed := make(map[N]bool, len(g.nodes))
	var trail []N // the nodes whose visits have begun and not ended

	var visit func(N) error
	visit = func(node N) error {
		if placed[node] {
			return nil
		}
		if start := slices.Index(trail, node); start >= 0 {
			return &CycleError[N]{Ring: trail[start:]}
		}

		trail = append(trail, node)
		for _, prerequisite := range g.Prerequisites(node) {
			if err := visit(prerequisite); err != nil {
				return err
			}
		}
		trail = trail[:len(trail)-1]

		placed[node] = true
		order = append(order, node)

		return nil
	}

	for _, node := range g.nodes {
		if err := visit(node); err != nil {
			return nil, err
		}
	}

	return order, nil
}

// Chain returns the shortest chain that ends at node and starts at a
// prerequisite, direct or not, that wanted accepts. It is nil if there is none.
func (g *Graph[N]) Chain(node N, wanted func(N) bool) []N {
	// The search is breadth first, and remembers from where it reached each node.
	reachedFrom := map[N]N{node: node}
	queue := []N{node}

	for len(queue) > 0 {
		current := queue[0]
		queue = queue[1:]

		for _, next := range g.Prerequisites(current) {
			if _, seen := reachedFrom[next]; seen {
				continue
			}
			reachedFrom[next] = current
			queue = append(queue, next)

			if wanted(next) {
				return walk(reachedFrom, next, node)
			}
		}
	}

	return nil
}

// walk follows the links from one node to another, and returns all the nodes on the way.
func walk[N comparable](links map[N]N, from, to N) []N {
	chain := []N{from}
	for from != to {
		from = links[from]
		chain = append(chain, from)
	}

	return chain
}
