// Package memo computes a value once for each key, however many goroutines ask for it.
// Targets run in parallel, and use a [Map] to share what they have read or built.
package memo

import "sync"

// Map remembers the result of a computation for each key, errors included. The zero
// value is ready to use, and safe for concurrent use.
type Map[K comparable, V any] struct {
	mu      sync.Mutex
	results map[K]*result[V]
}

// result is what sync.OnceValues would keep, in one allocation. A plan makes several
// for each folder of the repository.
type result[V any] struct {
	once     sync.Once
	value    V
	err      error
	panicked any
}

// Get returns the result for key. The first caller's compute is run, and other callers wait
// for it. If it panics, every caller gets that panic.
func (m *Map[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	r := m.resultOf(key)

	r.once.Do(func() {
		defer func() {
			// Panicking again here keeps the stack of the first panic.
			r.panicked = recover()
			if r.panicked != nil {
				panic(r.panicked)
			}
		}()

		r.value, r.err = compute()
	})

	if r.panicked != nil {
		panic(r.panicked)
	}
	return r.value, r.err
}

func (m *Map[K, V]) resultOf(key K) *result[V] {
	m.mu.Lock()
	defer m.mu.Unlock()

	if m.results == nil {
		m.results = map[K]*result[V]{}
	}

	r := m.results[key]
	if r == nil {
		r = new(result[V])
		m.results[key] = r
	}
	return r
}

// Forget makes the next Get of key compute again.
func (m *Map[K, V]) Forget(key K) {
	m.mu.Lock()
	defer m.mu.Unlock()

	delete(m.results, key)
}
