package snapshot

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
)

const blobBufferSize = 64 << 10

// blobReader is one running `git cat-file --batch`, which in a partial clone
// also fetches what is missing. It serves one goroutine at a time.
type blobReader struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *bufio.Reader
	stderr bytes.Buffer
}

func startBlobReader(cmd *exec.Cmd) (*blobReader, error) {
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}

	r := &blobReader{
		cmd:    cmd,
		stdin:  stdin,
		stdout: bufio.NewReaderSize(stdout, blobBufferSize),
	}
	cmd.Stderr = &r.stderr
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return r, nil
}

// read returns the blobs with the given ids, in order. After an error the reader
// cannot be used again.
func (r *blobReader) read(ids []string) ([][]byte, error) {
	request := strings.Join(ids, "\n") + "\n"
	if _, err := io.WriteString(r.stdin, request); err != nil {
		return nil, err
	}

	blobs := make([][]byte, len(ids))
	for i, id := range ids {
		blob, err := r.readAnswer(id)
		if err != nil {
			return nil, err
		}
		blobs[i] = blob
	}
	return blobs, nil
}

// readAnswer reads git's answer for one id: the line "<id> blob <size>", the
// content, and a newline. Any other first line, or none, means that git lacks the blob.
func (r *blobReader) readAnswer(id string) ([]byte, error) {
	header, _ := r.stdout.ReadString('\n')
	size, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(header, id+" blob ")))
	if err != nil {
		return nil, fmt.Errorf("git does not have the object %s, and could not fetch it", id)
	}
	if size > MaxFileSize {
		return nil, ErrTooLarge
	}

	data := make([]byte, size+len("\n"))
	if _, err := io.ReadFull(r.stdout, data); err != nil {
		return nil, err
	}
	return data[:size:size], nil
}

// stop ends the process, and returns its error output on one line.
func (r *blobReader) stop() string {
	_ = r.cmd.Process.Kill()
	_ = r.cmd.Wait()
	return cleanStderr(r.stderr.String())
}
