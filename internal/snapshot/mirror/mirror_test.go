package mirror_test

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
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

	"scoper/internal/snapshot"
	"scoper/internal/snapshot/mirror"
	"scoper/internal/testutil/repotest"
	"scoper/internal/testutil/servertest"
)

const token = "glpat-of-the-reconciler"

// backendOf returns git's own HTTP server for a repository, whose path is /.git.
func backendOf(t *testing.T, origin *repotest.Repo) http.HandlerFunc {
	git, err := exec.LookPath("git")
	require.NoError(t, err)

	backend := &cgi.Handler{
		Path:   git,
		Args:   []string{"http-backend"},
		Env:    []string{"GIT_PROJECT_ROOT=" + origin.Dir, "GIT_HTTP_EXPORT_ALL=1"},
		Stderr: io.Discard,
	}
	return backend.ServeHTTP
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	return servertest.Start(t, handler) + "/.git"
}

// byPathAndOverHTTP runs a test with each kind of address for an empty repository.
func byPathAndOverHTTP(t *testing.T, test func(t *testing.T, origin *repotest.Repo, url string)) {
	t.Run("by path", func(t *testing.T) {
		origin := repotest.New(t)
		test(t, origin, origin.Dir)
	})
	t.Run("over HTTP", func(t *testing.T) {
		origin := repotest.New(t)
		test(t, origin, serve(t, backendOf(t, origin)))
	})
}

func create(t *testing.T, source mirror.Source) *mirror.Mirror {
	t.Setenv("TMPDIR", t.TempDir())

	clone, err := mirror.Create(source)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, clone.Close()) })

	return clone
}

// push adds a commit whose one file, a, has that content.
func push(origin *repotest.Repo, content string) string {
	return origin.Commit(repotest.Files{"a": content})[0]
}

// requireTip updates the clone, and requires that scoper can read that commit there.
func requireTip(t *testing.T, clone *mirror.Mirror, wantCommit, wantContent string) (branch string) {
	t.Helper()

	branch, commit, err := clone.Update(t.Context())
	require.NoError(t, err)
	require.Equal(t, wantCommit, commit)

	repository, err := snapshot.Open(t.Context(), clone.Dir())
	require.NoError(t, err)
	defer repository.Close()

	files, err := repository.Commit(t.Context(), commit)
	require.NoError(t, err)
	content, err := fs.ReadFile(files, "a")
	require.NoError(t, err)
	require.Equal(t, wantContent, string(content))

	return branch
}

func updateError(t *testing.T, clone *mirror.Mirror) error {
	t.Helper()

	_, _, err := clone.Update(t.Context())
	require.Error(t, err)

	return err
}

// filesOf returns the content of each file in a clone.
func filesOf(t *testing.T, clone *mirror.Mirror) repotest.Files {
	return repotest.Read(t, filepath.Join(clone.Dir(), ".git"))
}

func TestItFollowsTheDefaultBranchEvenToAnotherName(t *testing.T) {
	byPathAndOverHTTP(t, func(t *testing.T, origin *repotest.Repo, url string) {
		clone := create(t, mirror.Source{URL: url})
		assert.ErrorContains(t, updateError(t, clone), "empty")

		first := push(origin, "1")
		assert.Equal(t, "main", requireTip(t, clone, first, "1"))
		requireTip(t, clone, first, "1")
		requireTip(t, clone, push(origin, "2"), "2")

		origin.Git("", "branch", "release/stable", first)
		origin.Git("", "symbolic-ref", "HEAD", "refs/heads/release/stable")
		assert.Equal(t, "release/stable", requireTip(t, clone, first, "1"))
	})
}

func TestItFollowsAForcePush(t *testing.T) {
	byPathAndOverHTTP(t, func(t *testing.T, origin *repotest.Repo, url string) {
		clone := create(t, mirror.Source{URL: url})
		first := push(origin, "1")
		requireTip(t, clone, push(origin, "2"), "2")

		origin.Git("", "update-ref", "refs/heads/main", first)
		requireTip(t, clone, first, "1")

		origin.ResetTo(first)
		requireTip(t, clone, push(origin, "3"), "3")
	})
}

func TestAMissingBranchIsAnErrorAndNeverAnOldTip(t *testing.T) {
	byPathAndOverHTTP(t, func(t *testing.T, origin *repotest.Repo, url string) {
		clone := create(t, mirror.Source{URL: url, Branch: "stable"})
		first := push(origin, "1")
		push(origin, "2")
		assert.ErrorContains(t, updateError(t, clone), "stable")

		origin.Git("", "branch", "stable", first)
		assert.Equal(t, "stable", requireTip(t, clone, first, "1"))

		origin.Git("", "branch", "-D", "stable")
		assert.ErrorContains(t, updateError(t, clone), "stable")
	})
}

