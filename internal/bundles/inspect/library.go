package inspect

import (
	"context"
	"path"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"scoper/internal/bundles"
	"scoper/internal/client/oci/spool"
	"scoper/internal/memo"
)

// Library reads each bundle once, and each file once however many of an
// operator's bundles hold a copy. One Library serves one run. The zero value is
// ready to use, and safe for concurrent use.
type Library struct {
	Spool spool.Spool

	// caches is keyed by the operator's folder.
	caches memo.Map[string, *operatorCache]

	// readSlots limits the bundles in memory, however many targets run at once.
	readSlots     *semaphore.Weighted
	initReadSlots sync.Once
}

// operatorCache holds what has been read of one operator.
type operatorCache struct {
	bundles memo.Map[bundleKey, *Bundle]

	// These are keyed by a file's ID. documents holds the files of metadata/.
	manifests       memo.Map[string, manifest]
	documents       memo.Map[string, document]
	compressedSizes memo.Map[string, int64]
	// parses counts the files that have been parsed.
	parses atomic.Int64

	// derived holds what Derive has computed.
	derived memo.Map[any, any]
}

// bundleKey tells apart the readings of a bundle. One flat folder may give
// different files and a different package in each environment.
type bundleKey struct {
	folder      string
	hash        string
	flatPackage string
}

// Read returns the bundle in source. flatPackage is the package of a flat
// bundle, which has no annotations to name one. What is wrong with the bundle is
// in its findings, and is not an error.
func (l *Library) Read(ctx context.Context, source bundles.Source, flatPackage string) (*Bundle, error) {
	l.initReadSlots.Do(func() {
		l.readSlots = semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0)))
	})

	cache := l.cacheOf(operatorFolder(source))
	key := bundleKey{folder: source.Folder(), hash: source.Hash(), flatPackage: flatPackage}
	return cache.bundles.Get(key, func() (*Bundle, error) {
		if err := l.readSlots.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		defer l.readSlots.Release(1)

		bundle := &Bundle{
			Folder:      source.Folder(),
			Annotations: bundles.Annotations{Package: flatPackage},
		}
		r := reader{Bundle: bundle, source: source, spool: &l.Spool, cache: cache}
		err := r.read()
		bundle.Findings = bundle.Findings.Sorted()
		return bundle, err
	})
}

// Derive computes a value once for an operator's folder, and keeps it as long as that
// operator's bundles. Give each use a key type of its own, so that keys cannot collide.
func Derive[K comparable, V any](l *Library, operator string, key K, compute func() (V, error)) (V, error) {
	value, err := l.cacheOf(operator).derived.Get(key, func() (any, error) { return compute() })

	return value.(V), err
}

// cacheOf returns the cache of an operator's folder.
func (l *Library) cacheOf(operator string) *operatorCache {
	cache, _ := l.caches.Get(operator, func() (*operatorCache, error) {
		return new(operatorCache), nil
	})
	return cache
}

func operatorFolder(source bundles.Source) string { return path.Dir(source.Folder()) }

// ReadAll is Read for many bundles, in parallel. The result is in the order of sources.
func (l *Library) ReadAll(ctx context.Context, sources []bundles.Source, flatPackage string) ([]*Bundle, error) {
	all := make([]*Bundle, len(sources))
	var group errgroup.Group
	for i, source := range sources {
		group.Go(func() error {
			bundle, err := l.Read(ctx, source, flatPackage)
			all[i] = bundle
			return err
		})
	}

	err := group.Wait()
	return all, err
}

// Forget frees all that has been read or derived of an operator's folder. Call it once no
// target needs that.
func (l *Library) Forget(operator string) { l.caches.Forget(operator) }
