// Package spool keeps large values in a temporary file, so that a run's memory
// does not grow with the repository.
//
// A Spool is the file. Storing bytes in it gives a Blob, a small handle by which
// they can be read back any number of times.
package spool

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
)

// chunkSize is how much Fill holds in memory.
const chunkSize = 256 << 10

// Spool is a file that only grows. It has no name, so it is gone when the
// process ends, however that happens. The zero value is ready to use, and safe
// for concurrent use.
type Spool struct {
	createOnce sync.Once
	createErr  error
	file       *os.File
	// end is the offset of the first byte that no Put has reserved.
	end atomic.Int64
}

// Put stores data.
func (s *Spool) Put(data []byte) (Blob, error) {
	if err := s.ensureFile(); err != nil {
		return Blob{}, withAdvice(err)
	}

	// Each call reserves its own range of the file, so writes need no lock.
	size := int64(len(data))
	offset := s.end.Add(size) - size
	if _, err := s.file.WriteAt(data, offset); err != nil {
		return Blob{}, withAdvice(err)
	}

	part := io.NewSectionReader(s.file, offset, size)
	return Blob{parts: []*io.SectionReader{part}}, nil
}

// ensureFile creates the file on first use, and removes its name at once.
func (s *Spool) ensureFile() error {
	s.createOnce.Do(func() {
		s.file, s.createErr = os.CreateTemp("", "scoper-")
		if s.createErr != nil {
			return
		}
		s.createErr = os.Remove(s.file.Name())
	})
	return s.createErr
}

func withAdvice(err error) error {
	return fmt.Errorf("%w; set TMPDIR to a writable folder with free space", err)
}

// Fill stores what write writes, a chunk at a time.
func (s *Spool) Fill(write func(io.Writer) error) (Blob, error) {
	out := blobWriter{spool: s}
	buffered := bufio.NewWriterSize(&out, chunkSize)

	if err := write(buffered); err != nil {
		return Blob{}, err
	}
	if err := buffered.Flush(); err != nil {
		return Blob{}, err
	}
	return out.blob, nil
}

// blobWriter stores each write in a spool, as the next part of one blob.
type blobWriter struct {
	spool *Spool
	blob  Blob
}

func (w *blobWriter) Write(data []byte) (int, error) {
	chunk, err := w.spool.Put(data)
	if err != nil {
		return 0, err
	}
	w.blob.parts = append(w.blob.parts, chunk.parts...)
	return len(data), nil
}

// Blob is a sequence of bytes that never changes. The zero value is empty.
type Blob struct {
	// parts are ranges of the spool's file, in order. Other blobs may lie between them.
	parts []*io.SectionReader
}

// Size counts the bytes.
func (b Blob) Size() int64 {
	var size int64
	for _, part := range b.parts {
		size += part.Size()
	}
	return size
}

// Reader reads the bytes from the start.
func (b Blob) Reader() io.Reader {
	readers := make([]io.Reader, len(b.parts))
	for i, part := range b.parts {
		// A new reader of the same range has a position of its own.
		readers[i] = io.NewSectionReader(part.Outer())
	}
	return io.MultiReader(readers...)
}

// Bytes reads the whole blob into memory.
func (b Blob) Bytes() ([]byte, error) {
	data := make([]byte, b.Size())
	_, err := io.ReadFull(b.Reader(), data)
	return data, err
}
