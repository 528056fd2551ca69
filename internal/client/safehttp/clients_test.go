package safehttp_test

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/gitlab"
	"scoper/internal/client/hive"
	"scoper/internal/client/metrics"
	"scoper/internal/client/oci"
	"scoper/internal/client/ocm"
	"scoper/internal/config"
	"scoper/internal/testutil/servertest"
)

// service is a client, and a server on which one of its calls succeeds.
type service struct {
	call func(t *testing.T, handler http.HandlerFunc, secret string) error
	// replies holds the bodies by the end of their path.
	replies map[string]string
}

// grantedToken stands in replies for a token that differs in each test.
const grantedToken = "GRANTED"

var services = map[string]service{
	"gitlab": {
		call:    callGitLab,
		replies: map[string]string{"/branches/main": `{"commit": {"id": "abc"}}`},
	},
	"metrics": {
		call:    callMetrics,
		replies: map[string]string{"/query": `{"status": "success", "data": {"resultType": "vector", "result": []}}`},
	},
	"ocm": {
		call: callOCM,
		replies: map[string]string{
			"/token":       `{"access_token": "GRANTED"}`,
			"/quota_rules": `{"size": 1}`,
		},
	},
	"registry with a password": {
		call:    callRegistry(`{"username": "robot", "password": %q}`),
		replies: registryReplies,
	},
	"registry with an identity token": {
		call:    callRegistry(`{"identitytoken": %q}`),
		replies: registryReplies,
	},
	"hive": {
		call: callHive,
		replies: map[string]string{
			"/hive.openshift.io/v1": `{"resources": [{"name": "selectorsyncsets", "kind": "SelectorSyncSet"}]}`,
			"/selectorsyncsets":     `{"kind": "SelectorSyncSetList", "items": []}`,
			"/selectorsyncsets/oak": `{"apiVersion": "hive.openshift.io/v1", "kind": "SelectorSyncSet"}`,
		},
	},
}

var registryReplies = map[string]string{
	"/token":       `{"token": "GRANTED"}`,
	"/manifests/1": `{"schemaVersion": 2, "config": {"digest": "sha256:` + strings.Repeat("0", 64) + `"}}`,
}

func callGitLab(t *testing.T, handler http.HandlerFunc, secret string) error {
	env := map[string]string{"CI_SERVER_URL": servertest.Start(t, handler), "GITLAB_TOKEN": secret}
	client, err := gitlab.Connect(func(name string) string { return env[name] }, "1")
	require.NoError(t, err)

	_, err = client.Tip(t.Context(), "main")
	return err
}

func callMetrics(t *testing.T, handler http.HandlerFunc, secret string) error {
	settings := config.Metrics{URL: servertest.Start(t, handler)}
	client, err := metrics.New(settings, func(string) string { return secret })
	require.NoError(t, err)

	_, err = client.Read(t.Context(), metrics.Query{Addon: "oak", Clusters: []string{"c"}})
	return err
}

func callOCM(t *testing.T, handler http.HandlerFunc, secret string) error {
	env := map[string]string{ocm.ClientIDVariable: "robot", ocm.ClientSecretVariable: secret}
	credentials := ocm.ReadCredentials(func(name string) string { return env[name] })
	server := servertest.Start(t, handler)
	site := ocm.Site{URL: server, TokenURL: server + "/token", Credentials: credentials}

	_, err := (&ocm.Client{FirstRetry: time.Millisecond}).HasQuota(t.Context(), site, "oak")
	return err
}

func callRegistry(login string) func(t *testing.T, handler http.HandlerFunc, secret string) error {
	return func(t *testing.T, handler http.HandlerFunc, secret string) error {
		host := strings.TrimPrefix(servertest.Start(t, handler), "http://")
		t.Setenv(oci.AuthVariable, fmt.Sprintf(`{"auths": {%q: `+login+`}}`, host, secret))
		tag, err := name.NewTag(host + "/oak:1")
		require.NoError(t, err)

		_, err = (&oci.Client{FirstRetry: time.Millisecond}).Pull(t.Context(), tag)
		return err
	}
}

// callHive needs HTTPS, as client-go sends its token no other way.
func callHive(t *testing.T, handler http.HandlerFunc, secret string) error {
	server, caFile := servertest.StartTLS(t, handler)

	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, os.WriteFile(kubeconfig, fmt.Appendf(nil, `
contexts: [{name: a, context: {cluster: a, user: a}}]
clusters: [{name: a, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: a, user: {token: %q}}]
`, server, caFile, secret), 0o600))
	t.Setenv("KUBECONFIG", kubeconfig)

	shard, err := hive.Connect("a", false)
	require.NoError(t, err)
	if err := shard.List(t.Context(), hive.SelectorSyncSetRef(""), func(hive.Object) {}); err != nil {
		return err
	}
	_, err = hive.GetSet(t.Context(), shard, "oak")
	return err
}

