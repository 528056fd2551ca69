// Package memo computes a value once for each key.
package memo

import "sync"

// Map remembers results, errors included. The zero value is ready to use, and
// safe for concurrent use.
type Map[K comparable, V any] struct {
	results sync.Map // K to func() (V, error)
}

// Get returns the result for key. The first caller computes it, and others wait for that.
func (m *Map[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	result, _ := m.results.LoadOrStore(key, sync.OnceValues(compute))
	return result.(func() (V, error))()
}

// Forget makes the next Get of key compute again.
func (m *Map[K, V]) Forget(key K) { m.results.Delete(key) }
