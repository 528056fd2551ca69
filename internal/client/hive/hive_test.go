package hive

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"
)

func TestWhenHiveSkipsACluster(t *testing.T) {
	const reachable = `status: {conditions: [{type: Unreachable, status: "False"}]}`
	for text, want := range map[string]string{
		reachable: "",
		"{}":      "unreachable",
		`status: {conditions: [{type: Unreachable, status: Unknown}, {type: Ready, status: "False"}]}`: "unreachable",
		"spec: {powerState: Hibernating}":                                                    "hibernating",
		reachable + "\nmetadata: {annotations: {hive.openshift.io/syncset-pause: 'true'}}":   "paused",
		reachable + "\nmetadata: {annotations: {hive.openshift.io/reconcile-pause: 'True'}}": "paused",
		reachable + "\nmetadata: {annotations: {hive.openshift.io/syncset-pause: 'false'}}":  "",
		reachable + "\nmetadata: {annotations: {hive.openshift.io/relocate: a/incoming}}":    "relocating",
	} {
		var d clusterDeployment
		require.NoError(t, yaml.Unmarshal([]byte(text), &d))
		assert.Equal(t, want, d.cluster().Quiet, text)
	}
}

func TestEntriesOfAnUnexpectedShape(t *testing.T) {
	const good = `{"name": "s", "observedGeneration": 2, "result": "Success", "resourcesToDelete": [{}]}`
	var e entries
	require.NoError(t, json.Unmarshal([]byte("["+good+"]"), &e))
	assert.Equal(t, Entry{Generation: 2, Succeeded: true, ToDelete: 1}, e["s"])

	for _, item := range []string{
		`{"deletions": [{}], "name": "s", "observedGeneration": 2, "result": "Success"}`,
		`{"name": "s", "observedGeneration": 2, "result": "Success", "resourcesToDelete": {"a": 1}}`,
		`{"name": "s", "result": "Success"}`,
		`{"name": "s", "observedGeneration": 2, "result": "Skipped"}`,
		good + "," + good,
	} {
		require.NoError(t, json.Unmarshal([]byte("["+item+"]"), &e))
		assert.NotEmpty(t, e["s"].Malformed, item)
	}
	assert.Error(t, json.Unmarshal([]byte(`[{"set": "s"}]`), &e))
	assert.Error(t, json.Unmarshal([]byte(`{"s": {}}`), &e))
}

func serve(t *testing.T, objects http.HandlerFunc) *Shard {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/apis/"+hiveAPI {
			objects(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"resources": [{"name": "selectorsyncsets/status", "kind": "SelectorSyncSet"}, {"name": "selectorsyncsets", "kind": "SelectorSyncSet"}]}`)
	}))
	t.Cleanup(server.Close)
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	text := fmt.Sprintf("{current-context: a, contexts: [{name: a, context: {cluster: a}}], clusters: [{name: a, cluster: {server: %q}}]}", server.URL)
	require.NoError(t, os.WriteFile(kubeconfig, []byte("---\n"+text), 0o600))
	t.Setenv("KUBECONFIG", kubeconfig)
	shard, err := Connect("a", false)
	require.NoError(t, err)
	return shard
}

func TestAMissingContextDoesNotFallBack(t *testing.T) {
	serve(t, http.NotFound)
	_, err := Connect("b", false)
	assert.ErrorContains(t, err, `no context "b"`)
}

func TestOnlyTheAPIServerCanSayThatAnObjectIsGone(t *testing.T) {
	shard := serve(t, http.NotFound)
	_, err := shard.SelectorSyncSet(t.Context(), "s")
	assert.Error(t, err)
	_, err = shard.Clusters(t.Context())
	assert.ErrorIs(t, err, ErrUnknownKind)
}

func TestAListFailsIfAnyPageDoes(t *testing.T) {
	shard := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Query().Get("continue") != "" {
			w.WriteHeader(http.StatusGone)
		}
		fmt.Fprint(w, `{"kind": "SelectorSyncSetList", "metadata": {"continue": "more"}, "items": [{"kind": "SelectorSyncSet"}]}`)
	})
	seen := 0
	assert.Error(t, shard.EachSelectorSyncSet(t.Context(), func(SyncSet) { seen++ }))
	assert.Equal(t, 1, seen)
}

func TestARejectionQuotesNoSecret(t *testing.T) {
	err := withoutValues(apierrors.NewInvalid(schema.GroupKind{Kind: "Secret"}, "s", field.ErrorList{field.Invalid(field.NewPath("data", "key"), "hunter2", "bad")}))
	assert.ErrorContains(t, err, "422 Invalid, data.key")
	assert.NotContains(t, err.Error(), "hunter2")
	assert.True(t, apierrors.IsInvalid(err))
}

func TestOnlyARefusalByRBACKeepsItsWords(t *testing.T) {
	forbidden := func(why string) string {
		return withoutValues(apierrors.NewForbidden(schema.GroupResource{Resource: "secrets"}, "s", errors.New(why))).Error()
	}
	assert.Contains(t, forbidden(`User "pipeline" cannot patch resource "secrets"`), "cannot patch")
	assert.NotContains(t, forbidden(`ValidatingAdmissionPolicy 'p' denied request: hunter2 is too short`), "hunter2")
}

func TestHoldsSecrets(t *testing.T) {
	for text, want := range map[string]bool{
		"{kind: Secret}": true,
		"{kind: SyncSet, spec: {resources: [{kind: ConfigMap}]}}":                           false,
		"{kind: SyncSet, spec: {resources: [{kind: Secret}]}}":                              true,
		"{kind: SyncSet, spec: {secretMappings: [{}]}}":                                     true,
		"{kind: SyncSet, spec: {patches: [{kind: Secret, patch: x}]}}":                      true,
		"{kind: SyncSet, spec: {resources: [{kind: Template, objects: [{kind: Secret}]}]}}": true,
	} {
		var object Object
		require.NoError(t, yaml.Unmarshal([]byte(text), &object))
		assert.Equal(t, want, HoldsSecrets(object), text)
	}
}
