package oci

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/klauspost/compress/gzip"

	"scoper/internal/client/oci/spool"
)

// Files are the contents of a layer, by name: with slashes, and no leading one.
type Files map[string]Content

// Content opens one file of a layer.
type Content func() (content io.ReadCloser, size int64, err error)

// InMemory is a file that holds data.
func InMemory(data []byte) Content {
	return func() (io.ReadCloser, int64, error) {
		return io.NopCloser(bytes.NewReader(data)), int64(len(data)), nil
	}
}

// OnDisk is a file that is read only while it is archived.
func OnDisk(file string) Content {
	return func() (io.ReadCloser, int64, error) {
		info, err := os.Stat(file)
		if err != nil {
			return nil, 0, err
		}
		content, err := os.Open(file)
		return content, info.Size(), err
	}
}

// Layer is a compressed archive of files, kept out of memory.
type Layer struct {
	blob           spool.Blob
	digest, diffID v1.Hash
}

// Size counts the compressed bytes.
func (l Layer) Size() int64 { return l.blob.Size() }

// NewLayer archives files. Its bytes depend on their names and contents alone:
// this gzip, unlike the standard one, is pinned by go.mod and not by the toolchain.
func NewLayer(store *spool.Spool, files Files) (Layer, error) {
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

func writeArchive(w io.Writer, files Files) error {
	entries := maps.Clone(files)
	for name := range files {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			entries[dir+"/"] = nil
		}
	}
	archive := tar.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if err := writeEntry(archive, name, entries[name]); err != nil {
			return err
		}
	}
	return archive.Close()
}

// writeEntry writes a folder if open is nil. All may read it, since opm does not run as root.
func writeEntry(archive *tar.Writer, name string, open Content) error {
	epoch := time.Unix(0, 0)
	if open == nil {
		return archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: name, Mode: 0o755, ModTime: epoch})
	}
	content, size, err := open()
	if err != nil {
		return err
	}
	defer content.Close()
	if err := archive.WriteHeader(&tar.Header{Typeflag: tar.TypeReg, Name: name, Mode: 0o644, Size: size, ModTime: epoch}); err != nil {
		return err
	}
	_, err = io.Copy(archive, content)
	return err
}
