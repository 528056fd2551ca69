package ocm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

const quotaRulesPath = "/api/accounts_mgmt/v1/quota_rules"

// HasQuota reports whether a quota rule has the name. It asks once for each name.
func (c *Client) HasQuota(ctx context.Context, site Site, name string) (bool, error) {
	// OCM's search has no way to escape these.
	if strings.ContainsAny(name, `'"\`) {
		return false, fmt.Errorf("the name %q cannot be searched for, as it holds a quote or a backslash", name)
	}

	s, err := c.sessionOf(ctx, site)
	if err != nil {
		return false, err
	}

	return s.quotas.Get(name, func() (bool, error) { return s.searchQuota(ctx, name) })
}

func (s *session) searchQuota(ctx context.Context, name string) (bool, error) {
	var page struct {
		Size *int `json:"size"`
	}

	err := s.send(ctx, request{
		method:     http.MethodGet,
		path:       quotaRulesPath,
		query:      url.Values{"search": {"name = '" + name + "'"}},
		reply:      &page,
		permission: "read quota rules",
	})

	switch {
	case errors.Is(err, errNotJSON), err == nil && page.Size == nil:
		return false, fmt.Errorf("the reply of %s is not a list of quota rules; check checks.ocm", s.host())
	case err != nil:
		return false, err
	default:
		return *page.Size > 0, nil
	}
}
