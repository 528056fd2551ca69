package affected

import (
	"cmp"
	"maps"
	"slices"
)

// filter returns the items that keep accepts. It is never nil, so that JSON shows a list.
func filter[T any](items []T, keep func(T) bool) []T {
	kept := make([]T, 0, len(items))
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}

	return kept
}

// sortedSet returns the items of the lists in order, each once.
func sortedSet[T cmp.Ordered](lists ...[]T) []T {
	items := slices.Concat(lists...)
	slices.Sort(items)

	return slices.Compact(items)
}

// appendNew returns the list, followed by the items of more that it does not have.
func appendNew[T comparable](list, more []T) []T {
	isListed := make(map[T]bool, len(list))
	for _, item := range list {
		isListed[item] = true
	}

	return slices.Concat(list, filter(more, func(item T) bool { return !isListed[item] }))
}

// keysOfEither returns the keys of two maps in order, each once.
func keysOfEither[V any](a, b map[string]V) []string {
	return sortedSet(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b)))
}
