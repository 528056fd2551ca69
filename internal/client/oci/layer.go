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

// Everyone may read the folders and files of a layer, since opm does not run as root.
const (
	folderMode = 0o755
	fileMode   = 0o644
)

// fixedModTime is the time of every entry, so that a digest does not depend on
// when the layer was built.
var fixedModTime = time.Unix(0, 0)

// Files are the contents of a layer, by path. A path has slashes, and no leading one.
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
		if err != nil {
			return nil, 0, err
		}
		return content, info.Size(), nil
	}
}

// Layer is a compressed archive of files, kept out of memory.
type Layer struct {
	blob spool.Blob
	// digest is the hash of the compressed archive.
	digest v1.Hash
	// diffID is the hash of the archive before compression.
	diffID v1.Hash
}

// Size counts the compressed bytes.
func (l Layer) Size() int64 { return l.blob.Size() }

// NewLayer archives files into store. The layer's bytes depend on the names and
// contents of the files alone. That is why it does not use the standard gzip,
// whose output may change with the toolchain: go.mod pins this one.
func NewLayer(store *spool.Spool, files Files) (Layer, error) {
	compressedSum := sha256.New()
	uncompressedSum := sha256.New()

	blob, err := store.Fill(func(out io.Writer) error {
		compressor, err := gzip.NewWriterLevel(io.MultiWriter(out, compressedSum), gzip.BestSpeed)
		if err != nil {
			return err
		}
		err = writeArchive(io.MultiWriter(compressor, uncompressedSum), files)
		return errors.Join(err, compressor.Close())
	})
	if err != nil {
		return Layer{}, err
	}

	return Layer{
		blob:   blob,
		digest: sha256Hash(compressedSum),
		diffID: sha256Hash(uncompressedSum),
	}, nil
}

func sha256Hash(sum hash.Hash) v1.Hash {
	return v1.Hash{Algorithm: "sha256", Hex: hex.EncodeToString(sum.Sum(nil))}
}

// writeArchive writes a tar archive of the files and their folders, sorted by name.
func writeArchive(w io.Writer, files Files) error {
	// A folder is an entry without content.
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

// writeEntry adds a file to the archive, or a folder if open is nil.
func writeEntry(archive *tar.Writer, name string, open Content) error {
	if open == nil {
		return archive.WriteHeader(&tar.Header{
			Typeflag: tar.TypeDir,
			Name:     name,
			Mode:     folderMode,
			ModTime:  fixedModTime,
		})
	}

	content, size, err := open()
	if err != nil {
		return err
	}
	defer content.Close()

	header := &tar.Header{
		Typeflag: tar.TypeReg,
		Name:     name,
		Mode:     fileMode,
		Size:     size,
		ModTime:  fixedModTime,
	}
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	_, err = io.Copy(archive, content)
	return err
}
