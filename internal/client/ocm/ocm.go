// Package ocm asks OpenShift Cluster Manager whether a quota is known.
package ocm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"golang.org/x/oauth2"

	"scoper/internal/memo"
)

const (
	// retries bounds the repeats of a request that meets 429, 5xx or a broken connection.
	retries        = 3
	requestTimeout = 30 * time.Second
	longestWait    = 30 * time.Second
	maxReplyBytes  = 1 << 20
	// outageAfter is how many questions in a row may go unanswered before a run stops asking.
	outageAfter = 5
)

// The failures that differ from "could not ask". Test for them with errors.Is.
var (
	ErrNoCredentials = errors.New("there are no OCM credentials; set " + ClientIDVariable + " and " + ClientSecretVariable + ", or " + TokenVariable)
	ErrNotAllowed    = errors.New("not allowed")
)

// Site is one OCM, and how to sign in to it.
type Site struct {
	URL, TokenURL string
	Credentials   Credentials
}

// Client remembers every answer and sign-in, so one Client serves one run. The
// zero value is ready to use, and safe for concurrent use.
type Client struct {
	// FirstRetry is the wait before the first retry, which then doubles. Zero means half a second.
	FirstRetry time.Duration

	sessions memo.Map[Site, *session]
}

type session struct {
	site       Site
	http       *http.Client
	tokens     oauth2.TokenSource
	quotas     memo.Map[string, bool]
	unanswered atomic.Int32
}

// HasQuota reports whether a quota rule has the name. No error holds a secret.
func (c *Client) HasQuota(ctx context.Context, site Site, name string) (bool, error) {
	if strings.ContainsAny(name, `'"\`) {
		return false, fmt.Errorf("the name %q cannot be searched for, as it holds a quote or a backslash", name)
	}
	s, err := c.sessions.Get(site, func() (*session, error) { return c.signIn(ctx, site) })
	if err != nil {
		return false, err
	}
	return s.quotas.Get(name, func() (bool, error) {
		if s.unanswered.Load() >= outageAfter {
			return false, fmt.Errorf("%s left the last %d questions unanswered", host(site.URL), outageAfter)
		}
		found, err := s.search(ctx, name)
		if err == nil || errors.Is(err, ErrNotAllowed) {
			s.unanswered.Store(0)
		} else {
			s.unanswered.Add(1)
		}
		return found, err
	})
}

// httpClient retries, and follows no redirect: secrets go to the configured hosts alone.
func (c *Client) httpClient() *http.Client {
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	retrying := retryablehttp.NewClient()
	retrying.Logger, retrying.ErrorHandler = nil, retryablehttp.PassthroughErrorHandler
	retrying.RetryMax, retrying.RetryWaitMin = retries, cmp.Or(c.FirstRetry, time.Second/2)
	retrying.Backoff = func(least, most time.Duration, attempt int, reply *http.Response) time.Duration {
		return min(retryablehttp.DefaultBackoff(least, most, attempt, reply), longestWait)
	}
	retrying.HTTPClient.Timeout, retrying.HTTPClient.CheckRedirect = requestTimeout, stay
	client := retrying.StandardClient()
	client.CheckRedirect = stay
	return client
}

func (s *session) search(ctx context.Context, name string) (bool, error) {
	token, err := s.token()
	if err != nil {
		return false, err
	}
	query := url.Values{"search": {"name = '" + name + "'"}}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet,
		strings.TrimSuffix(s.site.URL, "/")+"/api/accounts_mgmt/v1/quota_rules?"+query.Encode(), nil)
	if err != nil {
		return false, err
	}
	request.Header.Set("Accept", "application/json")
	token.SetAuthHeader(request)
	reply, err := s.http.Do(request)
	if err != nil {
		return false, unreachable(s.site.URL, err)
	}
	defer reply.Body.Close()
	switch status := reply.StatusCode; status {
	case http.StatusOK:
	case http.StatusUnauthorized, http.StatusForbidden:
		return false, fmt.Errorf("%w: %s answers %d; use an account that may read quota rules", ErrNotAllowed, host(s.site.URL), status)
	default:
		return false, fmt.Errorf("%s answers %d %s", host(s.site.URL), status, http.StatusText(status))
	}
	var page struct {
		Size *int `json:"size"`
	}
	if err := json.NewDecoder(io.LimitReader(reply.Body, maxReplyBytes)).Decode(&page); err != nil || page.Size == nil {
		return false, fmt.Errorf("the reply of %s is not a list of quota rules; check checks.ocm", host(s.site.URL))
	}
	return *page.Size > 0, nil
}

// unreachable drops the layers of an error that only repeat the address.
func unreachable(address string, err error) error {
	for {
		wrapper, ok := errors.AsType[*url.Error](err)
		if !ok {
			return fmt.Errorf("%s does not answer: %w", host(address), err)
		}
		err = wrapper.Err
	}
}

func host(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Host
	}
	return address
}
