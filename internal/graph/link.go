package graph

import (
	"slices"
	"strings"
)

// Link returns targets that run together, each with the Needs that its Follows
// stands for. Those are known only once it is known what else runs.
func Link(targets []Target) []Target {
	if !slices.ContainsFunc(targets, func(t Target) bool { return len(t.Follows) > 0 }) {
		return targets
	}

	byAddon := map[string][]*Target{}
	all := make([]*Target, len(targets))
	for i := range targets {
		t := &targets[i]
		all[i] = t
		byAddon[t.Addon] = append(byAddon[t.Addon], t)
	}

	linked := slices.Clone(targets)
	for i, t := range targets {
		if len(t.Follows) == 0 {
			continue
		}

		candidates := all
		if t.Addon != "" {
			candidates = slices.Concat(byAddon[t.Addon], byAddon[""])
		}

		needs := slices.Clone(t.Needs)
		for _, other := range candidates {
			if t.follows(other) {
				needs = append(needs, other.ID)
			}
		}
		linked[i].Needs = needs
	}

	return linked
}

// follows reports whether the target's Follows names another target, and the two
// are not about different environments.
func (t Target) follows(other *Target) bool {
	bothHaveEnvironment := t.Environment != "" && other.Environment != ""
	if bothHaveEnvironment && t.Environment != other.Environment {
		return false
	}

	return slices.ContainsFunc(t.Follows, other.ID.Within)
}

// Within reports whether the id is a name, or starts with that name and a slash.
func (id ID) Within(name string) bool {
	rest, found := strings.CutPrefix(string(id), name)

	return found && (rest == "" || rest[0] == '/')
}

// Of returns the order among linked targets.
func Of(targets []Target) *Graph[ID] {
	g := new(Graph[ID])
	for _, t := range targets {
		g.Add(t.ID, t.Prerequisites()...)
	}

	return g
}

// Prerequisites returns the target's Needs, then its After.
func (t Target) Prerequisites() []ID { return slices.Concat(t.Needs, t.After) }
