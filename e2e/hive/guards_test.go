//go:build e2e

package hive_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// This test is not parallel, because a bad cluster holds back every addon of its shard.
func TestPreflightNeedsTheOperatorOnEveryCluster(t *testing.T) {
	r, _ := deployed(t, "preflight")

	// Even a cluster that does not have the addon counts.
	bystander := r.addCluster(hiveA)
	bystander.unlabel()

	cases := []struct {
		state operatorState
		want  string
	}{
		{
			state: operatorState{},
			want:  "addon-operator has sent no sample",
		},
		{
			state: operatorState{version: "1.16.0", paused: true},
			want:  "addon-operator is paused",
		},
		{
			state: operatorState{version: "1.2.0"},
			want:  "addon-operator is 1.2.0, and must be at least 1.11.0",
		},
	}
	for _, tc := range cases {
		bystander.report(tc.state)
		r.timesOut(r.step(hiveA, "0-preflight"), "OperatorNotReady:", bystander.String()+": "+tc.want)
	}
	assert.Equal(t, "Legacy", r.phase(hiveA))

	// One of Hive's fake clusters does not count.
	bystander.report(operatorState{})
	bystander.patch(`metadata: {annotations: {hive.openshift.io/fake-cluster: "true"}}`)
	r.migrate(hiveA, "0-preflight")
}

func TestPreflightRefusesOtherOwnersAndDrift(t *testing.T) {
	t.Parallel()
	r, _ := deployed(t, "rivals")

	cases := []struct {
		otherOwner *object
		want       string
	}{
		{
			otherOwner: parse(`
kind: SelectorSyncSet
metadata: {name: neighbour}
spec:
  clusterDeploymentSelector: {matchLabels: {nobody: here}}
  resources: [{apiVersion: v1, kind: Namespace, metadata: {name: redhat-rivals}}]`),
			want: "also delivers Namespace redhat-rivals",
		},
		{
			otherOwner: parse(`
kind: SyncSet
metadata: {name: ocm, namespace: clusters}
spec:
  resources: [{apiVersion: %s, kind: Addon, metadata: {name: rivals}}]`, apiVersions["Addon"]),
			want: "also delivers Addon rivals",
		},
		{
			otherOwner: parse(`
kind: SelectorSyncSet
metadata: {name: addon-rivals.operator}
spec:
  clusterDeploymentSelector: {matchLabels: {nobody: here}}`),
			want: "this migration did not create it",
		},
	}
	for _, tc := range cases {
		hiveA.create(tc.otherOwner)

		out := r.stops("OtherOwner", r.step(hiveA, "0-preflight")...)
		assert.Contains(t, out, tc.want)

		hiveA.delete(tc.otherOwner.GetKind(), tc.otherOwner.GetNamespace(), tc.otherOwner.GetName())
	}

	// An edit on the shard stops the preflight until a deploy undoes it.
	check(hiveA.patch("SelectorSyncSet", "", "addon-rivals", "spec: {applyBehavior: CreateOnly}"))
	r.stops("Drifted", r.step(hiveA, "0-preflight")...)
	r.succeeds(r.deploy(hiveA)...)
	r.migrate(hiveA, "0-preflight")
}

func TestNothingButAnOpenGateDeletes(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "gate")
	p := r.intercept()
	r.migrate(hiveA, "0-preflight", "1-upsert")

	release := r.step(hiveA, "2-release")
	uid := r.legacySet(hiveA).GetUID()
	requireSetSurvived := func() {
		t.Helper()
		require.Equal(t, uid, r.legacySet(hiveA).GetUID())
		require.Equal(t, "Upserted", r.phase(hiveA), "releases can go on")
	}

	// A cluster is moving to another shard.
	c.patch("metadata: {annotations: {hive.openshift.io/relocate: elsewhere/outgoing}}")
	r.timesOut(release, "GateClosed:", c.String()+" (relocating)")
	c.patch("metadata: {annotations: {hive.openshift.io/relocate: null}}")
	requireSetSurvived()

	// The last safety check, which comes after the backup, gets an error or a response
	// that is not a list.
	badResponses := []func(http.ResponseWriter){
		func(w http.ResponseWriter) { http.Error(w, "unavailable", http.StatusInternalServerError) },
		func(w http.ResponseWriter) { fmt.Fprint(w, "{}") },
	}
	for _, respond := range badResponses {
		breakLastCheck := func(w http.ResponseWriter, request *http.Request) bool {
			isLastCheck := about("clustersyncs")(request) && p.count(about("secrets")) > 0
			if !isLastCheck {
				return false
			}

			w.Header().Set("Content-Type", "application/json")
			respond(w)
			return true
		}
		p.set(breakLastCheck, nil)

		r.timesOut(release, "listing ClusterSyncs:")
		requireSetSurvived()
	}

	// The old pipeline brings Sync back between the last check and the delete.
	restoreSync := func(_ http.ResponseWriter, request *http.Request) bool {
		if request.Method == http.MethodDelete && about("selectorsyncsets")(request) {
			check(hiveA.patch("SelectorSyncSet", "", "addon-gate", "spec: {resourceApplyMode: Sync}"))
		}
		return false
	}
	p.set(restoreSync, nil)

	out := r.stops("deleting SelectorSyncSet addon-gate", release...)
	assert.Contains(t, out, "precondition")
	requireSetSurvived()

	// After that, the migration has to repeat 1-upsert.
	p.set(nil, nil)
	r.stops("Drifted", release...)
	r.migrate(hiveA, "1-upsert", "2-release")

	// No Addon form is made from a damaged backup. "e30=" is "{}" in base64.
	backup := r.backup(hiveA)
	for key := range field(backup, "data").(map[string]any) {
		check(hiveA.patch("Secret", "scoper", backup.GetName(), fmt.Sprintf("data: {%q: e30=}", key)))
	}
	r.stops("BadBackup", r.step(hiveA, "3-adopt")...)
	assert.Nil(t, r.addonSet(hiveA))
}