func answer(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, body)
	}
}

// fault answers a request in the place of the healthy handler.
type fault func(w http.ResponseWriter, r *http.Request, healthy http.HandlerFunc)

// callWith makes a service's call with a fault at one path. It returns the call's
// error, and the secrets that the client has had.
func (s service) callWith(t *testing.T, path string, fault fault) (secrets []string, err error) {
	secret := rand.Text()[:8] + `/+"&` + rand.Text()[:8]
	granted := rand.Text()

	handler := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Connection", "close") // or net/http would retry by itself
		for end, reply := range s.replies {
			if !strings.HasSuffix(r.URL.Path, end) {
				continue
			}

			healthy := answer(strings.ReplaceAll(reply, grantedToken, granted))
			if end == path {
				fault(w, r, healthy)
			} else {
				healthy(w, r)
			}
			return
		}

		// This is how a registry points to its token service.
		w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer realm="http://%s/token"`, r.Host))
		w.WriteHeader(http.StatusUnauthorized)
	}

	basic := base64.StdEncoding.EncodeToString([]byte("robot:" + secret))
	return []string{secret[:8], secret[12:], granted, basic[8:20]}, s.call(t, handler, secret)
}

// forEachRequest runs a test for every request of every service's call.
func forEachRequest(t *testing.T, test func(t *testing.T, s service, path string)) {
	for name, s := range services {
		for path := range s.replies {
			t.Run(name+path, func(t *testing.T) { test(t, s, path) })
		}
	}
}

func TestNoClientRepeatsAnEchoedRequest(t *testing.T) {
	// asJSON is an error to each of the services.
	asJSON := func(status int) fault {
		return func(w http.ResponseWriter, r *http.Request, _ http.HandlerFunc) {
			echo, _ := json.Marshal(servertest.Echo(r)[:5000])
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(status)
			fmt.Fprintf(w, `{"status": "error", "error": %[1]s, "message": %[1]s, "errors": [{"message": %[1]s}],
				"config": {"digest": %[1]s}, "commit": {"created_at": %[1]s}}`, echo)
		}
	}
	asText := func(status int) fault {
		return func(w http.ResponseWriter, r *http.Request, _ http.HandlerFunc) {
			http.Error(w, servertest.Echo(r), status)
		}
	}
	faults := map[string]fault{
		"400 with JSON": asJSON(http.StatusBadRequest),
		"200 with JSON": asJSON(http.StatusOK),
		"400 with text": asText(http.StatusBadRequest),
		"200 with text": asText(http.StatusOK),
		"a redirect to no address": func(w http.ResponseWriter, r *http.Request, _ http.HandlerFunc) {
			w.Header().Set("Location", "http://["+url.QueryEscape(servertest.Echo(r)[:5000]))
			w.WriteHeader(http.StatusFound)
		},
	}

	forEachRequest(t, func(t *testing.T, s service, path string) {
		for name, fault := range faults {
			secrets, err := s.callWith(t, path, fault)

			require.Error(t, err, name)
			require.Less(t, len(err.Error()), 1500, name)
			for _, secret := range secrets {
				assert.NotContains(t, err.Error(), secret, name)
			}
		}
	})
}

func TestEveryClientSurvivesADroppedConnection(t *testing.T) {
	forEachRequest(t, func(t *testing.T, s service, path string) {
		for name, drop := range servertest.Drops {
			var dropped atomic.Bool

			_, err := s.callWith(t, path, func(w http.ResponseWriter, r *http.Request, healthy http.HandlerFunc) {
				if !dropped.Swap(true) {
					drop(w, r, healthy)
				}
				healthy(w, r)
			})

			assert.NoError(t, err, name)
			assert.True(t, dropped.Load())
		}
	})
}

func TestNoClientTakesNullForAnAnswer(t *testing.T) {
	forEachRequest(t, func(t *testing.T, s service, path string) {
		for _, body := range []string{"null", "[null]"} {
			_, err := s.callWith(t, path, func(w http.ResponseWriter, r *http.Request, _ http.HandlerFunc) {
				answer(body)(w, r)
			})

			assert.Error(t, err, body)
		}
	})
}
