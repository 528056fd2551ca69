// Package safehttp is the HTTP transport beneath every client. It does three things:
//
//   - It registers the credentials of each request with package redact.
//   - It hides them in the body of an error, and bounds that body.
//   - It sends a request again whose connection was dropped, before or during the
//     reply, if that cannot double a write.
//
// A successful reply is data, and stays as it is. Libraries quote one that they
// cannot decode, so a client also passes its library's errors through redact.Error.
package safehttp

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"

	"scoper/internal/format/redact"
)

const (
	// readAheadBytes is how much of a reply is read before the caller sees any. Up
	// to there, another attempt may bring a reply that differs from the first.
	readAheadBytes = 16 << 20
	// maxErrorBytes limits the body of an error.
	maxErrorBytes = 1 << 20
)

// Wrap returns a transport that sends through base. It must lie beneath whatever
// adds the credentials. It waits for a reply's body, so it cannot serve a watch.
func Wrap(base http.RoundTripper) http.RoundTripper {
	return transport{base: base}
}

type transport struct {
	base http.RoundTripper
}

// RoundTrip implements http.RoundTripper.
func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	form := formOf(request)
	registerSecrets(request, form)

	e := &exchange{base: t.base, request: request, repeatable: isRepeatable(request, form)}

	var response *http.Response
	err := e.retry(func() error {
		var err error
		response, err = e.receive() //nolint:bodyclose // it is the caller's to close
		return err
	})
	return response, err
}

// receive makes one attempt, and reads the reply's body or the start of it.
func (e *exchange) receive() (*http.Response, error) {
	response, err := e.send()
	if err != nil {
		return nil, err
	}
	body := response.Body

	failed := response.StatusCode >= http.StatusMultipleChoices
	limit := readAheadBytes
	if failed {
		limit = maxErrorBytes
	}

	start, err := io.ReadAll(io.LimitReader(body, int64(limit)))
	if err != nil {
		body.Close()
		return nil, droppedError{cause: err}
	}

	isWhole := len(start) < limit
	if !isWhole && !failed {
		response.Body = newLongBody(e, start, body)
		return response, nil
	}

	body.Close()
	if failed && len(start) > 0 {
		start = []byte(cleanErrorBody(start, isWhole))
		response.ContentLength = int64(len(start))
		response.Header.Del("Content-Length")
	}
	response.Body = io.NopCloser(bytes.NewReader(start))
	return response, nil
}

// cleanErrorBody hides the secrets in the body of an error. JSON keeps its shape,
// since libraries tell errors apart by it, as with a Kubernetes Status.
func cleanErrorBody(body []byte, isWhole bool) string {
	switch {
	case !isWhole:
		// It may end in the middle of a secret.
		return "(the reply is too long to show)"
	case json.Valid(body):
		return redact.Hide(string(body))
	default:
		return redact.Excerpt(string(body))
	}
}
