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

// The environment variables that hold credentials.
const (
	TokenVariable        = "OCM_TOKEN"
	ClientIDVariable     = "OCM_CLIENT_ID"
	ClientSecretVariable = "OCM_CLIENT_SECRET"
)

// offlineClientID is the OAuth client to which Red Hat issues offline tokens.
const offlineClientID = "cloud-services"

// Credentials are a service account's id and secret, or else a token. That is an
// access token, or an offline token, which can be exchanged for access tokens.
type Credentials struct {
	clientID     string
	clientSecret string
	token        string
}

// ReadCredentials takes the credentials from the environment.
func ReadCredentials(getenv func(string) string) Credentials {
	return Credentials{
		clientID:     strings.TrimSpace(getenv(ClientIDVariable)),
		clientSecret: strings.TrimSpace(getenv(ClientSecretVariable)),
		token:        strings.TrimSpace(getenv(TokenVariable)),
	}
}

// signIn starts a session. It gets the first access token at once, so that wrong
// credentials are tried only once in a run. Later tokens are fetched under ctx
// too, which must therefore last as long as the run.
func (c *Client) signIn(ctx context.Context, site Site) (*session, error) {
	httpClient := c.newHTTPClient()
	ctx = context.WithValue(ctx, oauth2.HTTPClient, httpClient)
	tokens, err := tokenSource(ctx, site)
	if err != nil {
		return nil, err
	}

	s := &session{site: site, http: httpClient, tokens: tokens}
	if _, err := s.accessToken(); err != nil {
		return nil, err
	}
	return s, nil
}

// tokenSource returns the source of access tokens that suits a site's credentials.
func tokenSource(ctx context.Context, site Site) (oauth2.TokenSource, error) {
	credentials := site.Credentials
	hasServiceAccount := credentials.clientID != "" && credentials.clientSecret != ""

	switch {
	case hasServiceAccount:
		config := clientcredentials.Config{
			ClientID:     credentials.clientID,
			ClientSecret: credentials.clientSecret,
			TokenURL:     site.TokenURL,
			AuthStyle:    oauth2.AuthStyleInParams,
		}
		return config.TokenSource(ctx), nil

	case credentials.token == "":
		return nil, ErrNoCredentials

	case isAccessToken(credentials.token):
		return oauth2.StaticTokenSource(&oauth2.Token{AccessToken: credentials.token}), nil

	default: // an offline token
		config := oauth2.Config{
			ClientID: offlineClientID,
			Endpoint: oauth2.Endpoint{TokenURL: site.TokenURL, AuthStyle: oauth2.AuthStyleInParams},
		}
		return config.TokenSource(ctx, &oauth2.Token{RefreshToken: credentials.token}), nil
	}
}

// isAccessToken recognizes what `ocm token` prints, which needs no exchange: a
// JWT, written as header.payload.signature, whose type is Bearer.
func isAccessToken(token string) bool {
	_, afterHeader, _ := strings.Cut(token, ".")
	encodedPayload, _, _ := strings.Cut(afterHeader, ".")
	payload, err := base64.RawURLEncoding.DecodeString(encodedPayload)
	if err != nil {
		return false
	}

	var claims struct {
		Type string `json:"typ"`
	}
	if err := json.Unmarshal(payload, &claims); err != nil {
		return false
	}
	return claims.Type == "Bearer"
}

// accessToken returns the session's token, and fetches one if needed. Its error
// never includes the body of a refusal, which may repeat the credentials.
func (s *session) accessToken() (*oauth2.Token, error) {
	token, err := s.tokens.Token()
	if err == nil {
		return token, nil
	}

	refusal, answered := errors.AsType[*oauth2.RetrieveError](err)
	if !answered {
		return nil, unreachableError(s.site.TokenURL, err)
	}

	host := hostOf(s.site.TokenURL)
	status := refusal.Response.StatusCode
	switch status {
	case http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden:
		return nil, fmt.Errorf("%w: %s refuses the credentials; renew %s or %s",
			ErrNotAllowed, host, ClientSecretVariable, TokenVariable)
	default:
		return nil, fmt.Errorf("%s answers the sign-in with %d %s", host, status, http.StatusText(status))
	}
}
