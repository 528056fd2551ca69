package target

import (
	"slices"

	"scoper/internal/graph"
)

// Link completes the edges among targets that run together. A task names kinds
// and not ids, so what it needs is known only now.
func Link(targets []Target) {
	byAddon := map[string][]Target{}
	for _, t := range targets {
		byAddon[t.Addon] = append(byAddon[t.Addon], t)
	}
	for i, t := range targets {
		task, isTask := t.Inputs.(TaskInputs)
		if !isTask || len(task.Task.After) == 0 {
			continue
		}
		candidates := targets
		if t.Addon != "" {
			candidates = slices.Concat(byAddon[t.Addon], byAddon[""])
		}
		targets[i].Needs = nil
		for _, other := range candidates {
			if task.Follows(other) {
				targets[i].Needs = append(targets[i].Needs, other.ID)
			}
		}
	}
}

// Graph returns the order among linked targets.
func Graph(targets []Target) *graph.Graph[ID] {
	g := new(graph.Graph[ID])
	for _, t := range targets {
		g.Add(t.ID, slices.Concat(t.Needs, t.After)...)
	}
	return g
}
