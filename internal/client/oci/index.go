package oci

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"scoper/internal/bundles"
)

// The labels by which an index image says where its catalog is.
const (
	ConfigsLabel  = "operators.operatorframework.io.index.configs.v1"
	databaseLabel = "operators.operatorframework.io.index.database.v1"
)

// Limits on an image that scoper pulls.
const (
	maxLayers        = 128
	maxDownloadBytes = 2 << 30
	maxUnpackedBytes = 8 << 30
	maxCatalogBytes  = 2 << 30
	maxCatalogFiles  = 100_000
)

// ErrUnusable marks an image that the registry served, but that is no index,
// is damaged, or is past a limit.
var ErrUnusable = errors.New("cannot be used")

func unusable(ref name.Reference, format string, args ...any) error {
	return fmt.Errorf("the image %s %w: %s", ref, ErrUnusable, fmt.Sprintf(format, args...))
}

// packages holds the ordered facts of an index's bundles, by package.
type packages map[string][]bundles.Facts

// IndexFacts returns the ordered facts of the bundles of every package in an
// index image, file-based or SQLite. The image is pulled once in a run, and
// callers must not change the result. An error is an ErrUnusable, or else has a
// StatusOf.
func (c *Client) IndexFacts(ctx context.Context, ref name.Reference) (map[string][]bundles.Facts, error) {
	return c.indexes.Get(ref.Name(), func() (packages, error) {
		ctx, cancel := context.WithTimeout(ctx, transferTimeout)
		defer cancel()
		image, err := c.pull(ctx, ref)
		if err != nil {
			return nil, err
		}
		found, err := readIndex(ctx, ref, image)
		for pkg, facts := range found {
			found[pkg] = bundles.Order(facts)
		}
		return found, err
	})
}

// pull returns an image within the limits, for linux/amd64 if there is a choice.
func (c *Client) pull(ctx context.Context, ref name.Reference) (v1.Image, error) {
	if err := c.open(); err != nil {
		return nil, err
	}
	found, err := c.puller.Get(ctx, ref)
	if err != nil {
		return nil, explain(ref, err)
	}
	image, err := found.Image()
	if err != nil {
		return nil, explain(ref, err)
	}
	manifest, err := image.Manifest()
	if err != nil {
		return nil, explain(ref, err)
	}
	size := min(manifest.Config.Size, maxDownloadBytes+1)
	for _, layer := range manifest.Layers {
		size += min(max(layer.Size, 0), maxDownloadBytes+1)
	}
	if len(manifest.Layers) > maxLayers || size > maxDownloadBytes {
		return nil, unusable(ref, "it is past the limit of %d layers or %d GiB", maxLayers, maxDownloadBytes>>30)
	}
	return image, nil
}

func readIndex(ctx context.Context, ref name.Reference, image v1.Image) (packages, error) {
	config, err := image.ConfigFile()
	if err != nil {
		return nil, explain(ref, err)
	}
	configs, database := config.Config.Labels[ConfigsLabel], config.Config.Labels[databaseLabel]
	if configs == "" && database == "" {
		return nil, unusable(ref, "it is not an index, since it lacks the label %s", ConfigsLabel)
	}
	dir, err := os.MkdirTemp("", "scoper-index-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	location := path.Join("/", cmp.Or(database, configs))
	if err := unpack(ref, image, location, dir); err != nil {
		return nil, err
	}
	read := readFileBased
	if database != "" {
		read = readSQLite
	}
	found, err := read(ctx, filepath.Join(dir, filepath.FromSlash(location)))
	if err != nil {
		return nil, cmp.Or(ctx.Err(), unusable(ref, "its catalog %s is damaged: %v", location, err))
	}
	return found, nil
}

// unpack copies the regular files at or under location into dir. No link is
// made, so nothing can be written or read outside dir.
func unpack(ref name.Reference, image v1.Image, location, dir string) error {
	flat := mutate.Extract(image)
	defer flat.Close()
	archive := tar.NewReader(flat)
	var unpacked, kept, files int64
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return explain(ref, err)
		}
		if unpacked += min(header.Size, maxUnpackedBytes+1); unpacked > maxUnpackedBytes {
			return unusable(ref, "it unpacks past the limit of %d GiB", maxUnpackedBytes>>30)
		}
		file := path.Join("/", header.Name)
		if header.Typeflag != tar.TypeReg || !strings.HasPrefix(file+"/", strings.TrimSuffix(location, "/")+"/") {
			continue
		}
		if kept, files = kept+header.Size, files+1; kept > maxCatalogBytes || files > maxCatalogFiles {
			return unusable(ref, "its catalog is past the limit of %d GiB or %d files", maxCatalogBytes>>30, maxCatalogFiles)
		}
		if err := writeFile(filepath.Join(dir, filepath.FromSlash(file)), archive); err != nil {
			return explain(ref, err)
		}
	}
	// A layer that fails its checksum is reported after the archive's end.
	if _, err := io.Copy(io.Discard, flat); err != nil {
		return explain(ref, err)
	}
	if files == 0 {
		return unusable(ref, "its label names the catalog %s, which is not there", location)
	}
	return nil
}

// writeFile creates a file, and its folders, with what content holds.
func writeFile(file string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	out, err := os.Create(file)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	return errors.Join(err, out.Close())
}
