// Package memo computes a value once for each key.
package memo

import "sync"

// Map remembers results, errors included. The zero value is ready to use, and
// safe for concurrent use.
type Map[K comparable, V any] struct {
	results sync.Map // K to *result[V]
}

type result[V any] struct {
	once  sync.Once
	value V
	err   error
	// panicked is what compute panicked with. Every caller gets that panic.
	panicked any
}

// Get returns the result for key. The first caller computes it, and others wait for that.
func (m *Map[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	stored, known := m.results.Load(key)
	if !known {
		stored, _ = m.results.LoadOrStore(key, new(result[V]))
	}
	r := stored.(*result[V])
	r.once.Do(func() {
		defer func() { r.panicked = recover() }()
		r.value, r.err = compute()
	})
	if r.panicked != nil {
		panic(r.panicked)
	}
	return r.value, r.err
}

// Forget makes the next Get of key compute again.
func (m *Map[K, V]) Forget(key K) { m.results.Delete(key) }
