// Package inspect reads a bundle as opm does, and validates it. What it keeps in
// memory is small; the manifests themselves go to a spool.
package inspect

import (
	"cmp"
	"context"
	"crypto/sha256"
	"path"
	"runtime"
	"sync"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/operator-framework/operator-registry/alpha/property"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"scoper/internal/bundles"
	"scoper/internal/client/oci"
	"scoper/internal/client/oci/spool"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/memo"
)

// Bundle is a bundle that has been read. It is shared, so nobody may change it.
type Bundle struct {
	Folder   string
	Findings finding.List
	// Unusable is why no catalog can hold the bundle; the fields below are then incomplete.
	Unusable *finding.Finding

	// CSV locates fields such as "spec.replaces".
	CSV       yamlfile.Origin
	Name      string
	Version   semver.Version
	Release   string
	Replaces  string
	Skips     []string
	SkipRange string
	// Annotations has only a Package for a legacy bundle.
	Annotations bundles.Annotations

	// Properties are those that opm renders, apart from the Objects.
	Properties []property.Property
	// Objects are the manifests, as JSON.
	Objects []spool.Blob
	Images  []Image
	CRDs    []CRD
	// Icon is a declcfg.Icon as JSON, or empty.
	Icon spool.Blob
	// Layer is the content of the bundle's image, which a legacy bundle does not get.
	Layer oci.Layer

	mentions []mention
	// required locates the entries of metadata/ that require a package or a kind, by its name.
	required map[string]place
}

// Image is an image that a CSV names, each once unless relatedImages repeats it.
type Image struct {
	declcfg.RelatedImage
	Field string
}

// CRD is a CustomResourceDefinition that a bundle ships.
type CRD struct {
	Name string
	Path string
	// Sum is equal for equal objects.
	Sum [sha256.Size]byte
	// Object is the whole definition, and Shape its crd.Shape, both as JSON.
	Object, Shape spool.Blob
}

// Library reads each bundle once, and each manifest once however many of an
// operator's bundles hold a copy. One Library serves one run. The zero value is
// ready to use, and safe for concurrent use.
type Library struct {
	Spool spool.Spool

	shelves memo.Map[string, *shelf] // by the operator's folder
	start   sync.Once
	// readers bounds the bundles in memory, however many targets run at once.
	readers *semaphore.Weighted
}

// shelf is what has been read of one operator.
type shelf struct {
	bundles   memo.Map[identity, *Bundle]
	manifests memo.Map[[sha256.Size]byte, manifest]
}

type identity struct{ folder, hash, legacyPackage string }

// Read returns the bundle in source. legacyPackage is the package of a bundle
// without annotations. The bundle's faults are findings, not errors.
func (l *Library) Read(ctx context.Context, source bundles.Source, legacyPackage string) (*Bundle, error) {
	l.start.Do(func() { l.readers = semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0))) })
	known, _ := l.shelves.Get(path.Dir(source.Folder()), func() (*shelf, error) { return new(shelf), nil })
	return known.bundles.Get(identity{source.Folder(), source.Hash(), legacyPackage}, func() (*Bundle, error) {
		if err := l.readers.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		defer l.readers.Release(1)
		r := reader{spool: &l.Spool, shelf: known, source: source, Bundle: &Bundle{Folder: source.Folder()}}
		r.Annotations.Package = legacyPackage
		err := r.read()
		return r.Bundle, err
	})
}

// ReadAll is Read for many bundles, in parallel.
func (l *Library) ReadAll(ctx context.Context, sources []bundles.Source, legacyPackage string) ([]*Bundle, error) {
	read := make([]*Bundle, len(sources))
	var group errgroup.Group
	for i, source := range sources {
		group.Go(func() (err error) {
			read[i], err = l.Read(ctx, source, legacyPackage)
			return err
		})
	}
	return read, group.Wait()
}

// Forget frees what is known of the operators of sources, once no target needs it.
func (l *Library) Forget(sources []bundles.Source) {
	for _, source := range sources {
		l.shelves.Forget(path.Dir(source.Folder()))
	}
}

// Compare orders bundles by version, oldest first.
func Compare(a, b *Bundle) int {
	release := func(b *Bundle) string { return "0.0.0-" + cmp.Or(b.Release, "0") }
	return cmp.Or(a.Version.Compare(b.Version), bundles.CompareVersions(release(a), release(b)), cmp.Compare(a.Name, b.Name))
}
