package comment

import (
	"cmp"
	"slices"
)

// group is the items that have a key in common.
type group[K comparable] struct {
	key   K
	items []*item
}

// grouping files items under keys. Its groups are in the order in which their
// keys first occur. The zero value is ready to use.
type grouping[K comparable] struct {
	groups []*group[K]
	byKey  map[K]*group[K]
}

// add files an item under a key, unless it was the last to be filed there.
func (g *grouping[K]) add(key K, it *item) {
	if g.byKey == nil {
		g.byKey = map[K]*group[K]{}
	}

	into := g.byKey[key]
	if into == nil {
		into = &group[K]{key: key}
		g.byKey[key] = into
		g.groups = append(g.groups, into)
	}

	isRepeated := len(into.items) > 0 && into.items[len(into.items)-1].ID == it.ID
	if !isRepeated {
		into.items = append(into.items, it)
	}
}

// worstFirst returns a copy that is sorted by state.
func worstFirst(items []*item) []*item {
	return slices.SortedStableFunc(slices.Values(items), func(a, b *item) int {
		return cmp.Compare(a.state, b.state)
	})
}

// byState groups items by their state, the worst first.
func byState(items []*item) []*group[state] {
	var states grouping[state]
	for _, it := range worstFirst(items) {
		states.add(it.state, it)
	}

	return states.groups
}

// itemsWhere returns the items that keep accepts.
func itemsWhere(items []*item, keep func(*item) bool) []*item {
	var kept []*item
	for _, it := range items {
		if keep(it) {
			kept = append(kept, it)
		}
	}

	return kept
}
