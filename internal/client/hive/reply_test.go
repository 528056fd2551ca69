package hive

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"scoper/internal/format/redact"
)

const (
	hivePath        = "/apis/" + hiveAPI
	deploymentsPath = hivePath + "/clusterdeployments"
	syncsPath       = "/apis/" + hiveInternalAPI + "/clustersyncs"
)

// oneCluster holds the replies of a shard with one cluster, by path.
var oneCluster = map[string]string{
	"/apis":  `{"groups": [{"versions": [{"groupVersion": "` + hiveAPI + `"}]}]}`,
	hivePath: `{"resources": [{"name": "clusterdeployments", "kind": "ClusterDeployment"}]}`,
	deploymentsPath: `{"kind": "ClusterDeploymentList", "metadata": {"continue": ""}, "items": [
		{"metadata": {"namespace": "a", "name": "b", "labels": {}}, "spec": {"installed": true}}]}`,

	"/apis/" + hiveInternalAPI: `{"resources": [{"name": "clustersyncs", "kind": "ClusterSync"}]}`,
	syncsPath: `{"kind": "ClusterSyncList", "items": [
		{"metadata": {"namespace": "a", "name": "b"}, "status": {"selectorSyncSets": []}}]}`,
}

// shardWith answers from replies, which a test may change between calls, and else with 404.
func shardWith(t *testing.T, replies map[string]string) *Client {
	return connectTo(t, func(w http.ResponseWriter, r *http.Request) {
		reply, found := replies[r.URL.Path]
		if !found {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, reply)
	})
}

func TestNullIsNoFactAboutClusters(t *testing.T) {
	clusters, err := shardWith(t, oneCluster).Clusters(t.Context())
	require.NoError(t, err)
	require.Len(t, clusters, 1)

	// Renaming the key after null leaves valid JSON.
	tests := []struct{ path, old, new string }{
		{hivePath, `"resources":`, `"resources": null, "x":`},
		{hivePath, `[`, `[null, `},
		{deploymentsPath, `"items":`, `"items": null, "x":`},
		{deploymentsPath, `[`, `[null, `},
		{deploymentsPath, `{"continue": ""}`, `null`},
		{deploymentsPath, `""`, `null`},
		{deploymentsPath, `"b"`, `null`},
		{deploymentsPath, `"labels": {}`, `"labels": null`},
		{deploymentsPath, `{"installed": true}`, `null`},
		{deploymentsPath, `true`, `null`},
		{syncsPath, `"metadata":`, `"metadata": null, "x":`},
		{syncsPath, `"status":`, `"status": null, "x":`},
		{syncsPath, `[]`, `null`},
	}
	for _, test := range tests {
		replies := maps.Clone(oneCluster)
		replies[test.path] = strings.Replace(replies[test.path], test.old, test.new, 1)

		_, err := shardWith(t, replies).Clusters(t.Context())

		assert.ErrorIs(t, err, errIncomplete, replies[test.path])
	}
}

func TestAProxys404DoesNotMakeAKindUnknown(t *testing.T) {
	replies := maps.Clone(oneCluster)
	shard := shardWith(t, replies)

	for _, path := range []string{hivePath, "/apis"} {
		delete(replies, path)
		_, err := shard.Clusters(t.Context())

		require.ErrorContains(t, err, "may come from a proxy")
		assert.False(t, IsPermanent(err))
		assert.False(t, apierrors.IsNotFound(err))
	}

	maps.Copy(replies, oneCluster)
	_, err := shard.Clusters(t.Context())
	assert.NoError(t, err)

	_, err = shard.Get(t.Context(), Ref{APIVersion: "example.com/v1", Kind: "Widget", Name: "w"})
	assert.ErrorIs(t, err, ErrUnknownKind)
}

func TestARedactedStatusIsStillUnderstood(t *testing.T) {
	redact.Add("sha256~hidden")
	shard := fakeShard(t, func(w http.ResponseWriter, r *http.Request) {
		code, reason := http.StatusNotFound, "NotFound"
		if r.Method != http.MethodGet {
			code, reason = http.StatusConflict, "AlreadyExists"
		}

		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(code)
		fmt.Fprintf(w, `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": %d, "reason": %q,
			"message": "for sha256~hidden %s"}`, code, reason, strings.Repeat("x", 70_000))
	})

	absent, err := GetSet(t.Context(), shard, "s")
	require.NoError(t, err)
	assert.Nil(t, absent)

	_, err = shard.Save(t.Context(), Object{Object: map[string]any{"apiVersion": hiveAPI, "kind": "SelectorSyncSet"}})
	assert.True(t, apierrors.IsAlreadyExists(err))
	assert.ErrorContains(t, err, "for [redacted] x")
	assert.Less(t, len(err.Error()), 1500)
}
