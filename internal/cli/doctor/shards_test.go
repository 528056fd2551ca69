package doctor_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"scoper/internal/client/hive"
	"scoper/internal/testutil/repotest"
)

// shard is the part of a Kubernetes API that the command asks. The end-to-end tests
// use a real one.
type shard struct {
	refusesLogin bool
	hasRollouts  bool
	hasOldCRD    bool
	denies       func(hive.Permission) bool
	// items holds the JSON of each kind's objects.
	items map[string][]string
}

// newShard starts a shard that is ready and empty, and gives it the context hive-a.
func newShard(t *testing.T) *shard {
	s := &shard{hasRollouts: true, denies: func(hive.Permission) bool { return false }, items: map[string][]string{}}

	kubeconfig := fmt.Sprintf(`{
		"clusters": [{"name": "a", "cluster": {"server": %q}}],
		"contexts": [{"name": "hive-a", "context": {"cluster": "a"}}]}`, serve(t, s.ServeHTTP))
	require.NoError(t, os.WriteFile(os.Getenv("KUBECONFIG"), []byte(kubeconfig), 0o600))

	return s
}

// addCluster adds one that is awake, and has synced the sets. Its name is also its namespace and its id.
func (s *shard) addCluster(name string, sets ...string) {
	var entries []string
	for _, set := range sets {
		entries = append(entries, fmt.Sprintf(`{"name": %q, "observedGeneration": 1, "result": "Success"}`, set))
	}

	metadata := fmt.Sprintf(`"metadata": {"namespace": %q, "name": %[1]q}`, name)
	s.items["ClusterDeployment"] = append(s.items["ClusterDeployment"], fmt.Sprintf(`{%s,
		"spec": {"installed": true, "clusterMetadata": {"clusterID": %q}},
		"status": {"conditions": [{"type": "Unreachable", "status": "False"}]}}`, metadata, name))
	s.items["ClusterSync"] = append(s.items["ClusterSync"],
		fmt.Sprintf(`{%s, "status": {"selectorSyncSets": [%s]}}`, metadata, strings.Join(entries, ",")))
}

// addSet adds a set that selects every cluster, and subscribes to a package of its own name.
func (s *shard) addSet(name string) {
	s.items["SelectorSyncSet"] = append(s.items["SelectorSyncSet"], fmt.Sprintf(`{
		"apiVersion": "hive.openshift.io/v1", "kind": "SelectorSyncSet", "metadata": {"name": %q, "generation": 1},
		"spec": {"resources": [{"apiVersion": "operators.coreos.com/v1alpha1", "kind": "Subscription",
			"metadata": {"namespace": "n", "name": %[1]q}, "spec": {"name": %[1]q}}]}}`, name))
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
		_, _ = io.WriteString(w, `{"resources": [{"kind": "AddonRollout", "name": "addonrollouts", "namespaced": true}]}`)
	case r.URL.Path == "/apis/scoper.dev/v1alpha1":
		w.WriteHeader(http.StatusNotFound)
	case strings.HasSuffix(r.URL.Path, "/addonrollouts"):
		s.createRecord(w, r)
	case strings.HasSuffix(r.URL.Path, "/selectorsyncsets"):
		s.list(w, "SelectorSyncSet")
	case strings.HasSuffix(r.URL.Path, "/clusterdeployments"):
		s.list(w, "ClusterDeployment")
	case strings.HasSuffix(r.URL.Path, "/clustersyncs"):
		s.list(w, "ClusterSync")
	default:
		w.WriteHeader(http.StatusForbidden)
	}
}

// createRecord allows only a dry run, since the command stores nothing.
func (s *shard) createRecord(w http.ResponseWriter, r *http.Request) {
	record, _ := io.ReadAll(r.Body)

	switch {
	case r.URL.Query().Get("dryRun") != metav1.DryRunAll:
		w.WriteHeader(http.StatusMethodNotAllowed)
	case s.hasOldCRD:
		w.WriteHeader(http.StatusBadRequest)
		_, _ = io.WriteString(w, `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": 400,
			"reason": "BadRequest", "message": "strict decoding error: unknown field \"status.handover\""}`)
	default:
		_, _ = w.Write(record)
	}
}

