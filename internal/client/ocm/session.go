package ocm

import (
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

	"scoper/internal/memo"
)

const (
	quotaRulesPath   = "/api/accounts_mgmt/v1/quota_rules"
	maxResponseBytes = 1 << 20
	// maxFailuresInARow is the number of failed searches after which a site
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

// searchUnlessDown is search, but fails at once if the site seems to be down, so
// that an outage does not cost a round of retries for every name.
func (s *session) searchUnlessDown(ctx context.Context, name string) (bool, error) {
	if s.failuresInARow.Load() >= maxFailuresInARow {
		return false, fmt.Errorf("%s left the last %d questions unanswered",
			hostOf(s.site.URL), maxFailuresInARow)
	}

	found, err := s.search(ctx, name)

	siteIsUp := err == nil || errors.Is(err, ErrNotAllowed)
	if siteIsUp {
		s.failuresInARow.Store(0)
	} else {
		s.failuresInARow.Add(1)
	}
	return found, err
}

// search asks the site whether a quota rule has the name.
func (s *session) search(ctx context.Context, name string) (bool, error) {
	request, err := s.newSearchRequest(ctx, name)
	if err != nil {
		return false, err
	}

	resp, err := s.http.Do(request)
	if err != nil {
		return false, unreachableError(s.site.URL, err)
	}
	defer resp.Body.Close()

	status := resp.StatusCode
	if status == http.StatusUnauthorized || status == http.StatusForbidden {
		return false, fmt.Errorf("%w: %s answers %d; use an account that may read quota rules",
			ErrNotAllowed, hostOf(s.site.URL), status)
	}
	if status != http.StatusOK {
		return false, fmt.Errorf("%s answers %d %s", hostOf(s.site.URL), status, http.StatusText(status))
	}

	var page struct {
		Size *int `json:"size"`
	}
	err = json.NewDecoder(io.LimitReader(resp.Body, maxResponseBytes)).Decode(&page)
	if err != nil || page.Size == nil {
		return false, fmt.Errorf("the reply of %s is not a list of quota rules; check checks.ocm",
			hostOf(s.site.URL))
	}
	return *page.Size > 0, nil
}

// newSearchRequest returns an authorized request for the quota rules of a name.
// The name must hold no quote or backslash, as it is not escaped for OCM's search.
func (s *session) newSearchRequest(ctx context.Context, name string) (*http.Request, error) {
	token, err := s.accessToken()
	if err != nil {
		return nil, err
	}

	query := url.Values{"search": {"name = '" + name + "'"}}
	address := strings.TrimSuffix(s.site.URL, "/") + quotaRulesPath + "?" + query.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}

	request.Header.Set("Accept", "application/json")
	token.SetAuthHeader(request)
	return request, nil
}
