package snapshot_test

import (
	"encoding/base64"
	"io"
	"io/fs"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/format/cafile"
	"scoper/internal/testutil/repotest"
	"scoper/internal/testutil/servertest"
)

// httpsClone is a shallow clone without blobs, of a repository on an HTTPS server.
type httpsClone struct {
	*repotest.Repo
	url    string
	caFile string
	// absent is a commit that the clone lacks. Its file a holds "old".
	absent string
	// tip is a commit that the clone has, without its blobs.
	tip string
}

// newHTTPSClone passes each request to front, which may hand it on to git's backend.
func newHTTPSClone(t *testing.T, front func(http.ResponseWriter, *http.Request, http.HandlerFunc)) httpsClone {
	for _, variable := range []string{cafile.Variable, "GIT_SSL_CAINFO", "GIT_SSL_NO_VERIFY", "GIT_NO_LAZY_FETCH"} {
		t.Setenv(variable, "") // restores it afterwards
		require.NoError(t, os.Unsetenv(variable))
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)

	origin := repotest.New(t)
	commits := origin.Commit(repotest.Files{"a": "old"}, repotest.Files{"a": "new"})
	origin.Git("", "config", "uploadpack.allowFilter", "true")
	origin.Git("", "config", "uploadpack.allowAnySHA1InWant", "true")

	git, err := exec.LookPath("git")
	require.NoError(t, err)
	backend := &cgi.Handler{
		Path:   git,
		Args:   []string{"http-backend"},
		Env:    []string{"GIT_PROJECT_ROOT=" + origin.Dir, "GIT_HTTP_EXPORT_ALL=1"},
		Stderr: io.Discard,
	}
	url, caFile := servertest.StartTLS(t, func(w http.ResponseWriter, r *http.Request) {
		front(w, r, backend.ServeHTTP)
	})

	clone := repotest.New(t)
	clone.Git("", "remote", "add", "origin", "file://"+origin.Dir)
	clone.Git("", "fetch", "-q", "--depth=1", "--filter=blob:none", "origin")
	clone.Git("", "remote", "set-url", "origin", url+"/.git")

	return httpsClone{Repo: clone, url: url, caFile: caFile, absent: commits[0], tip: commits[1]}
}

func serveGit(w http.ResponseWriter, r *http.Request, backend http.HandlerFunc) { backend(w, r) }

// fetch makes scoper fetch a commit.
func (c httpsClone) fetch(t *testing.T) error {
	_, err := c.Open().Resolve(t.Context(), c.absent)
	return err
}

// fetchLazily makes git fetch a blob by itself.
func (c httpsClone) fetchLazily(t *testing.T) error {
	files, err := c.Open().Commit(t.Context(), c.tip)
	require.NoError(t, err)

	_, err = fs.ReadFile(files, "a")
	return err
}

func TestGitTrustsTheRunnersAuthority(t *testing.T) {
	clone := newHTTPSClone(t, serveGit)
	require.ErrorContains(t, clone.fetch(t), "certificate")
	require.ErrorContains(t, clone.fetchLazily(t), "certificate")

	t.Setenv(cafile.Variable, clone.caFile)

	assert.NoError(t, clone.fetchLazily(t))
	assert.NoError(t, clone.fetch(t))
}

func TestGitKeepsTrustingTheSystemsRoots(t *testing.T) {
	roots, err := os.ReadFile("/etc/ssl/certs/ca-certificates.crt")
	if err != nil {
		t.Skip("this system keeps its roots elsewhere")
	}
	clone := newHTTPSClone(t, serveGit)
	t.Setenv(cafile.Variable, clone.caFile)

	require.NoError(t, clone.fetch(t))

	bundle, err := os.ReadFile(filepath.Join(clone.Dir, ".git", "scoper-ca.pem"))
	require.NoError(t, err)
	assert.True(t, strings.HasSuffix(string(bundle), string(roots)))
}

