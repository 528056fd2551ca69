package safehttp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	maxAttempts = 4
	// firstWait comes before the second attempt, and then doubles.
	firstWait = 200 * time.Millisecond
)

// isRepeatable reports whether a request changes nothing, and can be sent again.
func isRepeatable(request *http.Request, form url.Values) bool {
	hasBody := request.Body != nil && request.Body != http.NoBody
	if hasBody && request.GetBody == nil {
		return false
	}

	isRead := request.Method == http.MethodGet || request.Method == http.MethodHead
	_, isDeclaredSafe := request.Header["Idempotency-Key"] // as Prometheus' queries are
	isSignIn := form.Has("grant_type")
	isDryRun := request.URL.Query().Get("dryRun") == "All" // of Kubernetes

	return isRead || isDeclaredSafe || isSignIn || isDryRun
}

// exchange is one request, and the attempts at getting its reply.
type exchange struct {
	base       http.RoundTripper
	request    *http.Request
	repeatable bool
	attempts   int
}

// droppedError marks the failure of a connection that had been made. Another
// attempt may help, as it would not with a wrong address or certificate.
type droppedError struct {
	cause error
}

func (e droppedError) Error() string { return e.cause.Error() }

// send makes one attempt.
func (e *exchange) send() (*http.Response, error) {
	var connected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	request := e.request.WithContext(httptrace.WithClientTrace(e.request.Context(), trace))

	e.attempts++
	if e.attempts > 1 && request.GetBody != nil {
		body, err := request.GetBody()
		if err != nil {
			return nil, err
		}
		request.Body = body
	}

	response, err := e.base.RoundTrip(request)
	if err == nil {
		return response, nil
	}

	cutInHandshake := errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET)
	if connected.Load() || cutInHandshake {
		return nil, droppedError{cause: err}
	}
	return nil, err
}

// retry calls attempt until it returns anything but a droppedError, or the request
// may not be sent again.
func (e *exchange) retry(attempt func() error) error {
	for {
		err := attempt()
		dropped, wasDropped := errors.AsType[droppedError](err)
		if !wasDropped {
			return err
		}

		if err := e.waitToRepeat(dropped.cause); err != nil {
			return err
		}
	}
}

// waitToRepeat returns nil when it is time for another attempt after a dropped
// connection. If there will be none, it returns the error for the caller.
func (e *exchange) waitToRepeat(cause error) error {
	ctx := e.request.Context()
	if !e.repeatable || ctx.Err() != nil {
		return cause
	}
	if e.attempts >= maxAttempts {
		// The cause is not wrapped, or libraries would start retries of their own.
		return fmt.Errorf("the connection was dropped %d times: %s", e.attempts, cause.Error())
	}

	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(firstWait << (e.attempts - 1)):
		return nil
	}
}
