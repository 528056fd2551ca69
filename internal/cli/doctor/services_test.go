package doctor_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/prometheus/client_golang/api"
	"github.com/stretchr/testify/assert"

	"scoper/internal/testutil/ocitest"
	"scoper/internal/testutil/ocmtest"
)

// loginFor returns a login for a registry, as docker login writes it.
func loginFor(host, password string) string {
	login := base64.StdEncoding.EncodeToString([]byte("robot:" + password))

	return fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, host, login)
}

func TestRegistry(t *testing.T) {
	p := newProject(t)
	registry := ocitest.Start(t)
	line := "registry " + registry.Host
	base := registry.Push(t, "opm:1", empty.Image)

	p.write(".scoper.yaml", "registry: "+registry.Host+"/addons\n")
	r := p.doctor()
	r.has(line, passed, "asks for no login")
	r.has("index base image", failed, "set indexBaseImage")

	absent := registry.Host + "/opm@sha256:" + strings.Repeat("0", 64)
	p.write(".scoper.yaml", "registry: "+registry.Host+"/addons\nindexBaseImage: "+absent+"\n")
	p.doctor().has("index base image", failed, "does not exist")

	p.write(".scoper.yaml", "registry: "+registry.Host+"/addons\nindexBaseImage: "+base.String()+"\n")
	registry.Reset()
	registry.Refuse(func(request *http.Request) int {
		if _, password, _ := request.BasicAuth(); password != "right-password" {
			return http.StatusUnauthorized
		}
		return 0
	})
	p.doctor().has(line, unchecked, "no login")

	t.Setenv("SCOPER_READ_AUTH_CONFIG", "{not JSON")
	p.doctor().has(line, failed, "SCOPER_READ_AUTH_CONFIG is not JSON")

	t.Setenv("SCOPER_READ_AUTH_CONFIG", loginFor(registry.Host, "wrong-password"))
	p.doctor().has(line, failed, "refuses the login in SCOPER_READ_AUTH_CONFIG")

	t.Setenv("SCOPER_READ_AUTH_CONFIG", loginFor(registry.Host, "right-password"))
	p.doctor().has(line, unchecked, "accepts the read-only login")

	t.Setenv("DOCKER_AUTH_CONFIG", loginFor(registry.Host, "wrong-password"))
	r = p.doctor()
	r.has(line, failed, "refuses the login")
	r.has("index base image", failed, "denies access")

	t.Setenv("DOCKER_AUTH_CONFIG", loginFor(registry.Host, "right-password"))
	r = p.doctor()
	r.has(line, passed, "accepts the login", "only a push")
	r.has("index base image", passed)

	for _, request := range registry.Requests() {
		assert.Regexp(t, `^(GET|HEAD) `, request)
	}
}

func TestTheRegistryOfFlatBundlesIsChecked(t *testing.T) {
	p := newProject(t)
	registry := ocitest.Start(t)
	p.write("addons/old/metadata/production/addon.yaml", "quayRepo: "+registry.Host+"/addons/old\n")
	p.write("addons/old/bundles/0.1.0/old.v0.1.0.clusterserviceversion.yaml", "{}\n")

	p.doctor().has("registry "+registry.Host, passed)
}

func TestMetrics(t *testing.T) {
	p := newProject(t)
	samples := `[{"metric": {}, "value": [1, "12"]}]`
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer right-token" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}

		assert.Equal(t, `count(count by (_id) (addon_operator_paused{_id!=""}))`, r.FormValue("query"))
		_, _ = io.WriteString(w, `{"status": "success", "data": {"resultType": "vector", "result": `+samples+`}}`)
	})
	settings := withShards + "    metrics: {url: " + url + "}\n"
	p.write(".scoper.yaml", settings)

	p.doctor().has("metrics production", unchecked, "SCOPER_METRICS_TOKEN is not set")

	p.env["SCOPER_METRICS_TOKEN"] = "wrong-token"
	p.doctor().has("metrics production", failed, "refuses the token")

	p.env["SCOPER_METRICS_TOKEN"] = "right-token"
	p.doctor().has("metrics production", passed, "12 clusters")

	samples = "[]"
	p.doctor().has("metrics production", passed, "0 clusters")

	p.write(".scoper.yaml", settings+"migrations: [{addon: addon-00000, environment: production}]\n")
	p.doctor().has("metrics production", failed, "no migration can start")

	p.enterJob()
	p.env["CI_MERGE_REQUEST_IID"] = "1"
	r := p.doctor()
	r.has("metrics production", unchecked, "merge request")
	r.has("shard production/hive-a", unchecked, "merge request")
}

