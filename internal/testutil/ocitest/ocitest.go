// Package ocitest runs an in-memory registry on loopback, for tests.
package ocitest

import (
	"archive/tar"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/oci"
	"scoper/internal/client/oci/spool"
)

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
	return StartProxy(t, registry.New(registry.Logger(log.New(io.Discard, "", 0))))
}

// StartProxy is Start in front of another registry. It hides the user's credential files.
func StartProxy(t testing.TB, behind http.Handler) *Registry {
	for _, variable := range []string{"HOME", "DOCKER_CONFIG", "REGISTRY_AUTH_FILE", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"} {
		t.Setenv(variable, t.TempDir())
	}
	r := new(Registry)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if status := r.admit(request); status != 0 {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(status)
		} else {
			behind.ServeHTTP(w, request)
		}
	}))
	t.Cleanup(server.Close)
	r.Host = server.Listener.Addr().String()
	return r
}

func (r *Registry) admit(request *http.Request) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requests = append(r.requests, request.Method+" "+request.URL.Path)
	if r.refuse == nil {
		return 0
	}
	return r.refuse(request)
}

// Refuse answers a request with the status that decide gives, unless that is 0.
// Calls of decide do not overlap. A nil decide ends the refusals.
func (r *Registry) Refuse(decide func(*http.Request) int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.refuse = decide
}

// Requests lists those since Reset that hold all the words, as in "HEAD /v2/oak/manifests/1".
func (r *Registry) Requests(words ...string) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.requests), func(request string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(request, word) })
	})
}

// Reset forgets the requests so far.
func (r *Registry) Reset() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requests = nil
}

// Tag names an image of this registry, such as "oak:1".
func (r *Registry) Tag(t testing.TB, image string) name.Tag {
	tag, err := name.NewTag(r.Host + "/" + image)
	require.NoError(t, err)
	return tag
}

// Push stores content under a tag, and returns its reference by digest.
func (r *Registry) Push(t testing.TB, image string, content v1.Image) name.Digest {
	tag := r.Tag(t, image)
	require.NoError(t, remote.Write(tag, content))
	digest, err := content.Digest()
	require.NoError(t, err)
	return tag.Digest(digest.String())
}

// Image builds an image of files, on top of base unless that is nil.
func Image(t testing.TB, base v1.Image, labels, files map[string]string) v1.Image {
	contents := oci.Files{}
	for file, text := range files {
		contents[file] = oci.InMemory([]byte(text))
	}
	layer, err := oci.NewLayer(new(spool.Spool), contents)
	require.NoError(t, err)
	image, err := oci.Recipe{Base: base, Layer: layer, Labels: labels}.Image()
	require.NoError(t, err)
	return image
}

// Files returns the regular files of an image, by name.
func Files(t testing.TB, image v1.Image) map[string]string {
	flat := mutate.Extract(image)
	defer flat.Close()
	files := map[string]string{}
	for archive := tar.NewReader(flat); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		require.NoError(t, err)
		if header.Typeflag == tar.TypeReg {
			data, err := io.ReadAll(archive)
			require.NoError(t, err)
			files[header.Name] = string(data)
		}
	}
}
