// Package graph orders things that wait for each other, and finds the shortest
// explanation of why one leads to another. It does no I/O.
//
// An edge points from a node to a prerequisite of it.
package graph

import (
	"fmt"
	"slices"
	"strings"
)

// Graph is a set of nodes, which keeps the order in which they were added. An
// edge to a node that is never added does not count.
type Graph[N comparable] struct {
	nodes []N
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
	seen := map[N]bool{node: true}
	return slices.DeleteFunc(slices.Clone(g.needs[node]), func(n N) bool {
		repeated := seen[n]
		seen[n] = true
		return repeated || !g.Has(n)
	})
}

// CycleError is a ring of nodes, each of which waits for the next.
type CycleError[N comparable] struct{ Ring []N }

func (e *CycleError[N]) Error() string {
	names := make([]string, len(e.Ring))
	for i, n := range e.Ring {
		names[i] = fmt.Sprint(n)
	}
	return fmt.Sprintf("these wait for each other: %s -> %s", strings.Join(names, " -> "), names[0])
}

// Order returns the nodes, each after its prerequisites and otherwise as added.
func (g *Graph[N]) Order() ([]N, error) {
	order, done := make([]N, 0, len(g.nodes)), make(map[N]bool, len(g.nodes))
	var trail []N
	var visit func(N) error
	visit = func(node N) error {
		if done[node] {
			return nil
		}
		if at := slices.Index(trail, node); at >= 0 {
			return &CycleError[N]{trail[at:]}
		}
		trail = append(trail, node)
		for _, prerequisite := range g.Prerequisites(node) {
			if err := visit(prerequisite); err != nil {
				return err
			}
		}
		trail, done[node], order = trail[:len(trail)-1], true, append(order, node)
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
	neededBy := map[N]N{node: node}
	for queue := []N{node}; len(queue) > 0; queue = queue[1:] {
		for _, next := range g.Prerequisites(queue[0]) {
			if _, seen := neededBy[next]; seen {
				continue
			}
			neededBy[next], queue = queue[0], append(queue, next)
			if wanted(next) {
				chain := []N{next}
				for next != node {
					next = neededBy[next]
					chain = append(chain, next)
				}
				return chain
			}
		}
	}
	return nil
}
