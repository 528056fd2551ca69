package oci_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/oci"
	"scoper/internal/testutil/ocitest"
)

func newClient() *oci.Client { return &oci.Client{FirstRetry: time.Millisecond} }

func withOak(t *testing.T) (*ocitest.Registry, name.Tag, string) {
	registry := ocitest.Start(t)
	digest := registry.Push(t, "oak:1", ocitest.Image(t, nil, nil, map[string]string{"a": "1"})).DigestStr()
	registry.Reset()
	return registry, registry.Tag(t, "oak:1"), digest
}

func onManifests(status int) func(*http.Request) int {
	return func(r *http.Request) int {
		if strings.Contains(r.URL.Path, "/manifests/") {
			return status
		}
		return 0
	}
}

func TestLookupAsksOnce(t *testing.T) {
	registry, tag, digest := withOak(t)
	client := newClient()
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			assert.Equal(t, oci.Answer{Status: oci.Found, Digest: digest}, client.Lookup(t.Context(), tag))
		})
	}
	group.Wait()
	assert.Equal(t, []string{"HEAD /v2/oak/manifests/1"}, registry.Requests("manifests"))
}

func TestLookupTellsFailuresApart(t *testing.T) {
	for status, want := range map[int]struct {
		status  oci.Status
		message string
		tries   int
	}{
		404: {oci.NotFound, "does not exist", 1},
		401: {oci.NotAllowed, "denies access", 1},
		403: {oci.NotAllowed, "denies access", 1},
		429: {oci.CouldNotAsk, "could not ask", 4},
		503: {oci.CouldNotAsk, "could not ask", 4},
	} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			registry, tag, _ := withOak(t)
			registry.Refuse(onManifests(status))
			answer := newClient().Lookup(t.Context(), tag)
			assert.Equal(t, want.status, answer.Status)
			assert.ErrorContains(t, answer.Err, want.message)
			assert.Len(t, registry.Requests("manifests"), want.tries)
		})
	}
}

func TestAHostThatIsNoRegistryProvesNothing(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	tag, err := name.NewTag(server.Listener.Addr().String() + "/oak:1")
	require.NoError(t, err)
	assert.Equal(t, oci.CouldNotAsk, newClient().Lookup(t.Context(), tag).Status)
}

func TestLookupOutlastsABusyRegistry(t *testing.T) {
	registry, tag, _ := withOak(t)
	refusals := 2
	registry.Refuse(func(r *http.Request) int {
		if r.Method != http.MethodHead || refusals == 0 {
			return 0
		}
		refusals--
		return http.StatusTooManyRequests
	})
	assert.Equal(t, oci.Found, newClient().Lookup(t.Context(), tag).Status)
}

func TestCredentialFiles(t *testing.T) {
	for variable, file := range map[string]string{"DOCKER_CONFIG": "config.json", "XDG_RUNTIME_DIR": "containers/auth.json"} {
		t.Run(variable, func(t *testing.T) {
			registry, tag, _ := withOak(t)
			registry.Refuse(func(r *http.Request) int {
				if _, password, _ := r.BasicAuth(); password != "sesame" {
					return http.StatusUnauthorized
				}
				return 0
			})
			assert.Equal(t, oci.NotAllowed, newClient().Lookup(t.Context(), tag).Status)

			file = filepath.Join(os.Getenv(variable), file)
			require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o700))
			auth := base64.StdEncoding.EncodeToString([]byte("robot:sesame"))
			require.NoError(t, os.WriteFile(file, fmt.Appendf(nil, `{"auths": {%q: {"auth": %q}}}`, registry.Host, auth), 0o600))
			assert.Equal(t, oci.Found, newClient().Lookup(t.Context(), tag).Status)
		})
	}
}

func TestPublishNeverOverwrites(t *testing.T) {
	registry, tag, existing := withOak(t)
	other := ocitest.Image(t, nil, nil, map[string]string{"a": "2"})

	digest, uploaded, err := newClient().Publish(t.Context(), tag, other)
	require.NoError(t, err)
	assert.False(t, uploaded)
	assert.Equal(t, existing, digest)
	assert.Equal(t, []string{"HEAD /v2/oak/manifests/1"}, registry.Requests("/oak/"))

	for _, status := range []int{http.StatusForbidden, http.StatusBadGateway} {
		registry.Refuse(onManifests(status))
		_, _, err = newClient().Publish(t.Context(), tag, other)
		assert.Error(t, err)
	}
	assert.Empty(t, registry.Requests("/blobs/"), "an unanswered question is no reason to upload")
}

func TestLookupSeesWhatWasPublished(t *testing.T) {
	registry, client := ocitest.Start(t), newClient()
	tag := registry.Tag(t, "oak:1")
	digest, uploaded, err := client.Publish(t.Context(), tag, ocitest.Image(t, nil, nil, map[string]string{"a": "1"}))
	require.NoError(t, err)
	assert.True(t, uploaded)
	assert.Equal(t, oci.Answer{Status: oci.Found, Digest: digest}, client.Lookup(t.Context(), tag))
}

func TestPublishToARepositoryThatOnlyPushersSee(t *testing.T) {
	store := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	front := ocitest.StartProxy(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/token":
			fmt.Fprintf(w, `{"token": %q}`, r.FormValue("scope"))
		case strings.Contains(r.Header.Get("Authorization"), "push"):
			store.ServeHTTP(w, r)
		default:
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer realm="http://%s/token",service="test"`, r.Host))
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	_, uploaded, err := newClient().Publish(t.Context(), front.Tag(t, "new:1"), ocitest.Image(t, nil, nil, map[string]string{"a": "1"}))
	require.NoError(t, err)
	assert.True(t, uploaded)
}