// roundTripFunc answers requests in place of the network.
type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func TestMetricsOverPlainHTTP(t *testing.T) {
	status := http.StatusOK
	network := api.DefaultRoundTripper
	t.Cleanup(func() { api.DefaultRoundTripper = network })
	api.DefaultRoundTripper = roundTripFunc(func(request *http.Request) (*http.Response, error) {
		assert.Empty(t, request.Header.Get("Authorization"))
		body := strings.NewReader(`{"status": "success", "data": {"resultType": "vector", "result": []}}`)

		return &http.Response{StatusCode: status, Body: io.NopCloser(body), Request: request}, nil
	})

	p := newProject(t)
	p.write(".scoper.yaml", withShards+"    metrics: {url: http://metrics.example}\n")
	assert.NotContains(t, p.doctor().json, "plain HTTP")

	p.env["SCOPER_METRICS_TOKEN"] = "right-token"
	p.doctor().has("metrics production", passed, "SCOPER_METRICS_TOKEN is not sent")

	status = http.StatusUnauthorized
	p.doctor().has("metrics production", failed, "none is sent over plain HTTP", "https")

	// Setting one would not help.
	delete(p.env, "SCOPER_METRICS_TOKEN")
	p.doctor().has("metrics production", failed, "none is sent over plain HTTP")
}

func TestOCM(t *testing.T) {
	p := newProject(t)
	server := ocmtest.New(t)
	checks := fmt.Sprintf("checks:\n  ocm: {url: %s, tokenURL: %s}\n", server.URL, server.URL+ocmtest.TokenPath)
	p.write(".scoper.yaml", checks)

	p.doctor().has("OCM production", unchecked, "no credentials")
	assert.Zero(t, server.Requests(ocmtest.TokenPath))

	p.env["OCM_TOKEN"] = "wrong-token"
	p.doctor().has("OCM production", failed, "refuses the credentials")

	p.env["OCM_TOKEN"] = ocmtest.OfflineToken
	p.doctor().has("OCM production", passed)

	p.write(".scoper.yaml", checks+"  severity: {sku: 'off'}\n")
	assert.NotContains(t, p.doctor().json, "OCM")

	p.enterJob()
	p.write(".scoper.yaml", checks+"  failOnSkip: online\n")
	p.doctor().has("OCM production", failed, "failOnSkip")
}

func TestPublishing(t *testing.T) {
	p := newProject(t)
	server := ocmtest.New(t)
	p.write(".scoper.yaml", fmt.Sprintf("checks: {ocm: {tokenURL: %s}}\nenvironments: {production: {ocm: {url: %q}}}\n",
		server.URL+ocmtest.TokenPath, server.URL))

	r := p.doctor()
	r.has("publishing production", unchecked, "no credentials")
	r.has("OCM credentials", failed, "neither the project nor its groups")

	p.env["OCM_TOKEN"] = ocmtest.OfflineToken
	p.doctor().has("publishing production", passed)

	server.Fail(ocmtest.ClustersPath+"/scoper-doctor", http.StatusForbidden)
	p.doctor().has("publishing production", failed, "may read and write addons")
	assert.Empty(t, server.TakeWrites())
}

func TestASilentServerHidesNoOther(t *testing.T) {
	p := newProject(t)
	silent := serveNothing(t)
	registry := ocitest.Start(t)
	p.write(".scoper.yaml", withShards+"    metrics: {url: "+silent+"}\nregistry: "+registry.Host+"/addons\n")

	r := p.doctor("--timeout", "3s", "--gitlab-url", silent)
	r.has("token", unchecked, "no answer within 3s")
	r.has("metrics production", unchecked, "no answer within 3s")
	r.has("registry "+registry.Host, passed)

	// A job has the network that the pipeline has.
	p.enterJob()
	r = p.doctor("--timeout", "3s")
	r.has("metrics production", failed, "no answer within 3s")
	r.has("default branch", passed)
}
