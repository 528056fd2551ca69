package ocm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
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
	// ErrConflict means that what was to be created is there already.
	ErrConflict = errors.New("it exists already")
)

// Site is one OCM, and how to sign in to it.
type Site struct {
	URL         string
	TokenURL    string
	Credentials Credentials
}

// SiteAt returns the Site with these addresses, and the credentials of the environment.
func SiteAt(address, tokenURL string, getenv func(string) string) Site {
	return Site{URL: address, TokenURL: tokenURL, Credentials: ReadCredentials(getenv)}
}

// Client caches every quota and sign-in, failed ones too, so one Client serves
// one run. The zero value is ready to use, and safe for concurrent use.
type Client struct {
	// FirstRetry is the wait before the first retry, which then doubles. Zero
	// means half a second.
	FirstRetry time.Duration

	sessions memo.Map[Site, *session]
}

// sessionOf returns the session of a site, and signs in if there is none yet.
func (c *Client) sessionOf(ctx context.Context, site Site) (*session, error) {
	return c.sessions.Get(site, func() (*session, error) { return c.signIn(ctx, site) })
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
