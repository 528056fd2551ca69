// Package memo computes a value once for each key, however many goroutines ask for it.
// Targets run in parallel, and use a [Map] to share what they have read or built.
package memo

import "sync"

// Map remembers the result of a computation for each key, errors included. The zero
// value is ready to use, and safe for concurrent use.
type Map[K comparable, V any] struct {
	results sync.Map // K to *result[V]
}

// result is the outcome of one computation. Its other fields are set inside once.
type result[V any] struct {
	once  sync.Once
	value V
	err   error
	// panicValue is what the computation panicked with, if it did.
	panicValue any
}

// Get returns the result for key. The first caller computes it, and others wait for that.
// If compute panics, every caller gets that panic.
func (m *Map[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	// Trying Load first saves an allocation when the key is known.
	stored, ok := m.results.Load(key)
	if !ok {
		stored, _ = m.results.LoadOrStore(key, new(result[V]))
	}
	r := stored.(*result[V])

	r.once.Do(func() {
		defer func() {
			r.panicValue = recover()
		}()
		r.value, r.err = compute()
	})

	if r.panicValue != nil {
		panic(r.panicValue)
	}
	return r.value, r.err
}

// Forget makes the next Get of key compute again.
func (m *Map[K, V]) Forget(key K) {
	m.results.Delete(key)
}