func TestGitTrustsBothTheUsersAuthorityAndTheRunners(t *testing.T) {
	_, unrelated := servertest.StartTLS(t, http.NotFound)
	settings := map[string]func(t *testing.T, clone httpsClone, file string){
		"variable": func(t *testing.T, _ httpsClone, file string) {
			t.Setenv("GIT_SSL_CAINFO", file)
		},
		"config": func(_ *testing.T, clone httpsClone, file string) {
			clone.Git("", "config", "http.sslCAInfo", file)
		},
		"config for the host": func(_ *testing.T, clone httpsClone, file string) {
			clone.Git("", "config", "http."+clone.url+".sslCAInfo", file)
		},
	}

	for name, setUsers := range settings {
		t.Run(name, func(t *testing.T) {
			clone := newHTTPSClone(t, serveGit)

			setUsers(t, clone, clone.caFile)
			t.Setenv(cafile.Variable, unrelated)
			assert.NoError(t, clone.fetchLazily(t))

			setUsers(t, clone, unrelated)
			t.Setenv(cafile.Variable, clone.caFile)
			assert.NoError(t, clone.fetch(t))
		})
	}
}

func TestAnUnusableAuthorityExplainsAFailedFetch(t *testing.T) {
	clone := newHTTPSClone(t, serveGit)

	t.Setenv(cafile.Variable, filepath.Join(t.TempDir(), "missing"))
	assert.ErrorContains(t, clone.fetch(t), "CI_SERVER_TLS_CA_FILE cannot be read")

	t.Setenv(cafile.Variable, os.DevNull)
	assert.ErrorContains(t, clone.fetchLazily(t), "holds no certificate")
}

func TestGitsErrorsHoldNoLogin(t *testing.T) {
	tests := map[string]struct {
		login    string
		jobToken string
		password string
		fail     func(httpsClone, *testing.T) error
	}{
		"a login of the user's": {
			login:    "mirror:s3s%40me%2Fopen",
			password: "s3s@me/open",
			fail:     httpsClone.fetch,
		},
		"the job's token, in a lazy fetch": {
			login:    "gitlab-ci-token:glcbt-lazy",
			jobToken: "glcbt-lazy",
			password: "glcbt-lazy",
			fail:     httpsClone.fetchLazily,
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			clone := newHTTPSClone(t, func(w http.ResponseWriter, r *http.Request, _ http.HandlerFunc) {
				if r.Header.Get("Authorization") == "" {
					w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
					w.WriteHeader(http.StatusUnauthorized)
					return
				}
				http.Error(w, servertest.Echo(r), http.StatusBadRequest)
			})
			clone.Git("", "remote", "set-url", "origin", strings.Replace(clone.url, "//", "//"+test.login+"@", 1))
			t.Setenv(cafile.Variable, clone.caFile)
			t.Setenv("CI_JOB_TOKEN", test.jobToken)
			user, _, _ := strings.Cut(test.login, ":")

			err := test.fail(clone, t)

			require.ErrorContains(t, err, "remote: refused")
			assert.NotContains(t, err.Error(), test.password)
			assert.NotContains(t, err.Error(), base64.RawStdEncoding.EncodeToString([]byte(user+":"+test.password)))
			assert.Less(t, len(err.Error()), 1500)
		})
	}
}

func TestAFetchSurvivesADroppedConnection(t *testing.T) {
	for name, drop := range servertest.Drops {
		t.Run(name, func(t *testing.T) {
			var dropped atomic.Bool
			clone := newHTTPSClone(t, func(w http.ResponseWriter, r *http.Request, backend http.HandlerFunc) {
				if !dropped.Swap(true) {
					drop(w, r, backend)
				}
				backend(w, r)
			})
			t.Setenv(cafile.Variable, clone.caFile)

			tip, err := clone.Open().FetchTip(t.Context(), "main")

			require.NoError(t, err)
			assert.Equal(t, clone.tip, tip)
		})
	}
}
