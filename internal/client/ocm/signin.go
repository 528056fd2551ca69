package ocm

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// The variables that hold credentials.
const (
	TokenVariable        = "OCM_TOKEN"
	ClientIDVariable     = "OCM_CLIENT_ID"
	ClientSecretVariable = "OCM_CLIENT_SECRET"
)

// offlineClient is the client to which Red Hat issues offline tokens.
const offlineClient = "cloud-services"

// Credentials are a service account, or else an offline or access token.
type Credentials struct{ clientID, clientSecret, token string }

// ReadCredentials takes them from the environment.
func ReadCredentials(getenv func(string) string) Credentials {
	read := func(variable string) string { return strings.TrimSpace(getenv(variable)) }
	return Credentials{read(ClientIDVariable), read(ClientSecretVariable), read(TokenVariable)}
}

// signIn gets the first token, so that wrong credentials are tried once in a run.
// Tokens are renewed under ctx, which must last as long as the run.
func (c *Client) signIn(ctx context.Context, site Site) (*session, error) {
	s := &session{site: site, http: c.httpClient()}
	ctx = context.WithValue(ctx, oauth2.HTTPClient, s.http)
	switch given := site.Credentials; {
	case given.clientID != "" && given.clientSecret != "":
		account := clientcredentials.Config{ClientID: given.clientID, ClientSecret: given.clientSecret, TokenURL: site.TokenURL, AuthStyle: oauth2.AuthStyleInParams}
		s.tokens = account.TokenSource(ctx)
	case given.token == "":
		return nil, ErrNoCredentials
	case isAccessToken(given.token):
		s.tokens = oauth2.StaticTokenSource(&oauth2.Token{AccessToken: given.token})
	default:
		offline := oauth2.Config{ClientID: offlineClient, Endpoint: oauth2.Endpoint{TokenURL: site.TokenURL, AuthStyle: oauth2.AuthStyleInParams}}
		s.tokens = offline.TokenSource(ctx, &oauth2.Token{RefreshToken: given.token})
	}
	_, err := s.token()
	return s, err
}

// isAccessToken recognises what `ocm token` prints, which needs no exchange.
func isAccessToken(token string) bool {
	_, rest, _ := strings.Cut(token, ".")
	payload, _, _ := strings.Cut(rest, ".")
	var claims struct {
		Type string `json:"typ"`
	}
	data, err := base64.RawURLEncoding.DecodeString(payload)
	return err == nil && json.Unmarshal(data, &claims) == nil && claims.Type == "Bearer"
}

// token never passes on the body of a refusal, which may repeat the request.
func (s *session) token() (*oauth2.Token, error) {
	token, err := s.tokens.Token()
	if err == nil {
		return token, nil
	}
	refusal, answered := errors.AsType[*oauth2.RetrieveError](err)
	if !answered {
		return nil, unreachable(s.site.TokenURL, err)
	}
	switch status := refusal.Response.StatusCode; status {
	case http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden:
		return nil, fmt.Errorf("%w: %s refuses the credentials; renew %s or %s", ErrNotAllowed, host(s.site.TokenURL), ClientSecretVariable, TokenVariable)
	default:
		return nil, fmt.Errorf("%s answers the sign-in with %d %s", host(s.site.TokenURL), status, http.StatusText(status))
	}
}