// This test is not parallel, because a cluster without metrics holds back every preflight.
func TestVerifyNeedsAHealthySampleFromEveryCluster(t *testing.T) {
	r, c := deployed(t, "verify")
	r.migrate(hiveA, phases[:4]...)

	c.report(operatorState{})
	r.timesOut(r.step(hiveA, "4-verify"), "NotHealthy:", c.String()+": no series reports")

	c.report(operatorState{version: running.version, unhealthy: true})
	r.timesOut(r.step(hiveA, "4-verify"),
		"NotHealthy:", c.String()+": addon-operator reports the Addon as not healthy")
	assert.Equal(t, "Unhealthy", text(r.record(hiveA), "status", "health"))
	assert.Equal(t, "Adopted", r.phase(hiveA))

	c.report(running)
	r.migrate(hiveA, "4-verify")

	if crdDir := os.Getenv("SCOPER_E2E_CRDS"); crdDir != "" {
		addon := items(r.addonSet(hiveA), "spec", "resources")[0]
		assertOldOperatorAdopts(t, crdDir, addon)
	}
}

// assertOldOperatorAdopts checks an Addon against the CRD of an addon-operator from before
// adoption became unconditional. That CRD must accept it, with the strategy AdoptAll. It
// is installed on hive-b, because the spokes have the current one.
func assertOldOperatorAdopts(t *testing.T, crdDir string, addon *object) {
	oldCRD := documents(filepath.Join(crdDir, "old", "addons.managed.openshift.io_addons.yaml"))[0]
	hiveB.create(oldCRD)

	// The server takes a moment to serve a new CRD.
	dryRun := metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}}
	err := poll(func() error {
		accepted, err := hiveB.resource("Addon", "").Create(background, addon, dryRun)
		if err != nil {
			return err
		}
		assert.Equal(t, "AdoptAll", text(accepted, "spec", "resourceAdoptionStrategy"))
		return nil
	})
	require.NoError(t, err)
}

// This test is not parallel, because it would slow the other tests down.
func TestGateOnALargeShardUsesPagedLists(t *testing.T) {
	const size = 2000
	r, _ := deployed(t, "large")
	r.migrate(hiveA, "0-preflight", "1-upsert")
	generation := r.legacySet(hiveA).GetGeneration()
	names := r.addSceneryClusters(size, generation)

	lastCluster := names[size-1]
	setLastEntry := func(moreFields string) {
		entries := entry("addon-operator", 1, "") + "," + entry("addon-large", generation, moreFields)
		patch := "status: {selectorSyncSets: [" + entries + "]}"
		check(hiveA.patch("ClusterSync", clusterNamespace, lastCluster, patch, "status"))
	}

	// One cluster on the last page is enough to fail the safety check.
	setLastEntry("resourcesToDelete: [{apiVersion: v1, kind: Namespace, name: redhat-large}]")
	r.timesOut(r.step(hiveA, "2-release"), "GateClosed:", lastCluster)

	// When the safety check passes, scoper reads the clusters in pages, across all namespaces.
	setLastEntry("")
	p := r.intercept()
	r.migrate(hiveA, "2-release")

	aboutClusters := func(request *http.Request) bool {
		return about("clusterdeployments")(request) || about("clustersyncs")(request)
	}
	total := p.count(func(*http.Request) bool { return true })
	laterPages := p.count(func(request *http.Request) bool {
		return aboutClusters(request) && request.URL.Query().Get("continue") != ""
	})
	unpagedOrNamespaced := p.count(func(request *http.Request) bool {
		unpaged := request.URL.Query().Get("limit") == ""
		namespaced := strings.Contains(request.URL.Path, "/namespaces/")
		return aboutClusters(request) && (unpaged || namespaced)
	})

	t.Logf("2-release on %d clusters: %d requests, %d of them for clusters",
		size+1, total, p.count(aboutClusters))
	assert.Less(t, total, size/10)
	assert.Positive(t, laterPages)
	assert.Zero(t, unpagedOrNamespaced)
}

// addSceneryClusters gives hive-a many clusters with metrics until the test ends, and returns
// their names in order. Their ClusterSyncs say that they have this generation of the addon's
// legacy set, with nothing to delete.
func (r *repo) addSceneryClusters(count int, generation int64) []string {
	labels := fmt.Sprintf(`%s, %s: "true"`, sceneryLabel, r.label())
	synced := entry("addon-"+r.id, generation, "")

	names := addScenery(count, func(_ int, name string) (deployment, sync *object) {
		operator.set(name, running)
		return clusterDeployment(name, labels), clusterSync(name, sceneryLabel, synced)
	})

	r.t.Cleanup(func() {
		removeScenery()
		for _, name := range names {
			operator.set(name, operatorState{})
		}
	})
	return names
}
