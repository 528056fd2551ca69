package ocm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"scoper/internal/client/safehttp"
	"scoper/internal/format/redact"
	"scoper/internal/memo"
)

const (
	requestTimeout = 30 * time.Second
	// maxRetries limits the repeats of a request that meets 429, 5xx or a broken
	// connection.
	maxRetries        = 3
	defaultFirstRetry = time.Second / 2
	maxRetryWait      = 30 * time.Second
)

// The errors that say more than that OCM could not be asked. Test for them with
// errors.Is.
var (
	// ErrNoCredentials means that the environment holds nothing to sign in with.
	ErrNoCredentials = errors.New("there are no OCM credentials; set " +
		ClientIDVariable + " and " + ClientSecretVariable + ", or " + TokenVariable)
	// ErrNotAllowed means that the credentials are wrong, or lack the permission.
	ErrNotAllowed = errors.New("not allowed")
)

// Site is one OCM, and how to sign in to it.
type Site struct {
	URL         string
	TokenURL    string
	Credentials Credentials
}

// Client caches every result and sign-in, failed ones too, so one Client serves
// one run. The zero value is ready to use, and safe for concurrent use.
type Client struct {
	// FirstRetry is the wait before the first retry, which then doubles. Zero
	// means half a second.
	FirstRetry time.Duration

	sessions memo.Map[Site, *session]
}

// HasQuota reports whether a quota rule has the name. No error holds a secret.
func (c *Client) HasQuota(ctx context.Context, site Site, name string) (bool, error) {
	if strings.ContainsAny(name, `'"\`) {
		return false, fmt.Errorf("the name %q cannot be searched for, as it holds a quote or a backslash",
			name)
	}

	ocmSession, err := c.sessions.Get(site, func() (*session, error) {
		return c.signIn(ctx, site)
	})
	if err != nil {
		return false, err
	}

	return ocmSession.quotas.Get(name, func() (bool, error) {
		return ocmSession.searchUnlessDown(ctx, name)
	})
}

// newHTTPClient returns a client that retries. It follows no redirect, so that
// secrets go to the configured hosts alone.
func (c *Client) newHTTPClient() *http.Client {
	retrying := retryablehttp.NewClient()
	retrying.Logger = nil
	// After the last retry, callers get the response and can report its status.
	retrying.ErrorHandler = retryablehttp.PassthroughErrorHandler
	retrying.RetryMax = maxRetries
	retrying.RetryWaitMin = cmp.Or(c.FirstRetry, defaultFirstRetry)
	retrying.Backoff = backoff
	retrying.HTTPClient.Transport = safehttp.Wrap(retrying.HTTPClient.Transport)
	retrying.HTTPClient.Timeout = requestTimeout
	retrying.HTTPClient.CheckRedirect = refuseRedirect

	// This client wraps the one above, and would follow redirects by itself.
	client := retrying.StandardClient()
	client.CheckRedirect = refuseRedirect
	return client
}

// backoff is the library's default, with a limit on what Retry-After can ask for.
func backoff(minWait, maxWait time.Duration, attempt int, resp *http.Response) time.Duration {
	wait := retryablehttp.DefaultBackoff(minWait, maxWait, attempt, resp)
	return min(wait, maxRetryWait)
}

func refuseRedirect(*http.Request, []*http.Request) error {
	return http.ErrUseLastResponse
}

// unreachableError reports that a request to an address got no response. It drops
// the layers of err that only repeat the address.
func unreachableError(address string, err error) error {
	for {
		wrapper, ok := errors.AsType[*url.Error](err)
		if !ok {
			return fmt.Errorf("%s does not answer: %w", hostOf(address), redact.Error(err))
		}
		err = wrapper.Err
	}
}

// hostOf returns the host of a URL for messages, or all of it if it does not parse.
func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	return parsed.Host
}
