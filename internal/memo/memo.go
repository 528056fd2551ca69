// Package memo computes a value once for each key, however many goroutines ask for it.
// Targets run in parallel, and use a [Map] to share what they have read or built.
package memo

import "sync"

// Map remembers the result of a computation for each key, errors included. The zero
// value is ready to use, and safe for concurrent use.
type Map[K comparable, V any] struct {
	results sync.Map // K to the func() (V, error) that sync.OnceValues made
}

// Get returns the result for key. The first caller's compute is run, and other callers wait
// for it. If it panics, every caller gets that panic.
func (m *Map[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	// Trying Load first saves allocations when the key is known.
	stored, ok := m.results.Load(key)
	if !ok {
		stored, _ = m.results.LoadOrStore(key, sync.OnceValues(compute))
	}

	result := stored.(func() (V, error))
	return result()
}

// Forget makes the next Get of key compute again.
func (m *Map[K, V]) Forget(key K) {
	m.results.Delete(key)
}
