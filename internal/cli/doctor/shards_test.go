package doctor_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"scoper/internal/client/hive"
)

// shard is the part of a Kubernetes API that the command asks. The end-to-end tests
// use a real one.
type shard struct {
	refusesLogin bool
	hasRollouts  bool
	denies       func(hive.Permission) bool
}

func (s *shard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")

	switch {
	case s.refusesLogin:
		w.WriteHeader(http.StatusUnauthorized)
	case r.URL.Path == "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews":
		var review struct {
			Spec struct{ ResourceAttributes hive.Permission }
		}
		_ = json.NewDecoder(r.Body).Decode(&review)
		fmt.Fprintf(w, `{"status": {"allowed": %t}}`, !s.denies(review.Spec.ResourceAttributes))
	case r.URL.Path == "/apis":
		_, _ = io.WriteString(w, `{"groups": [{"versions": [{"groupVersion": "hive.openshift.io/v1"}]}]}`)
	case r.URL.Path == "/api/v1":
		writeKinds(w, "Namespace")
	case r.URL.Path == "/apis/hive.openshift.io/v1":
		writeKinds(w, "SelectorSyncSet", "SyncSet", "ClusterDeployment")
	case r.URL.Path == "/apis/hiveinternal.openshift.io/v1alpha1":
		writeKinds(w, "ClusterSync")
	case r.URL.Path == "/apis/scoper.dev/v1alpha1" && s.hasRollouts:
		writeKinds(w, "AddonRollout")
	case r.URL.Path == "/apis/scoper.dev/v1alpha1":
		w.WriteHeader(http.StatusNotFound)
	default:
		w.WriteHeader(http.StatusForbidden)
	}
}

func writeKinds(w http.ResponseWriter, kinds ...string) {
	var list metav1.APIResourceList
	for _, kind := range kinds {
		list.APIResources = append(list.APIResources, metav1.APIResource{Kind: kind, Name: strings.ToLower(kind) + "s"})
	}

	_ = json.NewEncoder(w).Encode(list)
}

func TestShard(t *testing.T) {
	const line = "shard production/hive-a"

	p := newProject(t)
	p.write(".scoper.yaml", withShards+"    namespace: records\n")
	p.doctor().has(line, unchecked, `no context "hive-a"`)

	server := &shard{hasRollouts: true, denies: func(hive.Permission) bool { return false }}
	kubeconfig := fmt.Sprintf(`{
		"clusters": [{"name": "a", "cluster": {"server": %q}}],
		"contexts": [{"name": "hive-a", "context": {"cluster": "a"}}]}`, serve(t, server.ServeHTTP))
	require.NoError(t, os.WriteFile(os.Getenv("KUBECONFIG"), []byte(kubeconfig), 0o600))
	p.doctor().has(line, passed)

	server.hasRollouts = false
	server.denies = func(asked hive.Permission) bool { return asked.Resource == "secrets" || asked.Subresource == "status" }
	r := p.doctor()
	r.has(line, failed,
		"no CRD for AddonRollout",
		"may not get, create, update, delete secrets in records",
		"may not update addonrollouts.scoper.dev/status in records")
	assert.NotContains(t, r.json, "leases")

	server.refusesLogin = true
	p.doctor().has(line, failed, "refuses the credentials")

	p.write(".scoper.yaml", "environments: {production: {shards: [{name: hive-a, paused: true}]}}\n")
	p.doctor().has(line, unchecked, "paused")
}
