package ocm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"scoper/internal/config"
)

// pageSize is the most items that OCM puts on a page.
const pageSize = 100

// Addons is the addons of one service of a Site.
type Addons struct {
	session *session
	path    string
	// hidden are texts that no error may repeat.
	hidden []string
}

// Addons signs in, unless it has already, and returns the addons of a service.
func (c *Client) Addons(ctx context.Context, site Site, service config.OCMService) (Addons, error) {
	s, err := c.sessionOf(ctx, site)

	return Addons{session: s, path: "/api/" + string(service) + "_mgmt/v1/addons"}, err
}

// Hiding returns the same addons, whose errors leave out some values. OCM may repeat
// a request in its refusal.
func (a Addons) Hiding(values []string) Addons {
	a.hidden = values

	return a
}

// Get returns an addon, or nil if OCM says that it has none of that id.
func (a Addons) Get(ctx context.Context, id string) (*Addon, error) {
	return getByID(ctx, a, a.addonPath(id), id, func(addon *Addon) string { return addon.ID })
}

// GetVersion returns a version of an addon, or nil if OCM says that it has no such version.
func (a Addons) GetVersion(ctx context.Context, id, version string) (*Version, error) {
	return getByID(ctx, a, a.versionPath(id, version), version, func(version *Version) string { return version.ID })
}

// getByID reads one object. A reply with another id, or none, is not from this API.
func getByID[T any](ctx context.Context, a Addons, path, id string, idOf func(*T) string) (*T, error) {
	object := new(T)

	err := a.send(ctx, request{method: http.MethodGet, path: path, reply: object})
	switch {
	case errors.Is(err, errNotFound):
		return nil, nil
	case err != nil:
		return nil, err
	case idOf(object) != id:
		return nil, fmt.Errorf("the reply of %s to GET %s is not that object; check the address", a.session.host(), path)
	default:
		return object, nil
	}
}

// ListVersions returns an addon's versions, in no order.
func (a Addons) ListVersions(ctx context.Context, id string) ([]Version, error) {
	var versions []Version

	for number := 1; ; number++ {
		var page struct {
			Total int       `json:"total"`
			Items []Version `json:"items"`
		}

		query := url.Values{"page": {strconv.Itoa(number)}, "size": {strconv.Itoa(pageSize)}}
		err := a.send(ctx, request{method: http.MethodGet, path: a.versionsPath(id), query: query, reply: &page})
		if errors.Is(err, errNotFound) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}

		versions = append(versions, page.Items...)
		if len(page.Items) == 0 || len(versions) >= page.Total {
			return versions, nil
		}
	}
}

// Create adds an addon. It returns ErrConflict if OCM has one of that id.
func (a Addons) Create(ctx context.Context, addon Addon) error {
	return a.send(ctx, request{method: http.MethodPost, path: a.path, body: addon})
}

// CreateVersion adds a version to an addon. It returns ErrConflict if the addon has it.
func (a Addons) CreateVersion(ctx context.Context, id string, version Version) error {
	return a.send(ctx, request{method: http.MethodPost, path: a.versionsPath(id), body: version})
}

// Update replaces some fields of an addon.
func (a Addons) Update(ctx context.Context, id string, patch Patch) error {
	return a.send(ctx, request{method: http.MethodPatch, path: a.addonPath(id), body: patch})
}

// UpdateVersion replaces some fields of a version.
func (a Addons) UpdateVersion(ctx context.Context, id, version string, patch Patch) error {
	return a.send(ctx, request{method: http.MethodPatch, path: a.versionPath(id, version), body: patch})
}

func (a Addons) send(ctx context.Context, r request) error {
	r.hidden = a.hidden
	r.permission = "read and write addons"

	return a.session.send(ctx, r)
}

func (a Addons) addonPath(id string) string { return a.path + "/" + url.PathEscape(id) }

func (a Addons) versionsPath(id string) string { return a.addonPath(id) + "/versions" }

func (a Addons) versionPath(id, version string) string {
	return a.versionsPath(id) + "/" + url.PathEscape(version)
}
