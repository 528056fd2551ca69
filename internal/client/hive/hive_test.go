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
	reachableWith := func(annotation string) string {
		return reachable + "\nmetadata: {annotations: {" + annotation + "}}"
	}
	tests := []struct {
		deployment string
		want       string
	}{
		{deployment: reachable, want: ""},
		{deployment: "{}", want: "unreachable"},
		{
			deployment: `status: {conditions: [{type: Unreachable, status: Unknown}, {type: Ready, status: "False"}]}`,
			want:       "unreachable",
		},
		{deployment: "spec: {powerState: Hibernating}", want: "hibernating"},
		{deployment: reachableWith("hive.openshift.io/syncset-pause: 'true'"), want: "paused"},
		{deployment: reachableWith("hive.openshift.io/reconcile-pause: 'True'"), want: "paused"},
		{deployment: reachableWith("hive.openshift.io/syncset-pause: 'false'"), want: ""},
		{deployment: reachableWith("hive.openshift.io/relocate: a/incoming"), want: "relocating"},
	}

	for _, test := range tests {
		var deployment clusterDeployment
		require.NoError(t, yaml.Unmarshal([]byte(test.deployment), &deployment))

		assert.Equal(t, test.want, deployment.cluster().NotSyncedReason, test.deployment)
	}
}

func TestEntriesOfAnUnexpectedShape(t *testing.T) {
	const valid = `{"name": "s", "observedGeneration": 2, "result": "Success", "resourcesToDelete": [{}]}`
	var parsed entries
	require.NoError(t, json.Unmarshal([]byte("["+valid+"]"), &parsed))
	assert.Equal(t, Entry{Generation: 2, Succeeded: true, ToDelete: 1}, parsed["s"])

	malformed := []string{
		`{"deletions": [{}], "name": "s", "observedGeneration": 2, "result": "Success"}`,
		`{"name": "s", "observedGeneration": 2, "result": "Success", "resourcesToDelete": {"a": 1}}`,
		`{"name": "s", "result": "Success"}`,
		`{"name": "s", "observedGeneration": 2, "result": "Skipped"}`,
		`{"name": "s", "observedGeneration": 2, "result": "Success", "resourcesToDelete": null}`,
		valid + "," + valid,
	}
	for _, items := range malformed {
		require.NoError(t, json.Unmarshal([]byte("["+items+"]"), &parsed))
		assert.NotEmpty(t, parsed["s"].Malformed, items)
	}

	assert.Error(t, json.Unmarshal([]byte(`[{"set": "s"}]`), &parsed))
	assert.Error(t, json.Unmarshal([]byte(`{"s": {}}`), &parsed))
}

// fakeShard connects to a server that knows the kind SelectorSyncSet, and passes
// every request but the one for discovery to handler. Its context is named "a".
func fakeShard(t *testing.T, handler http.HandlerFunc) *Client {
	const discovery = `{"resources": [
		{"name": "selectorsyncsets/status", "kind": "SelectorSyncSet"},
		{"name": "selectorsyncsets", "kind": "SelectorSyncSet"}
	]}`
	return connectTo(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/apis/"+hiveAPI {
			handler(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, discovery)
	})
}

// connectTo connects to a server that passes every request to handler.
func connectTo(t *testing.T, handler http.HandlerFunc) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)

	kubeconfig := fmt.Sprintf(`
current-context: a
contexts: [{name: a, context: {cluster: a}}]
clusters: [{name: a, cluster: {server: %q}}]
`, server.URL)
	file := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, os.WriteFile(file, []byte(kubeconfig), 0o600))
	t.Setenv("KUBECONFIG", file)

	shard, err := Connect("a", false)
	require.NoError(t, err)
	return shard
}

func TestAMissingContextDoesNotFallBack(t *testing.T) {
	fakeShard(t, http.NotFound)

	_, err := Connect("b", false)

	assert.ErrorContains(t, err, `no context "b"`)
}

func TestOnlyTheAPIServerCanSayThatAnObjectIsGone(t *testing.T) {
	shard := fakeShard(t, http.NotFound)

	_, err := GetSet(t.Context(), shard, "s")
	assert.Error(t, err)

	_, err = shard.Clusters(t.Context())
	assert.ErrorIs(t, err, ErrUnknownKind)
}

func TestAListFailsIfAnyPageDoes(t *testing.T) {
	const page = `{
		"kind": "SelectorSyncSetList",
		"metadata": {"continue": "more"},
		"items": [{"kind": "SelectorSyncSet"}]
	}`
	shard := fakeShard(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Query().Get("continue") != "" {
			w.WriteHeader(http.StatusGone)
		}
		fmt.Fprint(w, page)
	})

	seen := 0
	err := shard.List(t.Context(), SelectorSyncSetRef(""), func(Object) { seen++ })

	assert.Error(t, err)
	assert.Equal(t, 1, seen)
}

func TestARejectionQuotesNoSecret(t *testing.T) {
	cause := field.Invalid(field.NewPath("data", "key"), "hunter2", "bad")
	rejection := apierrors.NewInvalid(schema.GroupKind{Kind: "Secret"}, "s", field.ErrorList{cause})

	err := withoutValues(rejection)

	assert.ErrorContains(t, err, "422 Invalid, data.key")
	assert.NotContains(t, err.Error(), "hunter2")
	assert.True(t, apierrors.IsInvalid(err))
}

func TestOnlyADenialByRBACKeepsItsMessage(t *testing.T) {
	forbidden := func(why string) error {
		return apierrors.NewForbidden(schema.GroupResource{Resource: "secrets"}, "s", errors.New(why))
	}
	byRBAC := forbidden(`User "pipeline" cannot patch resource "secrets"`)
	byPolicy := forbidden(`ValidatingAdmissionPolicy 'p' denied request: hunter2 is too short`)

	assert.Contains(t, withoutValues(byRBAC).Error(), "cannot patch")
	assert.NotContains(t, withoutValues(byPolicy).Error(), "hunter2")
}

func TestHoldsSecrets(t *testing.T) {
	tests := []struct {
		object string
		want   bool
	}{
		{object: "{kind: Secret}", want: true},
		{object: "{kind: SyncSet, spec: {resources: [{kind: ConfigMap}]}}", want: false},
		{object: "{kind: SyncSet, spec: {resources: [{kind: Secret}]}}", want: true},
		{object: "{kind: SyncSet, spec: {secretMappings: [{}]}}", want: true},
		{object: "{kind: SyncSet, spec: {patches: [{kind: Secret, patch: x}]}}", want: true},
		{
			object: "{kind: SyncSet, spec: {resources: [{kind: Template, objects: [{kind: Secret}]}]}}",
			want:   true,
		},
	}

	for _, test := range tests {
		var object Object
		require.NoError(t, yaml.Unmarshal([]byte(test.object), &object))

		assert.Equal(t, test.want, HoldsSecrets(object), test.object)
	}
}