func TestItRecoversFromAnOutageAndKeepsNothingOfIt(t *testing.T) {
	outages := map[string]servertest.Drop{
		"no reply":    servertest.DropBeforeReply,
		"half a pack": servertest.DropInBody,
		"an error": func(w http.ResponseWriter, _ *http.Request, _ http.HandlerFunc) {
			w.WriteHeader(http.StatusBadGateway)
		},
		"a page": func(w http.ResponseWriter, _ *http.Request, _ http.HandlerFunc) {
			fmt.Fprint(w, "<html>Sign in</html>")
		},
	}

	for name, outage := range outages {
		t.Run(name, func(t *testing.T) {
			origin := repotest.New(t)
			backend := backendOf(t, origin)

			var isDown atomic.Bool
			clone := create(t, mirror.Source{URL: serve(t, func(w http.ResponseWriter, r *http.Request) {
				if isDown.Load() && r.Method == http.MethodPost {
					outage(w, r, backend)
					return
				}
				backend(w, r)
			})})
			requireTip(t, clone, push(origin, "1"), "1")
			before := filesOf(t, clone)

			large := randomText(200_000)
			second := push(origin, large)
			isDown.Store(true)
			assert.ErrorContains(t, updateError(t, clone), "fetching main")
			assert.Len(t, filesOf(t, clone), len(before))

			isDown.Store(false)
			requireTip(t, clone, second, large)
		})
	}
}

// randomText returns at least that many bytes, which git can hardly compress.
func randomText(size int) string {
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(rand.Text())
	}
	return text.String()
}

func TestTheTokenIsSentAndIsInNoFile(t *testing.T) {
	origin := repotest.New(t)
	backend := backendOf(t, origin)
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != token {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend(w, r)
	})
	commit := push(origin, "1")

	assert.ErrorContains(t, updateError(t, create(t, mirror.Source{URL: url})), "authentication required")

	for _, source := range []mirror.Source{{URL: url, Token: token}, {URL: withLogin(url, token)}} {
		clone := create(t, source)
		requireTip(t, clone, commit, "1")

		for name, content := range filesOf(t, clone) {
			assert.NotContains(t, content, token, name)
		}
	}
}

func withLogin(url, password string) string {
	return strings.Replace(url, "://", "://oauth2:"+password+"@", 1)
}

func TestTheTokenIsInNoError(t *testing.T) {
	for _, status := range []int{http.StatusOK, http.StatusUnauthorized, http.StatusNotFound, http.StatusBadGateway} {
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(status)
			fmt.Fprint(w, strings.TrimPrefix(r.Header.Get("Authorization"), "Basic "), " ", servertest.Echo(r))
		})

		// A secret stays hidden for the rest of the process, so each case has its own.
		inVariable := rand.Text()
		inAddress := rand.Text()
		sources := map[string]mirror.Source{
			inVariable: {URL: url, Token: inVariable},
			inAddress:  {URL: withLogin(url, inAddress), Branch: "main"},
		}

		for secret, source := range sources {
			message := updateError(t, create(t, source)).Error()

			assert.NotContains(t, message, secret)
			assert.NotContains(t, message, base64.RawStdEncoding.EncodeToString([]byte("oauth2:"+secret)))
		}
	}
}

func TestTheTokenDoesNotFollowARedirectToAnotherHost(t *testing.T) {
	origin := repotest.New(t)
	backend := backendOf(t, origin)
	elsewhere := servertest.Start(t, func(w http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.Header.Get("Authorization"))
		backend(w, r)
	})
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, strings.Replace(elsewhere, "127.0.0.1", "localhost", 1)+r.URL.RequestURI(), http.StatusFound)
	})

	requireTip(t, create(t, mirror.Source{URL: url, Token: token}), push(origin, "1"), "1")
}

func TestAPrivateAuthority(t *testing.T) {
	origin := repotest.New(t)
	commit := push(origin, "1")
	address, caFile := servertest.StartTLS(t, backendOf(t, origin))
	source := mirror.Source{URL: address + "/.git"}
	assert.ErrorContains(t, updateError(t, create(t, source)), "certificate")

	var err error
	source.Authorities, err = os.ReadFile(caFile)
	require.NoError(t, err)

	requireTip(t, create(t, source), commit, "1")
}

func TestTheCloneGrowsOnlyWithTheBranch(t *testing.T) {
	const pushes = 60
	const fileSize = 20_000

	origin := repotest.New(t)
	clone := create(t, mirror.Source{URL: origin.Dir})
	first := push(origin, "1")

	for range pushes {
		content := randomText(fileSize)
		origin.ResetTo(first)
		requireTip(t, clone, push(origin, content), content)
	}

	files := filesOf(t, clone)
	size := 0
	for _, content := range files {
		size += len(content)
	}
	assert.Less(t, len(files), pushes)
	assert.Less(t, size, pushes*fileSize/4)
}

func TestOnlyTheCloneOfADeadProcessIsRemoved(t *testing.T) {
	alive := create(t, mirror.Source{URL: t.TempDir()})
	abandoned := filepath.Join(os.TempDir(), "scoper-clone-123")
	unrelated := filepath.Join(os.TempDir(), "scoper-clone-of-mine")
	for _, dir := range []string{abandoned, unrelated} {
		require.NoError(t, os.MkdirAll(filepath.Join(dir, ".git"), 0o755))
	}

	next, err := mirror.Create(mirror.Source{URL: t.TempDir()})
	require.NoError(t, err)
	require.NoError(t, next.Close())

	assert.NoDirExists(t, abandoned)
	assert.NoDirExists(t, next.Dir())
	assert.DirExists(t, alive.Dir())
	assert.DirExists(t, unrelated)
}
