package load

import "scoper/internal/memo"

// Cached computes a value once for a revision. The value must not depend on the
// tree's Scope. Give each use a key type of its own, so that keys cannot collide.
func Cached[K comparable, V any](t *Tree, key K, compute func() V) V {
	return cached(t.cache, key, compute)
}

// CachedInScope is Cached for a value that depends on the tree's Scope.
func CachedInScope[K comparable, V any](t *Tree, key K, compute func() V) V {
	return cached(t.scopeCache, key, compute)
}

func cached[V any](cache *memo.Map[any, any], key any, compute func() V) V {
	value, _ := cache.Get(key, func() (any, error) {
		return compute(), nil
	})

	return value.(V)
}
