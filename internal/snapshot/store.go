package snapshot

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

const readsPerProcess = 100

// store reads the content of entries, from git or from disk.
type store struct {
	root    *os.Root
	sha256  bool // the repository's object format
	command func(args ...string) *exec.Cmd

	// readers holds a slot for each git process that may run; nil until one is needed.
	readers chan *blobReader
	reads   atomic.Int64
	hashes  sync.Map // disk path to object id
}

func newStore(root *os.Root, sha256 bool, command func(args ...string) *exec.Cmd) *store {
	s := &store{root: root, sha256: sha256, command: command, readers: make(chan *blobReader, min(runtime.GOMAXPROCS(0), 4))}
	s.readers <- nil
	return s
}

func (s *store) read(e entry) ([]byte, error) {
	if e.unusual == nil {
		blobs, err := s.readBlobs(e.id)
		if err != nil {
			return nil, err
		}
		return blobs[0], nil
	}
	if e.kind == link {
		text, err := s.root.Readlink(e.unusual.diskPath)
		return []byte(text), err
	}
	if about, err := s.root.Stat(e.unusual.diskPath); err == nil && about.Size() > MaxFileSize {
		return nil, ErrTooLarge
	}
	return s.root.ReadFile(e.unusual.diskPath)
}

// hash gives a file on disk the id that git would give it.
func (s *store) hash(e entry) (string, error) {
	if id, known := s.hashes.Load(e.unusual.diskPath); known {
		return id.(string), nil
	}
	content, size, err := s.stream(e)
	if err != nil {
		return "", err
	}
	defer content.Close()
	h := sha1.New()
	if s.sha256 {
		h = sha256.New()
	}
	fmt.Fprintf(h, "blob %d\x00", size)
	// A file that is too large is never read, so its start is enough to name it.
	if _, err := io.Copy(h, io.LimitReader(content, MaxFileSize)); err != nil {
		return "", err
	}
	id := hex.EncodeToString(h.Sum(nil))
	s.hashes.Store(e.unusual.diskPath, id)
	return id, nil
}

func (s *store) stream(e entry) (io.ReadCloser, int64, error) {
	if e.kind == link {
		text, err := s.read(e)
		return io.NopCloser(bytes.NewReader(text)), int64(len(text)), err
	}
	about, err := s.root.Stat(e.unusual.diskPath)
	if err != nil {
		return nil, 0, err
	}
	file, err := s.root.Open(e.unusual.diskPath)
	return file, about.Size(), err
}

// maxBatch keeps a request within what a pipe takes without being read.
const maxBatch = 50

// readBlobs asks for up to maxBatch blobs at once.
func (s *store) readBlobs(ids ...string) (blobs [][]byte, err error) {
	// Another process is worth its start only once many reads have shown a need.
	if n := s.reads.Add(1); n%readsPerProcess == 0 && n/readsPerProcess < int64(cap(s.readers)) {
		s.readers <- nil
	}
	reader := <-s.readers
	defer func() { s.readers <- reader }()
	if reader == nil {
		if reader, err = startBlobReader(s.command("cat-file", "--batch")); err != nil {
			return nil, err
		}
	}
	if blobs, err = reader.read(ids); err != nil {
		// The process is dead or in mid-answer; the next read starts another.
		if said := reader.stop(); said != "" {
			err = fmt.Errorf("%w: %s", err, said)
		}
		reader = nil
	}
	return blobs, err
}

// start has a reader ready ahead of the first read, which reports any failure.
func (s *store) start() {
	reader := <-s.readers
	if reader == nil {
		reader, _ = startBlobReader(s.command("cat-file", "--batch"))
	}
	s.readers <- reader
}

func (s *store) close() error {
	for range min(1+int(s.reads.Load()/readsPerProcess), cap(s.readers)) {
		if reader := <-s.readers; reader != nil {
			go reader.stop()
		}
		defer func() { s.readers <- nil }()
	}
	return s.root.Close()
}

// blobReader is one `git cat-file --batch`, which in a partial clone also
// fetches what is missing.
type blobReader struct {
	process *exec.Cmd
	ask     io.WriteCloser
	answers *bufio.Reader
	stderr  bytes.Buffer
}

func startBlobReader(process *exec.Cmd) (*blobReader, error) {
	r := &blobReader{process: process}
	process.Stderr = &r.stderr
	var err error
	if r.ask, err = process.StdinPipe(); err != nil {
		return nil, err
	}
	answers, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	r.answers = bufio.NewReaderSize(answers, 64<<10)
	if err := process.Start(); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *blobReader) read(ids []string) ([][]byte, error) {
	_, err := io.WriteString(r.ask, strings.Join(ids, "\n")+"\n")
	blobs := make([][]byte, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		blobs[i], err = r.answer(ids[i])
	}
	return blobs, err
}

func (r *blobReader) answer(id string) ([]byte, error) {
	header, _ := r.answers.ReadString('\n')
	size, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(header, id+" blob ")))
	switch {
	case err != nil:
		return nil, fmt.Errorf("git does not have the object %s, and could not fetch it", id)
	case size > MaxFileSize:
		return nil, ErrTooLarge
	}
	data := make([]byte, size+1) // a newline follows
	_, err = io.ReadFull(r.answers, data)
	return data[:size:size], err
}

// stop ends the process, and returns what it complained of.
func (r *blobReader) stop() string {
	_ = r.process.Process.Kill()
	_ = r.process.Wait()
	return complaint(r.stderr.String())
}
