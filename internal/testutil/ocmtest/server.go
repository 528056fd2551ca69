// Package ocmtest is a stand-in for OCM and its single sign-on, on loopback.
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

// Server knows some quotas. It is safe for concurrent use.
type Server struct {
	URL string

	quotas   []string
	mu       sync.Mutex
	requests map[string]int
	faults   map[string][]int
}

// New starts a server that lasts until the end of the test.
func New(t testing.TB, quotas ...string) *Server {
	s := &Server{quotas: quotas, requests: map[string]int{}, faults: map[string][]int{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+TokenPath, s.signIn)
	mux.HandleFunc("GET "+QuotasPath, s.search)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if status := s.record(r.URL.Path); status != 0 {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Fail makes the next requests for a path get these statuses, with no body.
func (s *Server) Fail(path string, statuses ...int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults[path] = statuses
}

// Requests counts those made for a path.
func (s *Server) Requests(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests[path]
}

func (s *Server) record(path string) (fault int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests[path]++
	if pending := s.faults[path]; len(pending) > 0 {
		fault, s.faults[path] = pending[0], pending[1:]
	}
	return fault
}

func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	given := func(grant, client, key, secret string) bool {
		return r.PostFormValue("grant_type") == grant && r.PostFormValue("client_id") == client && r.PostFormValue(key) == secret
	}
	if given("client_credentials", ClientID, "client_secret", ClientSecret) || given("refresh_token", "cloud-services", "refresh_token", OfflineToken) {
		reply(w, http.StatusOK, map[string]any{"access_token": AccessToken, "token_type": "Bearer", "expires_in": 900})
		return
	}
	// Repeating the request lets tests see whether a secret would leak.
	reply(w, http.StatusBadRequest, map[string]any{"error": "invalid_grant", "error_description": r.PostForm.Encode()})
}

func (s *Server) search(w http.ResponseWriter, r *http.Request) {
	quoted, wellFormed := strings.CutPrefix(r.URL.Query().Get("search"), "name = ")
	switch name := strings.Trim(quoted, "'"); {
	case r.Header.Get("Authorization") != "Bearer "+AccessToken:
		reply(w, http.StatusUnauthorized, map[string]any{"kind": "Error"})
	case !wellFormed || quoted != "'"+name+"'":
		reply(w, http.StatusBadRequest, map[string]any{"kind": "Error"})
	case slices.Contains(s.quotas, name):
		reply(w, http.StatusOK, map[string]any{"page": 1, "size": 1, "total": 1, "items": []any{map[string]any{"name": name}}})
	default:
		reply(w, http.StatusOK, map[string]any{"page": 1, "size": 0, "total": 0, "items": []any{}})
	}
}

func reply(w http.ResponseWriter, status int, body map[string]any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client has gone
}
