// Package spool keeps large values in a temporary file, so that a run's memory
// does not grow with the repository.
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
	create sync.Once
	file   *os.File
	err    error
	end    atomic.Int64
}

// Blob is a sequence of bytes that never changes. The zero value is empty.
type Blob struct {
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

// Put stores data.
func (s *Spool) Put(data []byte) (Blob, error) {
	s.create.Do(func() {
		if s.file, s.err = os.CreateTemp("", "scoper-"); s.err == nil {
			s.err = os.Remove(s.file.Name())
		}
	})
	size, err := int64(len(data)), s.err
	offset := s.end.Add(size) - size
	if err == nil {
		_, err = s.file.WriteAt(data, offset)
	}
	if err != nil {
		return Blob{}, fmt.Errorf("%w; set TMPDIR to a writable folder with free space", err)
	}
	return Blob{[]*io.SectionReader{io.NewSectionReader(s.file, offset, size)}}, nil
}

// Fill stores what write writes, a chunk at a time.
func (s *Spool) Fill(write func(io.Writer) error) (Blob, error) {
	sink := chunks{spool: s}
	buffered := bufio.NewWriterSize(&sink, chunkSize)
	if err := write(buffered); err != nil {
		return Blob{}, err
	}
	err := buffered.Flush()
	return sink.blob, err
}

type chunks struct {
	spool *Spool
	blob  Blob
}

func (c *chunks) Write(data []byte) (int, error) {
	chunk, err := c.spool.Put(data)
	c.blob.parts = append(c.blob.parts, chunk.parts...)
	return int(chunk.Size()), err
}
