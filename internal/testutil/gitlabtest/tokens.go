package gitlabtest

import (
	"net/http"
	"slices"
	"time"

	api "gitlab.com/gitlab-org/api/client-go/v3"
)

// BotName is the name of the user BotID.
const BotName = "scoper-bot"

// AccessToken is a token that the server knows. All belong to the user BotID.
type AccessToken struct {
	// Role is the user's in the project. An Owner has that role in its group too.
	Role   api.AccessLevelValue
	Scopes []string
	// Expires is zero for a token that never does.
	Expires time.Time
}

// usualTokens are those that a new server knows.
func usualTokens() map[string]AccessToken {
	return map[string]AccessToken{
		Token:         {Role: api.DeveloperPermissions, Scopes: []string{"api"}},
		ReadOnlyToken: {Role: api.ReporterPermissions, Scopes: []string{"read_api"}},
	}
}

// SetToken makes the server know a token, or changes one that it knows.
func (s *Server) SetToken(value string, token AccessToken) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.tokens[value] = token
}

// tokenOf returns a request's access token, and whether it has one that is valid.
func (s *Server) tokenOf(r *http.Request) (AccessToken, bool) {
	token, isKnown := s.tokens[r.Header.Get("Private-Token")]
	hasExpired := !token.Expires.IsZero() && token.Expires.Before(time.Now())
	return token, isKnown && !hasExpired
}

// hasScopeFor reports whether the token's scopes allow a request. Any token may ask about itself.
func (t AccessToken) hasScopeFor(r *http.Request) bool {
	mayRead := r.Method == http.MethodGet && slices.Contains(t.Scopes, "read_api")
	return mayRead || slices.Contains(t.Scopes, "api") || r.URL.Path == apiRoot+ownTokenPath
}

// takes wraps a handler that answers 403 to any lower role.
func (s *Server) takes(role api.AccessLevelValue, handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if token, _ := s.tokenOf(r); token.Role < role {
			writeError(w, http.StatusForbidden)
			return
		}
		handler(w, r)
	}
}

func (s *Server) getOwnToken(w http.ResponseWriter, r *http.Request) {
	token, _ := s.tokenOf(r)

	answer := api.PersonalAccessToken{UserID: BotID, Scopes: token.Scopes, Active: true}
	if !token.Expires.IsZero() {
		answer.ExpiresAt = new(api.ISOTime(token.Expires))
	}
	writeJSON(w, http.StatusOK, answer)
}

func getUser(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, api.User{ID: BotID, Username: BotName})
}

func (s *Server) getMember(w http.ResponseWriter, r *http.Request) {
	token, _ := s.tokenOf(r)
	if pathID(r, "id") != BotID || token.Role == api.NoPermissions {
		writeError(w, http.StatusNotFound)
		return
	}
	writeJSON(w, http.StatusOK, api.ProjectMember{ID: BotID, Username: BotName, AccessLevel: token.Role})
}
