package doctor_test

import (
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	api "gitlab.com/gitlab-org/api/client-go/v3"

	"scoper/internal/testutil/gitlabtest"
)

func TestAReadyProjectPassesAndNothingIsWritten(t *testing.T) {
	p := newProject(t)

	r := p.doctor()

	assert.Empty(t, r.names(failed))
	assert.Equal(t, []string{"OCM production"}, r.names(unchecked))
	assert.Empty(t, p.repo.Git("", "status", "--porcelain", "--ignored"))
	for _, request := range p.gitlab.Requests() {
		assert.Regexp(t, `^GET |^POST .*/ci/lint$`, request)
	}
}

func TestThePipelinesOwnTokenSaysWhatItCannotCheck(t *testing.T) {
	p := newProject(t)
	p.enterJob()

	r := p.doctor()

	assert.Empty(t, r.names(failed))
	r.has("role", passed, "Reporter in fleet/addons")
	r.has("merge check", passed)
	r.has("default branch", passed)
	r.has("pipeline variables", unchecked, "Maintainer")
	r.has("GITLAB_TOKEN", unchecked, "Maintainer")
	r.has("lint of the template", unchecked, "Developer")
	r.has("lint of the child", unchecked, "Developer")
}

func TestGitLabIsNotContacted(t *testing.T) {
	t.Run("offline", func(t *testing.T) {
		p := newProject(t)

		r := p.doctor("--offline")

		r.has("token", unchecked, "without --offline")
		r.has("configuration", passed)
		assert.Empty(t, p.gitlab.Requests())
	})

	t.Run("without a token", func(t *testing.T) {
		p := newProject(t)
		delete(p.env, "GITLAB_TOKEN")

		r := p.doctor()

		r.has("token", unchecked, "GITLAB_TOKEN is not set")
		assert.Empty(t, r.names(failed))
		assert.Empty(t, p.gitlab.Requests())
	})

	t.Run("where only the remote names it", func(t *testing.T) {
		p := newProject(t)
		delete(p.env, "CI_SERVER_URL")

		p.doctor().has("token", unchecked, "gets no token", "--gitlab-url https://127.0.0.1")
		assert.Empty(t, p.gitlab.Requests())

		p.doctor("--gitlab-url", p.gitlab.URL).has("token", passed)
	})
}

func TestAJobWithoutATokenFailsUnlessItIsInAFork(t *testing.T) {
	p := newProject(t)
	p.enterJob()
	delete(p.env, "GITLAB_TOKEN")
	p.env["CI_SERVER_VERSION"] = "18.1.0"

	r := p.doctor()
	assert.Equal(t, []string{"token"}, r.names(failed))
	r.has("version", passed, "18.1.0")

	p.env["CI_MERGE_REQUEST_IID"] = "1"
	p.env["CI_MERGE_REQUEST_PROJECT_ID"] = "9"
	p.doctor().has("token", unchecked, "fork")
}

func TestToken(t *testing.T) {
	p := newProject(t)
	setToken := func(expires time.Time, scopes ...string) {
		p.gitlab.SetToken(ownToken, gitlabtest.AccessToken{Role: api.OwnerPermissions, Scopes: scopes, Expires: expires})
	}

	nextYear := time.Now().AddDate(1, 0, 0).UTC()
	setToken(nextYear, "api")
	p.doctor().has("token", passed, "expires on "+nextYear.Format(time.DateOnly))

	p.doctor("--project", "fleet/other").has("token", failed, "no project fleet/other")
	p.doctor("--gitlab-url", p.gitlab.URL+"/fleet").has("token", failed, "does not serve GitLab's API")

	p.gitlab.Inject(gitlabtest.Fault{PathSuffix: "/self", Status: http.StatusBadRequest})
	r := p.doctor()
	r.has("token", unchecked, "does not tell its scopes")
	r.has("merge check", passed)

	setToken(nextYear, "read_api")
	r = p.doctor()
	r.has("token", failed, "read_api", "cannot comment")
	r.has("merge check", passed)
	r.has("lint of the child", unchecked, "api scope")

	setToken(nextYear, "read_repository")
	p.doctor().has("token", failed, "may not use the API")

	setToken(time.Now().AddDate(0, 0, -1), "api")
	r = p.doctor()
	r.has("token", failed, "expired")
	assert.Equal(t, []string{"token"}, r.names(failed))
}

