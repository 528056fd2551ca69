package hive

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"scoper/internal/testutil/servertest"
)

const (
	adminSecretPath = "/api/v1/namespaces/east/secrets/admin"
	adminToken      = "sha256~of-the-admin"
	coreResources   = `{"resources": [{"name": "secrets", "kind": "Secret", "namespaced": true}]}`
	spokeSecret     = `{"apiVersion": "v1", "kind": "Secret",
		"metadata": {"namespace": "ns", "name": "s", "uid": "u", "resourceVersion": "7"}}`
)

// fakeSpoke is a cluster with one Secret, which only its admin may see.
type fakeSpoke struct {
	url       string
	authority []byte
	// requests has the method, query and body of each one but discovery.
	requests []string
}

func newFakeSpoke(t *testing.T) *fakeSpoke {
	s := new(fakeSpoke)

	url, caFile := servertest.StartTLS(t, func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "Bearer "+adminToken, r.Header.Get("Authorization"))
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Path == "/api/v1" {
			fmt.Fprint(w, coreResources)
			return
		}

		body, _ := io.ReadAll(r.Body)
		s.requests = append(s.requests, fmt.Sprintf("%s %s %s", r.Method, r.URL.RawQuery, body))
		if r.URL.Path == "/api/v1/namespaces/ns/secrets" {
			fmt.Fprintf(w, `{"apiVersion": "v1", "kind": "SecretList", "items": [%s]}`, spokeSecret)
			return
		}
		fmt.Fprint(w, spokeSecret)
	})

	authority, err := os.ReadFile(caFile)
	require.NoError(t, err)

	s.url = url
	s.authority = authority
	return s
}

// kubeconfig leads to the spoke, as a user with those fields.
func (s *fakeSpoke) kubeconfig(user string) string {
	return fmt.Sprintf(`
current-context: admin
contexts: [{name: admin, context: {cluster: c, user: admin}}]
clusters: [{name: c, cluster: {server: %q, certificate-authority-data: %s}}]
users: [{name: admin, user: {%s}}]
`, s.url, base64.StdEncoding.EncodeToString(s.authority), user)
}

// shardHolding returns a shard that keeps that admin kubeconfig for eastCluster.
func shardHolding(t *testing.T, kubeconfig string) *Client {
	encoded := base64.StdEncoding.EncodeToString([]byte(kubeconfig))

	return shardWith(t, map[string]string{
		"/api/v1":       coreResources,
		adminSecretPath: fmt.Sprintf(`{"apiVersion": "v1", "kind": "Secret", "data": {"kubeconfig": %q}}`, encoded),
	})
}

// eastCluster reads a ClusterDeployment that has an override for its address, which Hive may be using.
func eastCluster(t *testing.T, override, isActive string) Cluster {
	var deployment clusterDeployment
	require.NoError(t, yaml.Unmarshal(fmt.Appendf(nil, `
metadata: {namespace: east, name: east}
spec:
  clusterMetadata: {adminKubeconfigSecretRef: {name: admin}}
  controlPlaneConfig: {apiURLOverride: %q}
status: {conditions: [{type: ActiveAPIURLOverride, status: %q}]}
`, override, isActive), &deployment))

	return deployment.cluster()
}

func TestRequestsToASpoke(t *testing.T) {
	for _, isDryRun := range []bool{false, true} {
		server := newFakeSpoke(t)
		shardHolding(t, server.kubeconfig("token: "+adminToken))
		shard, err := Connect("a", isDryRun)
		require.NoError(t, err)
		spoke, err := shard.Reach(t.Context(), eastCluster(t, "", "False"))
		require.NoError(t, err)

		refs, err := spoke.Labelled(t.Context(), SecretRef("ns", ""), "owner=oak")
		require.NoError(t, err)
		require.Equal(t, []Ref{SecretRef("ns", "s")}, refs)
		object, err := spoke.Get(t.Context(), refs[0])
		require.NoError(t, err)
		require.NoError(t, spoke.Patch(t.Context(), refs[0], `{"immutable":true}`))
		require.NoError(t, spoke.Orphan(t.Context(), *object))
		require.NoError(t, spoke.Delete(t.Context(), *object))

		require.Len(t, server.requests, 5)
		assert.Contains(t, server.requests[0], "labelSelector=owner%3Doak")
		assert.Regexp(t, `^PATCH .* {"immutable":true}$`, server.requests[2])
		assert.Contains(t, server.requests[3], `"propagationPolicy":"Orphan"`)
		assert.NotContains(t, server.requests[4], "Orphan")

		for _, deletion := range server.requests[3:] {
			assert.Contains(t, deletion, `"preconditions":{"uid":"u","resourceVersion":"7"}`)
		}
		for _, write := range server.requests[2:] {
			assert.Equal(t, isDryRun, strings.Contains(write, "dryRun"), write)
		}
	}
}

func TestASpokeIsReachedWhereHiveReachesIt(t *testing.T) {
	usual := newFakeSpoke(t)
	private := newFakeSpoke(t)
	usual.authority = append(usual.authority, private.authority...)
	shard := shardHolding(t, usual.kubeconfig("token: "+adminToken))

	for isActive, want := range map[string]*fakeSpoke{"False": usual, "True": private} {
		spoke, err := shard.Reach(t.Context(), eastCluster(t, private.url, isActive))
		require.NoError(t, err)

		_, err = spoke.Get(t.Context(), SecretRef("ns", "s"))

		require.NoError(t, err)
		assert.Len(t, want.requests, 1, isActive)
	}
}

func TestAnAdminKubeconfigMayNameNoProgramAndNoFile(t *testing.T) {
	server := newFakeSpoke(t)
	file := filepath.Join(t.TempDir(), "credentials")
	require.NoError(t, os.WriteFile(file, []byte("hunter2"), 0o600))

	for _, user := range []string{
		"exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: " + file + "}",
		"auth-provider: {name: oidc}",
		"tokenFile: " + file,
		"client-key: " + file,
		"client-certificate: " + file,
	} {
		_, err := shardHolding(t, server.kubeconfig(user)).Reach(t.Context(), eastCluster(t, "", "False"))

		assert.ErrorContains(t, err, "names a program or a file", user)
	}
}

func TestAnUnusableAdminKubeconfigIsNotQuoted(t *testing.T) {
	for _, kubeconfig := range []string{"", "hunter2", "users: [hunter2", "current-context: hunter2"} {
		_, err := shardHolding(t, kubeconfig).Reach(t.Context(), eastCluster(t, "", "False"))

		assert.EqualError(t, err, SecretRef("east", "admin").String()+" has no usable kubeconfig", kubeconfig)
	}
}

func TestAMissingAdminKubeconfig(t *testing.T) {
	shard := connectTo(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Path == "/api/v1" {
			fmt.Fprint(w, coreResources)
			return
		}
		writeStatus(w, http.StatusNotFound, "NotFound")
	})

	_, err := shard.Reach(t.Context(), eastCluster(t, "", "False"))

	assert.ErrorContains(t, err, "admin is missing")
}

func writeStatus(w http.ResponseWriter, code int, reason string) {
	w.WriteHeader(code)
	fmt.Fprintf(w, `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": %d, "reason": %q}`, code, reason)
}
