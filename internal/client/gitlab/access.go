package gitlab

import (
	"context"
	"errors"
	"net/http"
	"time"

	api "gitlab.com/gitlab-org/api/client-go/v3"

	"scoper/internal/format/redact"
)

// Role is what a user may do in a project. A higher one includes the lower ones.
type Role int

// The roles that scoper tells apart, with GitLab's access levels.
const (
	NoRole     Role = 0
	Reporter   Role = 20
	Developer  Role = 30
	Maintainer Role = 40
	Owner      Role = 50
	// Administrator is no member's role, but includes all of them.
	Administrator Role = 60
)

func (r Role) String() string {
	switch {
	case r >= Administrator:
		return "Administrator"
	case r >= Owner:
		return "Owner"
	case r >= Maintainer:
		return "Maintainer"
	case r >= Developer:
		return "Developer"
	case r >= Reporter:
		return "Reporter"
	case r > NoRole:
		return "below Reporter"
	default:
		return "none"
	}
}

// Token is what GitLab knows about an access token.
type Token struct {
	Scopes []string
	// Expires is the first day, in UTC, on which the token does not work. It is
	// zero for a token that never expires.
	Expires time.Time
}

// ErrNoAccessToken means that GitLab accepts a token, and cannot describe it, as with OAuth.
var ErrNoAccessToken = errors.New("it is no personal, project or group access token")

// Token describes the client's token, which may have any scope. The error is
// ErrNotAllowed for one that is unknown, revoked or expired.
func (c *Client) Token(ctx context.Context) (Token, error) {
	var found api.PersonalAccessToken

	err := c.getJSON(ctx, "personal_access_tokens/self", &found)
	if api.StatusCode(err) == http.StatusBadRequest {
		return Token{}, ErrNoAccessToken
	}
	if err != nil {
		return Token{}, c.wrapError(err, "looking up the token")
	}

	token := Token{Scopes: found.Scopes}
	if found.ExpiresAt != nil {
		token.Expires = time.Time(*found.ExpiresAt)
	}

	return token, nil
}

// Member is the user behind a token.
type Member struct {
	Username string
	// Role is the highest that the user has, directly or through any group.
	Role Role
}

// Member returns the user behind the client's token, with their role in the project.
func (c *Client) Member(ctx context.Context) (Member, error) {
	var user api.User
	if err := c.getJSON(ctx, "user", &user); err != nil {
		return Member{}, c.wrapError(err, "looking up the token's user")
	}
	if user.IsAdmin {
		return Member{Username: user.Username, Role: Administrator}, nil
	}

	found, _, err := c.api.ProjectMembers.GetInheritedProjectMember(c.project, user.ID, api.WithContext(ctx))
	if err != nil && api.StatusCode(err) != http.StatusNotFound {
		return Member{}, c.wrapError(err, "looking up the token's role")
	}

	member := Member{Username: user.Username}
	if found != nil {
		member.Role = Role(found.AccessLevel)
	}

	return member, nil
}

// Version returns the server's release, such as "18.6.1-ee".
func (c *Client) Version(ctx context.Context) (string, error) {
	var found api.Metadata
	if err := c.getJSON(ctx, "metadata", &found); err != nil {
		return "", c.wrapError(err, "looking up GitLab's version")
	}

	return redact.Excerpt(found.Version), nil
}

// getJSON decodes the answer for a path below the API's root. Unlike the library's
// own calls, it can tell a field that is left out from one that is false.
func (c *Client) getJSON(ctx context.Context, path string, into any) error {
	request, err := c.api.NewRequest(http.MethodGet, path, nil, []api.RequestOptionFunc{api.WithContext(ctx)})
	if err != nil {
		return err
	}

	_, err = c.api.Do(request, into)

	return err
}
