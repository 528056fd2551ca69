package ocm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"golang.org/x/oauth2"

	"scoper/internal/format/redact"
	"scoper/internal/memo"
)

const (
	maxResponseBytes = 16 << 20
	// maxFailuresInARow is the number of unanswered requests after which a site
	// counts as down for the rest of the run.
	maxFailuresInARow = 5
)

// session is a Client's state for one Site that it has signed in to.
type session struct {
	site   Site
	http   *http.Client
	tokens oauth2.TokenSource
	// quotas caches, by name, whether a quota rule exists.
	quotas         memo.Map[string, bool]
	failuresInARow atomic.Int32
}

// request is one call of the API.
type request struct {
	method string
	// path is escaped already.
	path  string
	query url.Values
	// body is sent as JSON, and reply is filled from JSON. Either may be nil.
	body  any
	reply any
	// permission finishes the sentence "use an account that may …".
	permission string
	// hidden are texts that an error must not repeat.
	hidden []string
}

func (s *session) host() string { return hostOf(s.site.URL) }

// send makes a request. It fails at once if the site seems to be down, so that an
// outage does not cost a round of retries for every addon.
func (s *session) send(ctx context.Context, r request) error {
	if s.failuresInARow.Load() >= maxFailuresInARow {
		return fmt.Errorf("%s left the last %d questions unanswered", s.host(), maxFailuresInARow)
	}

	httpRequest, err := s.newRequest(ctx, r)
	if err != nil {
		return err
	}

	response, err := s.http.Do(httpRequest)
	if err != nil {
		s.failuresInARow.Add(1)

		return unreachableError(s.site.URL, err)
	}
	defer response.Body.Close()

	status := response.StatusCode
	if status >= http.StatusInternalServerError || status == http.StatusTooManyRequests {
		s.failuresInARow.Add(1)
	} else {
		s.failuresInARow.Store(0)
	}

	body := json.NewDecoder(io.LimitReader(response.Body, maxResponseBytes))
	if status >= http.StatusMultipleChoices {
		var refusal apiError
		_ = body.Decode(&refusal) // a gateway's page leaves it empty

		return s.explain(r, status, refusal)
	}

	if r.reply != nil && body.Decode(r.reply) != nil {
		return fmt.Errorf("the reply of %s to %s %s is %w; check the address", s.host(), r.method, r.path, errNotJSON)
	}

	return nil
}

func (s *session) newRequest(ctx context.Context, r request) (*http.Request, error) {
	token, err := s.accessToken()
	if err != nil {
		return nil, err
	}

	var body bytes.Buffer
	if r.body != nil {
		if err := json.NewEncoder(&body).Encode(r.body); err != nil {
			return nil, err
		}
	}

	httpRequest, err := http.NewRequestWithContext(ctx, r.method, strings.TrimSuffix(s.site.URL, "/")+r.path, &body)
	if err != nil {
		return nil, err
	}

	httpRequest.URL.RawQuery = r.query.Encode()
	httpRequest.Header.Set("Accept", "application/json")
	if r.body != nil {
		httpRequest.Header.Set("Content-Type", "application/json")
	}
	token.SetAuthHeader(httpRequest)

	return httpRequest, nil
}

// apiError is the body of OCM's own errors.
type apiError struct {
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
}

// statusError is an answer with an error's status. It may be one of the known errors.
type statusError struct {
	message string
	known   error
}

func (e statusError) Error() string { return e.message }

func (e statusError) Unwrap() error { return e.known }

var (
	errNotFound = errors.New("not found")
	errNotJSON  = errors.New("not what OCM sends")
)

// explain returns the error for a request that was answered with an error's status.
func (s *session) explain(r request, status int, refusal apiError) error {
	// The reason of a 401 is about the token, and may quote it.
	var reason string
	if refusal.Reason != "" && status != http.StatusUnauthorized {
		reason = ": " + redact.Excerpt(hide(refusal.Reason, r.hidden))
	}

	if status == http.StatusUnauthorized || status == http.StatusForbidden {
		return fmt.Errorf("%w: %s answers %d%s; use an account that may %s",
			ErrNotAllowed, s.host(), status, reason, r.permission)
	}

	message := fmt.Sprintf("%s answers %d %s to %s %s%s", s.host(), status, http.StatusText(status), r.method, r.path, reason)

	switch {
	// A gateway that has lost its route answers 404 too, and that says nothing of the object.
	case status == http.StatusNotFound && refusal.Kind == "Error":
		return statusError{message: message, known: errNotFound}
	case status == http.StatusConflict:
		return statusError{message: message, known: ErrConflict}
	default:
		return statusError{message: message}
	}
}

// hide takes values out of a text, as they are and as JSON writes them. It leaves those
// that are so short that they would match parts of ordinary words.
func hide(text string, values []string) string {
	const shortest = 4

	for _, value := range values {
		if len(value) < shortest {
			continue
		}

		quoted, _ := json.Marshal(value) // a string always encodes
		text = strings.ReplaceAll(text, string(quoted[1:len(quoted)-1]), "[value]")
		text = strings.ReplaceAll(text, value, "[value]")
	}

	return text
}
