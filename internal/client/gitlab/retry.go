package gitlab

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	api "gitlab.com/gitlab-org/api/client-go/v3"
)

const (
	maxRetries   = 4
	minRetryWait = 250 * time.Millisecond
	// maxRetryWait limits a Retry-After. GitLab's rate limits count by the minute.
	maxRetryWait = 2 * time.Minute
)

// Converge runs step, which reads and then writes what is missing. It runs step
// again after a write whose outcome is unknown, that was rate limited or that
// lost a race. So a write is never repeated blindly, nor based on an old read.
func Converge(ctx context.Context, step func() error) error {
	for attempt := 0; ; attempt++ {
		err := step()
		failure, retryable := errors.AsType[retryableError](err)
		if !retryable || attempt == maxRetries {
			return err
		}

		select {
		case <-ctx.Done():
			return errors.Join(err, ctx.Err())
		case <-time.After(backoff(attempt, failure.resp)):
		}
	}
}

// backoff returns the wait before a retry. It obeys Retry-After, which the GitLab
// library's own backoff does not read. resp may be nil.
func backoff(attempt int, resp *http.Response) time.Duration {
	wait := retryablehttp.DefaultBackoff(minRetryWait, maxRetryWait, attempt, resp)
	return min(wait, maxRetryWait)
}

// withoutRetries returns the options for a write that depends on what was just
// read. The library must not send it again, since the state may have changed while
// it waited. Converge does the retrying instead.
func withoutRetries(ctx context.Context) []api.RequestOptionFunc {
	neverRetry := func(context.Context, *http.Response, error) (bool, error) {
		return false, nil
	}
	return []api.RequestOptionFunc{api.WithContext(ctx), api.WithRequestRetry(neverRetry)}
}

// retryableError is the error of a write after which Converge starts again: the
// write may have been applied, have been rate limited, or have lost a race.
type retryableError struct {
	error
	// resp may carry a Retry-After. It is nil if there was no response.
	resp *http.Response
}

// Unwrap returns the error of the write.
func (e retryableError) Unwrap() error { return e.error }

// wrapWriteError is wrapError for a request that was sent withoutRetries. It also
// marks the errors that Converge should retry.
func (c *Client) wrapWriteError(resp *api.Response, err error, format string, args ...any) error {
	wrapped := c.wrapError(err, format, args...)

	status := api.StatusCode(err)
	outcomeUnknown := status == 0 || status >= http.StatusInternalServerError
	retryable := outcomeUnknown || status == http.StatusTooManyRequests || status == http.StatusConflict
	if !retryable {
		return wrapped
	}

	if resp == nil {
		return retryableError{error: wrapped}
	}
	return retryableError{error: wrapped, resp: resp.Response}
}
