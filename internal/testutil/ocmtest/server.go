// Package ocmtest is a fake of OCM and its single sign-on service, on loopback.
// One [Server] plays both: it issues a token for the credentials below, and
// answers searches for the quota rules that it was started with. It keeps addons in
// both of OCM's services, and fails the test on a request that their OpenAPI
// documents do not allow; see [DocumentsVariable].
package ocmtest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// The credentials that a Server accepts.
const (
	ClientID     = "example-account"
	ClientSecret = "example-client-secret"
	OfflineToken = "example-offline-token"
	// AccessToken has the claims {"typ":"Bearer"}.
	AccessToken = "e30.eyJ0eXAiOiJCZWFyZXIifQ.example"
)

// The paths that a Server serves.
const (
	TokenPath  = "/token"
	QuotasPath = "/api/accounts_mgmt/v1/quota_rules"
)

const tokenLifetimeSeconds = 900

// Server knows some quotas, and at first no addon. It is safe for concurrent use.
type Server struct {
	URL string
	// SharesData makes both services show the same addons. Set it before any request.
	SharesData bool
	// Ignores are the fields that a PATCH accepts and does not change.
	Ignores []string

	t      testing.TB
	quotas []string
	mux    *http.ServeMux

	mu        sync.Mutex        // guards the fields below
	requests  map[string]int    // the number so far, by path
	failures  map[string][]int  // the statuses that are still to be sent, by path
	objects   map[string]Object // by path
	writes    []Write
	interfere func(*http.Request, []byte, int, any) (int, any)
}

// New starts a server that lasts until the end of the test.
func New(t testing.TB, quotas ...string) *Server {
	s := &Server{
		t:        t,
		quotas:   quotas,
		objects:  map[string]Object{},
		mux:      http.NewServeMux(),
		requests: map[string]int{},
		failures: map[string][]int{},
	}
	s.mux.HandleFunc("POST "+TokenPath, signIn)
	s.mux.HandleFunc("GET "+QuotasPath, s.search)
	s.routeAddons()

	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Fail makes the next requests for a path get these statuses, with no body. A
// redirect among them points to /elsewhere.
func (s *Server) Fail(path string, statuses ...int) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.failures[path] = statuses
}

// Requests returns the number of requests so far for a path.
func (s *Server) Requests(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()

	return s.requests[path]
}

// serve is the entry point of every request.
func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	failure := s.recordRequest(r.URL.Path)
	if failure != 0 {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(failure)
		return
	}
	s.mux.ServeHTTP(w, r)
}

// recordRequest counts a request, and returns the status with which it must fail,
// or 0 if it is to be served.
func (s *Server) recordRequest(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.requests[path]++

	pending := s.failures[path]
	if len(pending) == 0 {
		return 0
	}
	s.failures[path] = pending[1:]
	return pending[0]
}

// The bodies of the responses.
type (
	tokenResponse struct {
		AccessToken string `json:"access_token"`
		TokenType   string `json:"token_type"`
		ExpiresIn   int    `json:"expires_in"`
	}
	tokenError struct {
		Error       string `json:"error"`
		Description string `json:"error_description"`
	}
	quotaRuleList struct {
		Page  int         `json:"page"`
		Size  int         `json:"size"`
		Total int         `json:"total"`
		Items []quotaRule `json:"items"`
	}
	quotaRule struct {
		Name string `json:"name"`
	}
	apiError struct {
		Kind   string `json:"kind"`
		Reason string `json:"reason,omitempty"`
	}
)

// signIn issues AccessToken for the service account or for the offline token.
func signIn(w http.ResponseWriter, r *http.Request) {
	isServiceAccount := r.PostFormValue("grant_type") == "client_credentials" &&
		r.PostFormValue("client_id") == ClientID &&
		r.PostFormValue("client_secret") == ClientSecret
	isOfflineToken := r.PostFormValue("grant_type") == "refresh_token" &&
		r.PostFormValue("client_id") == "cloud-services" &&
		r.PostFormValue("refresh_token") == OfflineToken

	if !isServiceAccount && !isOfflineToken {
		// Repeating the request lets tests see whether a secret would leak.
		refusal := tokenError{Error: "invalid_grant", Description: r.PostForm.Encode()}
		writeJSON(w, http.StatusBadRequest, refusal)
		return
	}

	writeJSON(w, http.StatusOK, tokenResponse{
		AccessToken: AccessToken,
		TokenType:   "Bearer",
		ExpiresIn:   tokenLifetimeSeconds,
	})
}

// search answers the one form of search that scoper uses: name = 'some-quota'.
func (s *Server) search(w http.ResponseWriter, r *http.Request) {
	if !isSignedIn(r) {
		writeJSON(w, http.StatusUnauthorized, apiError{Kind: "Error"})
		return
	}

	quotedName, byName := strings.CutPrefix(r.URL.Query().Get("search"), "name = ")
	name := strings.Trim(quotedName, "'")
	if !byName || quotedName != "'"+name+"'" {
		writeJSON(w, http.StatusBadRequest, apiError{Kind: "Error"})
		return
	}

	found := []quotaRule{}
	if slices.Contains(s.quotas, name) {
		found = append(found, quotaRule{Name: name})
	}
	writeJSON(w, http.StatusOK, quotaRuleList{
		Page:  1,
		Size:  len(found),
		Total: len(found),
		Items: found,
	})
}

func isSignedIn(r *http.Request) bool { return r.Header.Get("Authorization") == "Bearer "+AccessToken }

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}
