// Package gather groups values that have a key in common, so that output can say a thing once.
package gather

import (
	"iter"
	"slices"
)

// By returns the values that share each key, in the order in which the keys first appear.
func By[T any, K comparable](values []T, keyOf func(T) K) [][]T {
	var groups [][]T
	indexes := map[K]int{}

	for _, value := range values {
		key := keyOf(value)
		if _, isKnown := indexes[key]; !isKnown {
			indexes[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[indexes[key]] = append(groups[indexes[key]], value)
	}

	return groups
}

// Runs is By for values whose equal keys stand together. It copies nothing.
func Runs[T any, K comparable](values []T, keyOf func(T) K) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for start := 0; start < len(values); {
			end := start + 1
			for end < len(values) && keyOf(values[end]) == keyOf(values[start]) {
				end++
			}

			if !yield(values[start:end:end]) {
				return
			}
			start = end
		}
	}
}

// LargestFirst is By with the largest group first. Groups of one size keep their order.
func LargestFirst[T any, K comparable](values []T, keyOf func(T) K) [][]T {
	groups := By(values, keyOf)
	slices.SortStableFunc(groups, func(a, b []T) int { return len(b) - len(a) })

	return groups
}
