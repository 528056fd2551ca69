package safehttp

import (
	"bytes"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"net/http"
)

// longBody is the rest of a reply that is too long to hold in memory, such as an
// image's layer. After a dropped connection it asks again, checks that the new
// reply starts with what has been read, and goes on from there.
type longBody struct {
	exchange *exchange
	body     io.ReadCloser
	// length and checksum describe what has been read.
	length   int64
	checksum hash.Hash32
	// err is why the body could not be resumed.
	err error
}

// newLongBody returns the whole of a body whose start has been read already.
func newLongBody(e *exchange, start []byte, rest io.ReadCloser) io.ReadCloser {
	long := &longBody{exchange: e, body: rest, checksum: crc32.NewIEEE()}
	long.record(start)

	return struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(start), long), long}
}

func (b *longBody) record(data []byte) {
	b.length += int64(len(data))
	b.checksum.Write(data)
}

func (b *longBody) Read(into []byte) (int, error) {
	if b.err != nil {
		return 0, b.err
	}

	n, err := b.body.Read(into)
	b.record(into[:n])
	if err == nil || errors.Is(err, io.EOF) {
		return n, err
	}

	b.err = b.exchange.waitToRepeat(err)
	if b.err == nil {
		b.err = b.exchange.retry(b.resume)
	}
	return n, b.err
}

// resume replaces the body with that of a new reply, at the same position.
func (b *longBody) resume() error {
	b.body.Close()

	response, err := b.exchange.send() //nolint:bodyclose // Close closes it, as b.body.
	if err != nil {
		return err
	}
	b.body = response.Body
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the connection was dropped, and the next answer was %d", response.StatusCode)
	}

	skipped := crc32.NewIEEE()
	length, err := io.Copy(skipped, io.LimitReader(b.body, b.length))
	if err != nil {
		return droppedError{cause: err}
	}
	if length != b.length || skipped.Sum32() != b.checksum.Sum32() {
		return errors.New("the connection was dropped, and the reply has changed since")
	}
	return nil
}

func (b *longBody) Close() error { return b.body.Close() }