func TestRole(t *testing.T) {
	p := newProject(t)
	p.doctor().has("role", passed, "Owner", "another token")

	p.setRole(api.NoPermissions)
	p.doctor().has("role", failed, "no member")

	p.setRole(api.GuestPermissions)
	p.doctor().has("role", failed, "below Reporter")

	p.setRole(api.DeveloperPermissions)
	p.doctor().has("role", unchecked, "too much if")

	p.setRole(api.MaintainerPermissions)
	p.gitlab.Configure(func(s *gitlabtest.Settings) { s.Variables[0].Value = ownToken })
	p.doctor().has("role", failed, "Maintainer", "anyone who can push")

	p.gitlab.Configure(func(s *gitlabtest.Settings) { s.Variables[0].Hidden = true })
	p.doctor().has("role", unchecked)

	p.enterJob()
	p.env["GITLAB_TOKEN"] = ownToken
	p.doctor().has("role", failed, "anyone who can push")
}

func TestPromoteToken(t *testing.T) {
	p := newProject(t)
	registry := serve(t, func(http.ResponseWriter, *http.Request) {})[len("http://"):]
	p.write(".scoper.yaml", "registry: "+registry+"/addons\npromote: {}\n")
	p.doctor().has("promote token", unchecked, "is not set")

	p.enterJob()
	p.doctor().has("promote token", failed, "promote jobs will fail")

	p.env["SCOPER_PROMOTE_TOKEN"] = pipelineToken
	p.doctor().has("promote token", failed, "Reporter", "cannot push")

	p.env["SCOPER_PROMOTE_TOKEN"] = gitlabtest.ReadOnlyToken
	p.doctor().has("promote token", failed, "read_api")

	p.env["SCOPER_PROMOTE_TOKEN"] = gitlabtest.Token
	p.doctor().has("promote token", passed, "Developer")

	p.write(".scoper.yaml", "registry: "+registry+"/addons\npromote: {project: fleet/other}\n")
	p.doctor().has("promote token", failed, "no project fleet/other")

	p.env["CI_COMMIT_REF_PROTECTED"] = "false"
	p.doctor().has("promote token", failed, "unprotected branch")
}

func TestAnOldGitLabFails(t *testing.T) {
	p := newProject(t)

	p.gitlab.Configure(func(s *gitlabtest.Settings) { s.Version = "16.11.10-ee" })
	p.doctor().has("version", failed, "16.11.10-ee is older")

	p.gitlab.Configure(func(s *gitlabtest.Settings) { s.Version = "" })
	p.doctor().has("version", unchecked)
}

func TestAPrivateCA(t *testing.T) {
	p := newProject(t)

	backend, err := url.Parse(p.gitlab.URL)
	require.NoError(t, err)
	front := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(backend))
	t.Cleanup(front.Close)
	p.env["CI_SERVER_URL"] = front.URL

	p.doctor().has("token", failed, "unknown authority", "CI_SERVER_TLS_CA_FILE")

	p.env["CI_SERVER_TLS_CA_FILE"] = filepath.Join(p.repo.Dir, "ca.pem")
	p.doctor().has("private CA", failed, "cannot be read")

	p.write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: front.Certificate().Raw})))
	r := p.doctor()
	r.has("private CA", passed)
	r.has("token", passed)
}

func TestAnswersThatAreNotGitLabsPassNothingAndShowNoToken(t *testing.T) {
	p := newProject(t)

	for _, status := range []int{http.StatusOK, http.StatusTeapot} {
		for _, body := range []string{"null", "{}", "[null]", "<html>Private-Token: " + ownToken} {
			server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(status)
				_, _ = io.WriteString(w, body)
			})

			r := p.doctor("--gitlab-url", server)
			r.has("token", unchecked)
			r.has("lint of the child", unchecked)
		}
	}
}
