package gitlab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	api "gitlab.com/gitlab-org/api/client-go/v3"
)

// The variables that hold tokens.
const (
	TokenVariable    = "GITLAB_TOKEN"
	jobTokenVariable = "CI_JOB_TOKEN"
)

// The failures that callers can work around. Test for them with errors.Is.
var (
	// ErrNotConfigured means that there is no server, project or token to use.
	ErrNotConfigured = errors.New("no access to GitLab")
	// ErrNotAllowed means that the token is invalid or lacks the right.
	ErrNotAllowed = errors.New("not allowed")
	// ErrNotFound is also GitLab's answer for what the token may not see.
	ErrNotFound = errors.New("not found")
)

const (
	requestTimeout = time.Minute
	// longestWait bounds a Retry-After. GitLab's limits are counted by the minute.
	longestWait  = 2 * time.Minute
	maxRetries   = 4
	maxRedirects = 10
	perPage      = 100
)

// Client calls the API of one project. It is safe for concurrent use.
type Client struct {
	api     *api.Client
	project string
	// variable is where the token came from, for messages.
	variable string
}

// Connect returns a client for a project, given by id or path. It uses
// GITLAB_TOKEN, else the job's token, which may read a little and write
// nothing. It makes no request.
func Connect(getenv func(string) string, project string) (*Client, error) {
	if getenv(TokenVariable) == "" && getenv(jobTokenVariable) != "" {
		return ConnectWith(getenv, jobTokenVariable, project)
	}
	return ConnectWith(getenv, TokenVariable, project)
}

// ConnectWith is Connect with the token in one variable and no other.
func ConnectWith(getenv func(string) string, variable, project string) (*Client, error) {
	// A pasted token often ends in a line break.
	token := strings.TrimSpace(getenv(variable))
	address := ReadJob(getenv).APIURL
	parsed, err := url.Parse(address)
	switch {
	case address == "":
		return nil, fmt.Errorf("%w: CI_API_V4_URL is not set", ErrNotConfigured)
	case err != nil || parsed.Host == "" || parsed.Scheme != "https" && parsed.Scheme != "http":
		return nil, fmt.Errorf("%w: CI_API_V4_URL is not an http or https address", ErrNotConfigured)
	case project == "":
		return nil, fmt.Errorf("%w: CI_PROJECT_ID is not set", ErrNotConfigured)
	case token == "":
		return nil, fmt.Errorf("%w: %s is not set", ErrNotConfigured, variable)
	}
	var auth api.AuthSource = api.AccessTokenAuthSource{Token: token}
	if variable == jobTokenVariable {
		auth = api.JobTokenAuthSource{Token: token}
	}
	client, err := api.NewAuthSourceClient(auth,
		api.WithBaseURL(address),
		api.WithUserAgent("scoper"),
		api.WithHTTPClient(&http.Client{Timeout: requestTimeout, CheckRedirect: keepTokenHome}),
		api.WithOnlyIdempotentRetries(),
		api.WithCustomRetryMax(maxRetries),
		api.WithCustomBackoff(func(_, _ time.Duration, attempt int, resp *http.Response) time.Duration {
			return backoff(attempt, resp)
		}))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotConfigured, err)
	}
	return &Client{api: client, project: project, variable: variable}, nil
}

// keepTokenHome keeps the token from the object store that GitLab redirects
// downloads to. net/http does that only for the headers that it knows.
func keepTokenHome(next *http.Request, via []*http.Request) error {
	if len(via) >= maxRedirects {
		return errors.New("too many redirects")
	}
	if home := via[0].URL; next.URL.Host != home.Host || next.URL.Scheme != home.Scheme {
		next.Header.Del(api.AccessTokenHeaderName)
		next.Header.Del(api.JobTokenHeaderName)
	}
	return nil
}

// backoff honours Retry-After, which the library's own does not read.
func backoff(attempt int, resp *http.Response) time.Duration {
	return min(retryablehttp.DefaultBackoff(250*time.Millisecond, longestWait, attempt, resp), longestWait)
}

// explain says what was being done, and sorts the error for errors.Is.
func (c *Client) explain(err error, format string, args ...any) error {
	if err == nil {
		return nil
	}
	action := fmt.Sprintf(format, args...) + " in project " + c.project
	switch status := api.StatusCode(err); status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("%s: %w with %s (%d %s)", action, ErrNotAllowed, c.variable, status, http.StatusText(status))
	case http.StatusNotFound:
		return fmt.Errorf("%s: %w, or hidden from %s", action, ErrNotFound, c.variable)
	}
	// The address of a redirected download carries a signature.
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = fmt.Errorf("no answer from %s: %w", c.api.BaseURL().Host, failed.Err)
	}
	return fmt.Errorf("%s: %w", action, err)
}

// pages yields the items of every page of a list, asking for a page only when
// it is needed. The headers say where a list ends; a short page does not.
func pages[T any](ctx context.Context, list func(...api.RequestOptionFunc) ([]T, *api.Response, error)) iter.Seq2[T, error] {
	return api.Scan2(func(page api.PaginationOptionFunc) ([]T, *api.Response, error) {
		return list(api.WithContext(ctx), page)
	})
}

// all collects pages.
func all[T any](ctx context.Context, list func(...api.RequestOptionFunc) ([]T, *api.Response, error)) ([]T, error) {
	return api.ScanAndCollect(func(page api.PaginationOptionFunc) ([]T, *api.Response, error) {
		return list(api.WithContext(ctx), page)
	})
}

// once is for a write that depends on what was just read: the library must not
// send it again, since the state may have moved while it waited. See Converge.
func once(ctx context.Context) []api.RequestOptionFunc {
	never := func(context.Context, *http.Response, error) (bool, error) { return false, nil }
	return []api.RequestOptionFunc{api.WithContext(ctx), api.WithRequestRetry(never)}
}

// unsettled marks the failure of a write that is worth another look: it may have
// been applied, have been put off, or have lost a race.
type unsettled struct {
	error
	resp *http.Response
}

func (u unsettled) Unwrap() error { return u.error }

// explainWrite is explain for a request that was sent with once.
func (c *Client) explainWrite(resp *api.Response, err error, format string, args ...any) error {
	explained := c.explain(err, format, args...)
	status := api.StatusCode(err)
	if err != nil && (status == 0 || status == http.StatusTooManyRequests || status == http.StatusConflict || status >= 500) {
		return unsettled{explained, cmp.Or(resp, &api.Response{}).Response}
	}
	return explained
}

// Converge runs step, which reads and then writes what is missing, and runs it
// again after a write whose outcome is unknown or that GitLab put off. So a
// write is never repeated blindly, nor made on the strength of an old read.
func Converge(ctx context.Context, step func() error) error {
	for attempt := 0; ; attempt++ {
		err := step()
		failure, again := errors.AsType[unsettled](err)
		if !again || attempt == maxRetries {
			return err
		}
		select {
		case <-ctx.Done():
			return errors.Join(err, ctx.Err())
		case <-time.After(backoff(attempt, failure.resp)):
		}
	}
}
