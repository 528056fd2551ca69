package oci

import (
	"archive/tar"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"scoper/internal/spool"
)

// File is one file of a layer.
type File struct {
	// Name has slashes, and no leading one.
	Name    string
	Content spool.Blob
}

// Layer is a compressed archive of files, kept out of memory.
type Layer struct {
	blob           spool.Blob
	digest, diffID v1.Hash
}

// NewLayer archives files. Its bytes depend on their names and contents alone.
func NewLayer(store *spool.Spool, files []File) (Layer, error) {
	compressedSum, plainSum := sha256.New(), sha256.New()
	blob, err := store.Fill(func(out io.Writer) error {
		zipper, _ := gzip.NewWriterLevel(io.MultiWriter(out, compressedSum), gzip.BestSpeed)
		return errors.Join(writeArchive(io.MultiWriter(zipper, plainSum), files), zipper.Close())
	})
	return Layer{blob, hashOf(compressedSum), hashOf(plainSum)}, err
}

func hashOf(sum hash.Hash) v1.Hash {
	return v1.Hash{Algorithm: "sha256", Hex: hex.EncodeToString(sum.Sum(nil))}
}

func writeArchive(w io.Writer, files []File) error {
	entries := map[string]spool.Blob{}
	for _, file := range files {
		entries[file.Name] = file.Content
		for dir := path.Dir(file.Name); dir != "."; dir = path.Dir(dir) {
			entries[dir+"/"] = spool.Blob{}
		}
	}
	archive := tar.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		header := tar.Header{Typeflag: tar.TypeReg, Name: name, Mode: 0o644, Size: entries[name].Size(), ModTime: time.Unix(0, 0)}
		if strings.HasSuffix(name, "/") {
			header.Typeflag, header.Mode = tar.TypeDir, 0o755
		}
		if err := archive.WriteHeader(&header); err != nil {
			return err
		}
		if _, err := io.Copy(archive, entries[name].Reader()); err != nil {
			return err
		}
	}
	return archive.Close()
}

// typedLayer is a Layer as go-containerregistry wants it.
type typedLayer struct {
	Layer
	mediaType types.MediaType
}

func (l typedLayer) Digest() (v1.Hash, error)            { return l.digest, nil }
func (l typedLayer) DiffID() (v1.Hash, error)            { return l.diffID, nil }
func (l typedLayer) Size() (int64, error)                { return l.blob.Size(), nil }
func (l typedLayer) MediaType() (types.MediaType, error) { return l.mediaType, nil }
func (l typedLayer) Compressed() (io.ReadCloser, error)  { return io.NopCloser(l.blob.Reader()), nil }

// Recipe describes an image of one layer of ours.
type Recipe struct {
	// Base is nil for an image from scratch.
	Base   v1.Image
	Layer  Layer
	Labels map[string]string
	// Entrypoint and Args, if set, replace those of the base.
	Entrypoint, Args []string
}

// Image assembles the image. Equal recipes give equal digests.
func (r Recipe) Image() (v1.Image, error) {
	base := r.Base
	if base == nil {
		base = mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	}
	layer, err := r.layerFor(base)
	if err != nil {
		return nil, err
	}
	image, err := mutate.Append(base, mutate.Addendum{Layer: layer, History: v1.History{CreatedBy: "scoper"}})
	if err != nil {
		return nil, err
	}
	file, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	return mutate.ConfigFile(image, r.configure(file.DeepCopy()))
}

// layerFor matches the base's family of media types: registries refuse a mix.
func (r Recipe) layerFor(base v1.Image) (v1.Layer, error) {
	family, err := base.MediaType()
	if err != nil {
		return nil, err
	}
	if family == types.DockerManifestSchema2 {
		return partial.CompressedToLayer(typedLayer{r.Layer, types.DockerLayer})
	}
	return partial.CompressedToLayer(typedLayer{r.Layer, types.OCILayer})
}

func (r Recipe) configure(file *v1.ConfigFile) *v1.ConfigFile {
	if r.Base == nil {
		file.OS, file.Architecture = "linux", "amd64"
	}
	if file.Config.Labels == nil {
		file.Config.Labels = map[string]string{}
	}
	// opm looks for a database first, and the base may be an old index.
	delete(file.Config.Labels, databaseLabel)
	maps.Copy(file.Config.Labels, r.Labels)
	if r.Entrypoint != nil {
		file.Config.Entrypoint, file.Config.Cmd = r.Entrypoint, r.Args
	}
	return file
}

// WriteLayout replaces dir with an OCI layout that holds image under tag.
func WriteLayout(dir, tag string, image v1.Image) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	out, err := layout.Write(dir, empty.Index)
	if err != nil {
		return err
	}
	return out.AppendImage(image, layout.WithAnnotations(map[string]string{"org.opencontainers.image.ref.name": tag}))
}