func (s *shard) list(w http.ResponseWriter, kind string) {
	fmt.Fprintf(w, `{"kind": "%sList", "items": [%s]}`, kind, strings.Join(s.items[kind], ","))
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

	server := newShard(t)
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

func TestAnOldCRDFailsOnlyWhereItIsInTheWay(t *testing.T) {
	const line = "shard production/hive-a"

	p := newProject(t)
	server := newShard(t)
	withHealth := withShards + "    health: {}\n    metrics: {url: " + serve(t, http.NotFound) + "}\n"

	p.write(".scoper.yaml", withHealth)
	r := p.doctor()
	r.has(line, passed)
	assert.NotContains(t, r.json, "too old")

	server.hasOldCRD = true
	p.doctor().has(line, failed, "too old for health gates", "deploy/crd.yaml")

	p.write(".scoper.yaml", withShards+"    clusterAccess: true\n")
	p.doctor().has(line, failed, "too old for clusterAccess", "deploy/crd.yaml")

	p.write(".scoper.yaml", withShards)
	p.doctor().has(line, passed, "too old", "the reconciler", "deploy/crd.yaml")
}

func TestClusterAccess(t *testing.T) {
	const line = "cluster access production/hive-a"

	p := newProject(t)
	server := newShard(t)
	grantSecretsIn := func(namespaces ...string) {
		server.denies = func(asked hive.Permission) bool {
			return asked.Resource == "secrets" && !slices.Contains(namespaces, asked.Namespace)
		}
	}

	p.write(".scoper.yaml", withShards)
	assert.NotContains(t, p.doctor().json, "cluster access")

	p.write(".scoper.yaml", withShards+"    clusterAccess: true\n")
	p.doctor().has(line, passed)

	grantSecretsIn("scoper")
	r := p.doctor()
	r.has(line, failed, "deploy/cluster-access.yaml")
	r.has("shard production/hive-a", passed)

	server.addCluster("east")
	server.addCluster("west")
	grantSecretsIn("scoper", "east")
	r = p.doctor()
	r.has(line, failed, "may not get secrets in west")
	assert.NotContains(t, r.json, "in east")

	grantSecretsIn("scoper", "east", "west")
	p.doctor().has(line, passed, "present clusters")

	server.refusesLogin = true
	p.doctor().has(line, unchecked, "the shard is not ready")
}

func TestHealthGatesNeedSamples(t *testing.T) {
	const line = "health production/hive-a"
	first := repotest.FleetName(0)
	second := repotest.FleetName(1)

	p := newProject(t)
	server := newShard(t)

	// Each addon that reports is unhealthy, which is no fault of the setup.
	var reporting []string
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		query := r.FormValue("query")
		value := "0"
		if strings.HasPrefix(query, "timestamp(") {
			value = "1000"
		}

		sample := ""
		if slices.ContainsFunc(reporting, func(id string) bool { return strings.Contains(query, id) }) {
			sample = `{"metric": {"_id": "east"}, "value": [1000, "` + value + `"]}`
		}
		fmt.Fprintf(w, `{"status": "success", "data": {"resultType": "vector", "result": [%s]}}`, sample)
	})
	settings := withShards + "    health: {}\n    metrics: {url: %s}\n"
	p.write(".scoper.yaml", fmt.Sprintf(settings, url))
	p.doctor().has(line, unchecked, "after a deploy")

	sets := []string{hive.LegacySetName(first), hive.AddonSetName(second)}
	server.addSet(sets[0])
	server.addSet(sets[1])
	server.addCluster("east", sets...)
	p.doctor().has(line, failed, "every release would halt", first, second, "csv_succeeded")

	reporting = []string{first}
	p.doctor().has(line, passed, "1 addon", "for want of samples: "+second)

	reporting = []string{first, second}
	r := p.doctor()
	r.has(line, passed, "2 addons")
	assert.NotContains(t, r.json, "would halt")

	p.write(".scoper.yaml", fmt.Sprintf(settings, serve(t, http.NotFound)))
	r = p.doctor()
	r.has(line, unchecked, "see the line metrics production")
	r.has("metrics production", failed)
}
