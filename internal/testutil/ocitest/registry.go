// Package ocitest runs an in-memory registry on loopback, for tests.
//
// Start gives a Registry, which records the requests that it gets and can be made
// to refuse some. Image builds a small image to push to it, and Files reads the
// files of an image back.
package ocitest

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/stretchr/testify/require"
)

// credentialVariables say where docker and podman keep their credentials.
var credentialVariables = []string{
	"HOME",
	"DOCKER_CONFIG",
	"REGISTRY_AUTH_FILE",
	"XDG_RUNTIME_DIR",
	"XDG_CONFIG_HOME",
}

// Registry is a registry that records requests, and can be made to refuse them.
type Registry struct {
	// Host is the address and port.
	Host string

	mu       sync.Mutex
	requests []string
	refuse   func(*http.Request) int
}

// Start runs an empty registry until the test ends.
func Start(t testing.TB) *Registry {
	silent := log.New(io.Discard, "", 0)
	return StartProxy(t, registry.New(registry.Logger(silent)))
}

// StartProxy runs a Registry in front of another registry until the test ends.
// It hides the user's logins from the test.
func StartProxy(t testing.TB, backend http.Handler) *Registry {
	for _, variable := range credentialVariables {
		t.Setenv(variable, t.TempDir())
	}
	t.Setenv("DOCKER_AUTH_CONFIG", "")
	t.Setenv("SCOPER_READ_AUTH_CONFIG", "")

	r := new(Registry)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		refusal := r.record(request)
		if refusal != 0 {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(refusal)
			return
		}
		backend.ServeHTTP(w, request)
	}))
	t.Cleanup(server.Close)

	r.Host = server.Listener.Addr().String()
	return r
}

// record notes a request. It returns the status to refuse it with, or 0 to serve it.
func (r *Registry) record(request *http.Request) int {
	r.mu.Lock()
	defer r.mu.Unlock()

	r.requests = append(r.requests, request.Method+" "+request.URL.Path)
	if r.refuse == nil {
		return 0
	}
	return r.refuse(request)
}

// Refuse answers each request with the status that decide gives, unless that is 0.
// Calls of decide do not overlap. A nil decide ends the refusals.
func (r *Registry) Refuse(decide func(*http.Request) int) {
	r.mu.Lock()
	defer r.mu.Unlock()

	r.refuse = decide
}

// Requests lists the requests since Reset that contain all the words. Each has
// the form "HEAD /v2/oak/manifests/1".
func (r *Registry) Requests(words ...string) []string {
	r.mu.Lock()
	defer r.mu.Unlock()

	var matching []string
	for _, request := range r.requests {
		if containsAll(request, words) {
			matching = append(matching, request)
		}
	}
	return matching
}

func containsAll(text string, words []string) bool {
	for _, word := range words {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

// Reset forgets the requests so far.
func (r *Registry) Reset() {
	r.mu.Lock()
	defer r.mu.Unlock()

	r.requests = nil
}

// Tag returns the full reference of an image of this registry, such as "oak:1".
func (r *Registry) Tag(t testing.TB, image string) name.Tag {
	tag, err := name.NewTag(r.Host + "/" + image)
	require.NoError(t, err)
	return tag
}

// Push stores content under a name such as "oak:1", and returns its reference by digest.
func (r *Registry) Push(t testing.TB, image string, content v1.Image) name.Digest {
	tag := r.Tag(t, image)
	require.NoError(t, remote.Write(tag, content))

	digest, err := content.Digest()
	require.NoError(t, err)
	return tag.Digest(digest.String())
}
