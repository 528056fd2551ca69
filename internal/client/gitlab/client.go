package gitlab

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	api "gitlab.com/gitlab-org/api/client-go/v3"

	"scoper/internal/client/safehttp"
	"scoper/internal/format/cafile"
	"scoper/internal/format/redact"
)

// The environment variables that hold tokens.
const (
	TokenVariable    = "GITLAB_TOKEN"
	jobTokenVariable = "CI_JOB_TOKEN"
)

// The errors that callers can work around. Test for them with errors.Is.
var (
	// ErrNotConfigured means that there is no server, project or token to use.
	ErrNotConfigured = errors.New("no access to GitLab")
	// ErrNotAllowed means that the token is invalid or lacks the permission.
	ErrNotAllowed = errors.New("not allowed")
	// ErrNotFound is also GitLab's answer for what the token may not see.
	ErrNotFound = errors.New("not found")
)

const (
	requestTimeout = time.Minute
	maxRedirects   = 10
	perPage        = 100
)

// Client calls the API of one project. It is safe for concurrent use.
type Client struct {
	api     *api.Client
	project string
	// tokenVariable is the environment variable that the token came from.
	tokenVariable string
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

// ConnectWith is like Connect, but takes the token from one variable and no other.
func ConnectWith(getenv func(string) string, tokenVariable, project string) (*Client, error) {
	// A pasted token often ends in a line break.
	token := strings.TrimSpace(getenv(tokenVariable))
	apiURL := ReadJob(getenv).APIURL
	switch {
	case apiURL == "":
		return nil, fmt.Errorf("%w: CI_API_V4_URL is not set", ErrNotConfigured)
	case !isHTTPURL(apiURL):
		return nil, fmt.Errorf("%w: CI_API_V4_URL is not an http or https address", ErrNotConfigured)
	case project == "":
		return nil, fmt.Errorf("%w: CI_PROJECT_ID is not set", ErrNotConfigured)
	case token == "":
		return nil, fmt.Errorf("%w: %s is not set", ErrNotConfigured, tokenVariable)
	}

	httpClient, err := newHTTPClient(getenv)
	if err != nil {
		return nil, err
	}

	var auth api.AuthSource = api.AccessTokenAuthSource{Token: token}
	if tokenVariable == jobTokenVariable {
		auth = api.JobTokenAuthSource{Token: token}
	}

	client, err := api.NewAuthSourceClient(auth,
		api.WithBaseURL(apiURL),
		api.WithUserAgent("scoper"),
		api.WithHTTPClient(httpClient),
		api.WithOnlyIdempotentRetries(),
		api.WithCustomRetryMax(maxRetries),
		api.WithCustomBackoff(func(_, _ time.Duration, attempt int, resp *http.Response) time.Duration {
			return backoff(attempt, resp)
		}),
	)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotConfigured, err)
	}
	return &Client{api: client, project: project, tokenVariable: tokenVariable}, nil
}

// newHTTPClient returns a client that trusts the runner's certificates for the
// server, as well as the system's.
func newHTTPClient(getenv func(string) string) (*http.Client, error) {
	certificates, err := cafile.Read(getenv)
	if err != nil {
		return nil, err
	}

	transport := http.DefaultTransport.(*http.Transport).Clone()
	if certificates != nil {
		roots, err := x509.SystemCertPool()
		if err != nil {
			return nil, fmt.Errorf("reading the system's certificates: %w", err)
		}
		roots.AppendCertsFromPEM(certificates)
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}

	return &http.Client{
		Transport:     safehttp.Wrap(transport),
		Timeout:       requestTimeout,
		CheckRedirect: dropTokenOnRedirect,
	}, nil
}

func isHTTPURL(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return false
	}
	return parsed.Scheme == "https" || parsed.Scheme == "http"
}

// dropTokenOnRedirect removes the token from a request that is redirected to
// another server, as downloads are to GitLab's object store. net/http does that
// only for the headers that it knows.
func dropTokenOnRedirect(next *http.Request, via []*http.Request) error {
	if len(via) >= maxRedirects {
		return errors.New("too many redirects")
	}

	first := via[0]
	sameOrigin := next.URL.Host == first.URL.Host && next.URL.Scheme == first.URL.Scheme
	if !sameOrigin {
		next.Header.Del(api.AccessTokenHeaderName)
		next.Header.Del(api.JobTokenHeaderName)
	}
	return nil
}

// wrapError adds to the error of a request what was being done, which format and
// args describe. The result is ErrNotAllowed or ErrNotFound if the status says so.
func (c *Client) wrapError(err error, format string, args ...any) error {
	action := fmt.Sprintf(format, args...) + " in project " + c.project

	status := api.StatusCode(err)
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("%s: %w with %s (%d %s)",
			action, ErrNotAllowed, c.tokenVariable, status, http.StatusText(status))
	case http.StatusNotFound:
		return fmt.Errorf("%s: %w, or hidden from %s", action, ErrNotFound, c.tokenVariable)
	}

	// The URL is left out, since that of a redirected download carries a signature.
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = fmt.Errorf("no answer from %s: %w", c.api.BaseURL().Host, urlErr.Err)
	}
	return fmt.Errorf("%s: %w", action, redact.Error(err))
}
