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
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/oci"
	"scoper/internal/testutil/ocitest"
)

func newClient() *oci.Client {
	return &oci.Client{FirstRetry: time.Millisecond}
}

// imageWith returns an image whose one file holds the text.
func imageWith(t *testing.T, text string) v1.Image {
	return ocitest.Image(t, nil, nil, map[string]string{"a": text})
}

// pushedImage is an image in a registry that has recorded no request yet.
type pushedImage struct {
	registry *ocitest.Registry
	tag      name.Tag
	digest   string
}

// pushOak starts a registry that holds oak:1.
func pushOak(t *testing.T) pushedImage {
	server := ocitest.Start(t)
	ref := server.Push(t, "oak:1", imageWith(t, "1"))
	server.Reset()

	return pushedImage{registry: server, tag: server.Tag(t, "oak:1"), digest: ref.DigestStr()}
}

// onManifests is for Registry.Refuse. It refuses only the requests for manifests.
func onManifests(status int) func(*http.Request) int {
	return func(r *http.Request) int {
		if strings.Contains(r.URL.Path, "/manifests/") {
			return status
		}
		return 0
	}
}

func TestLookupAsksOnce(t *testing.T) {
	oak := pushOak(t)
	client := newClient()
	want := oci.Answer{Status: oci.Found, Digest: oak.digest}

	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			assert.Equal(t, want, client.Lookup(t.Context(), oak.tag))
		})
	}
	group.Wait()

	assert.Equal(t, []string{"HEAD /v2/oak/manifests/1"}, oak.registry.Requests("manifests"))
}

func TestLookupTellsFailuresApart(t *testing.T) {
	wantByHTTPStatus := map[int]struct {
		status   oci.Status
		message  string
		attempts int
	}{
		404: {status: oci.NotFound, message: "does not exist", attempts: 1},
		401: {status: oci.NotAllowed, message: "denies access", attempts: 1},
		403: {status: oci.NotAllowed, message: "denies access", attempts: 1},
		429: {status: oci.CouldNotAsk, message: "could not ask", attempts: 4},
		503: {status: oci.CouldNotAsk, message: "could not ask", attempts: 4},
	}

	for httpStatus, want := range wantByHTTPStatus {
		t.Run(fmt.Sprint(httpStatus), func(t *testing.T) {
			oak := pushOak(t)
			oak.registry.Refuse(onManifests(httpStatus))

			answer := newClient().Lookup(t.Context(), oak.tag)

			assert.Equal(t, want.status, answer.Status)
			assert.ErrorContains(t, answer.Err, want.message)
			assert.Len(t, oak.registry.Requests("manifests"), want.attempts)
		})
	}
}

func TestAHostThatIsNoRegistryProvesNothing(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	tag, err := name.NewTag(server.Listener.Addr().String() + "/oak:1")
	require.NoError(t, err)

	answer := newClient().Lookup(t.Context(), tag)

	assert.Equal(t, oci.CouldNotAsk, answer.Status)
}

func TestLookupRetriesABusyRegistry(t *testing.T) {
	oak := pushOak(t)
	refusalsLeft := 2
	oak.registry.Refuse(func(r *http.Request) int {
		if r.Method != http.MethodHead || refusalsLeft == 0 {
			return 0
		}
		refusalsLeft--
		return http.StatusTooManyRequests
	})

	answer := newClient().Lookup(t.Context(), oak.tag)

	assert.Equal(t, oci.Found, answer.Status)
}

func TestCredentialFiles(t *testing.T) {
	tests := []struct {
		// variable names the folder that holds file.
		variable string
		file     string
	}{
		{variable: "DOCKER_CONFIG", file: "config.json"},
		{variable: "XDG_RUNTIME_DIR", file: "containers/auth.json"},
	}

	for _, test := range tests {
		t.Run(test.variable, func(t *testing.T) {
			oak := pushOak(t)
			oak.registry.Refuse(func(r *http.Request) int {
				_, password, _ := r.BasicAuth()
				if password != "sesame" {
					return http.StatusUnauthorized
				}
				return 0
			})
			assert.Equal(t, oci.NotAllowed, newClient().Lookup(t.Context(), oak.tag).Status)

			auth := base64.StdEncoding.EncodeToString([]byte("robot:sesame"))
			content := fmt.Appendf(nil, `{"auths": {%q: {"auth": %q}}}`, oak.registry.Host, auth)
			file := filepath.Join(os.Getenv(test.variable), test.file)
			require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o700))
			require.NoError(t, os.WriteFile(file, content, 0o600))

			assert.Equal(t, oci.Found, newClient().Lookup(t.Context(), oak.tag).Status)
		})
	}
}

func TestPublishNeverOverwrites(t *testing.T) {
	oak := pushOak(t)
	other := imageWith(t, "2")

	digest, uploaded, err := newClient().Publish(t.Context(), oak.tag, other)

	require.NoError(t, err)
	assert.False(t, uploaded)
	assert.Equal(t, oak.digest, digest)
	assert.Equal(t, []string{"HEAD /v2/oak/manifests/1"}, oak.registry.Requests("/oak/"))

	for _, status := range []int{http.StatusForbidden, http.StatusBadGateway} {
		oak.registry.Refuse(onManifests(status))
		_, _, err = newClient().Publish(t.Context(), oak.tag, other)
		assert.Error(t, err)
	}
	assert.Empty(t, oak.registry.Requests("/blobs/"), "an unanswered question is no reason to upload")
}

func TestLookupSeesWhatWasPublished(t *testing.T) {
	tag := ocitest.Start(t).Tag(t, "oak:1")
	client := newClient()

	digest, uploaded, err := client.Publish(t.Context(), tag, imageWith(t, "1"))

	require.NoError(t, err)
	assert.True(t, uploaded)
	assert.Equal(t, oci.Answer{Status: oci.Found, Digest: digest}, client.Lookup(t.Context(), tag))
}

func TestPublishToARepositoryThatOnlyPushersSee(t *testing.T) {
	backend := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	pushersOnly := func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/token":
			// The token is the scope that was asked for.
			fmt.Fprintf(w, `{"token": %q}`, r.FormValue("scope"))
		case strings.Contains(r.Header.Get("Authorization"), "push"):
			backend.ServeHTTP(w, r)
		default:
			challenge := fmt.Sprintf(`Bearer realm="http://%s/token",service="test"`, r.Host)
			w.Header().Set("WWW-Authenticate", challenge)
			w.WriteHeader(http.StatusUnauthorized)
		}
	}
	tag := ocitest.StartProxy(t, http.HandlerFunc(pushersOnly)).Tag(t, "new:1")

	_, uploaded, err := newClient().Publish(t.Context(), tag, imageWith(t, "1"))

	require.NoError(t, err)
	assert.True(t, uploaded)
}
