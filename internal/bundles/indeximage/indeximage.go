// Package indeximage reads the facts of bundles out of an index image. It serves
// addons whose bundles are built outside this repository.
//
// An index image holds a catalog of operator packages, and has a label that says
// where. The catalog is either file-based, a folder of JSON and YAML, or a SQLite
// database, the older format. A Cache pulls the image with an oci.Client, unpacks
// the catalog into a temporary folder, and reads either format into Packages.
package indeximage

import (
	"context"
	"os"
	"path"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"

	"scoper/internal/bundles"
	"scoper/internal/client/oci"
	"scoper/internal/memo"
)

// Packages holds the facts of an index's bundles, by the name of their package.
type Packages map[string][]bundles.Facts

// Cache reads each index image once. It remembers errors too, so one Cache serves
// one run. The zero value is ready to use, and safe for concurrent use.
type Cache struct {
	byReference memo.Map[string, Packages]
}

// Read returns the bundles of every package in an index image, oldest first.
// Callers share the result, and must not change it. An error is an
// oci.ErrUnusable, or else has an oci.StatusOf.
func (c *Cache) Read(ctx context.Context, client *oci.Client, ref name.Reference) (Packages, error) {
	return c.byReference.Get(ref.Name(), func() (Packages, error) {
		ctx, cancel := context.WithTimeout(ctx, oci.TransferTimeout)
		defer cancel()

		image, err := client.Pull(ctx, ref)
		if err != nil {
			return nil, err
		}
		packages, err := readImage(ctx, ref, image)
		if err != nil {
			return nil, err
		}

		for packageName, facts := range packages {
			packages[packageName] = bundles.SortFacts(facts)
		}
		return packages, nil
	})
}

// readImage unpacks an image's catalog into a temporary folder, and reads it there.
func readImage(ctx context.Context, ref name.Reference, image v1.Image) (Packages, error) {
	catalog, err := findCatalog(ref, image)
	if err != nil {
		return nil, err
	}

	dir, err := os.MkdirTemp("", "scoper-index-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := unpackCatalog(ref, image, catalog.path, dir); err != nil {
		return nil, err
	}

	read := readFileBased
	if catalog.isSQLite {
		read = readSQLite
	}
	packages, err := read(ctx, filepath.Join(dir, filepath.FromSlash(catalog.path)))
	if err != nil {
		// A read that was cancelled says nothing about the catalog.
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, oci.Unusable(ref, "its catalog %s is damaged: %v", catalog.path, err)
	}
	return packages, nil
}

// catalogLocation is where in an image its catalog is, and in which format.
type catalogLocation struct {
	// path is clean and absolute.
	path     string
	isSQLite bool
}

// findCatalog reads an image's labels. If there are both, the database wins, as in opm.
func findCatalog(ref name.Reference, image v1.Image) (catalogLocation, error) {
	config, err := image.ConfigFile()
	if err != nil {
		return catalogLocation{}, oci.Explain(ref, err)
	}
	labels := config.Config.Labels

	if file := labels[oci.DatabaseLabel]; file != "" {
		return catalogLocation{path: path.Join("/", file), isSQLite: true}, nil
	}
	if dir := labels[oci.ConfigsLabel]; dir != "" {
		return catalogLocation{path: path.Join("/", dir)}, nil
	}
	err = oci.Unusable(ref, "it is not an index, since it lacks the label %s", oci.ConfigsLabel)
	return catalogLocation{}, err
}
