package snapshot

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"sync/atomic"
)

const (
	// maxReaders is the limit on git processes that read blobs at the same time.
	maxReaders = 4
	// readsPerReader is the number of reads after which one more process may
	// start. Starting one costs too much to be worthwhile for fewer.
	readsPerReader = 100
	// maxBatchSize is the limit on blobs in one request. A request is written
	// before any answer is read, so it has to fit in a pipe's buffer.
	maxBatchSize = 50
)

// store reads the content of entries, from git or from disk. All snapshots of a
// repository share one, and it is safe for concurrent use.
type store struct {
	root       *os.Root
	usesSHA256 bool // whether the repository's object ids are SHA-256 rather than SHA-1
	gitCommand func(args ...string) *exec.Cmd

	// readers is a pool with a slot for each git process that may run. A slot
	// holds nil until its process is needed. The pool starts with one slot, and
	// grows with the number of reads.
	readers chan *blobReader
	reads   atomic.Int64

	hashes sync.Map // the object id of each file on disk that was hashed, by path
}

func newStore(root *os.Root, usesSHA256 bool, gitCommand func(args ...string) *exec.Cmd) *store {
	readers := make(chan *blobReader, min(runtime.GOMAXPROCS(0), maxReaders))
	readers <- nil

	return &store{
		root:       root,
		usesSHA256: usesSHA256,
		gitCommand: gitCommand,
		readers:    readers,
	}
}

// read returns the content of a file, or the target of a link.
func (s *store) read(e entry) ([]byte, error) {
	if e.outsideGit == nil {
		blobs, err := s.readBlobs(e.id)
		if err != nil {
			return nil, err
		}
		return blobs[0], nil
	}

	diskPath := e.outsideGit.diskPath
	if e.kind == kindLink {
		target, err := s.root.Readlink(diskPath)
		return []byte(target), err
	}

	if info, err := s.root.Stat(diskPath); err == nil && info.Size() > MaxFileSize {
		return nil, ErrTooLarge
	}
	return s.root.ReadFile(diskPath)
}

// hash returns the object id that git would give an entry on disk.
func (s *store) hash(e entry) (string, error) {
	diskPath := e.outsideGit.diskPath
	if id, known := s.hashes.Load(diskPath); known {
		return id.(string), nil
	}

	content, size, err := s.openOnDisk(e)
	if err != nil {
		return "", err
	}
	defer content.Close()

	hasher := sha1.New()
	if s.usesSHA256 {
		hasher = sha256.New()
	}
	fmt.Fprintf(hasher, "blob %d\x00", size)
	// A file that is too large is never read, so its start is enough to identify it.
	if _, err := io.Copy(hasher, io.LimitReader(content, MaxFileSize)); err != nil {
		return "", err
	}

	id := hex.EncodeToString(hasher.Sum(nil))
	s.hashes.Store(diskPath, id)
	return id, nil
}

// openOnDisk returns the content of an entry on disk, and its size. As in git,
// the content of a link is its target.
func (s *store) openOnDisk(e entry) (io.ReadCloser, int64, error) {
	if e.kind == kindLink {
		target, err := s.read(e)
		return io.NopCloser(bytes.NewReader(target)), int64(len(target)), err
	}

	info, err := s.root.Stat(e.outsideGit.diskPath)
	if err != nil {
		return nil, 0, err
	}
	file, err := s.root.Open(e.outsideGit.diskPath)
	return file, info.Size(), err
}

// readBlobs gets up to maxBatchSize blobs from git in one request. It waits for
// a free slot in the pool of readers.
func (s *store) readBlobs(ids ...string) ([][]byte, error) {
	for range ids {
		s.countRead()
	}

	reader := <-s.readers
	defer func() { s.readers <- reader }()

	if reader == nil {
		started, err := s.startReader()
		if err != nil {
			return nil, err
		}
		reader = started
	}

	blobs, err := reader.read(ids)
	if err == nil {
		return blobs, nil
	}

	// The process is dead or in the middle of an answer. Emptying its slot makes
	// the next read start another.
	stderr := reader.stop()
	reader = nil
	if stderr != "" {
		return nil, fmt.Errorf("%w: %s", err, stderr)
	}
	return nil, err
}

// countRead counts one read, and adds a slot to the pool after every
// readsPerReader of them until the pool has its full size.
func (s *store) countRead() {
	reads := s.reads.Add(1)
	slotIsDue := reads%readsPerReader == 0
	poolHasRoom := reads/readsPerReader < int64(cap(s.readers))
	if slotIsDue && poolHasRoom {
		s.readers <- nil
	}
}

func (s *store) startReader() (*blobReader, error) {
	return startBlobReader(s.gitCommand("cat-file", "--batch"))
}

// warmUp starts a reader ahead of the first read. If that fails, the read tries
// again and reports the failure.
func (s *store) warmUp() {
	reader := <-s.readers
	if reader == nil {
		reader, _ = s.startReader()
	}
	s.readers <- reader
}

// close waits for the reads in progress, and stops their processes in the background.
func (s *store) close() error {
	slots := min(1+int(s.reads.Load()/readsPerReader), cap(s.readers))
	for range slots {
		if reader := <-s.readers; reader != nil {
			go reader.stop()
		}
	}

	err := s.root.Close()

	// Without its slots, the pool would block a late read forever.
	for range slots {
		s.readers <- nil
	}
	return err
}
