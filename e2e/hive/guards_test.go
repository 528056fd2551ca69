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
	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Not parallel: a bad cluster holds back every addon of its shard.
func TestPreflightNeedsTheOperatorOnEveryCluster(t *testing.T) {
	r, _ := deployed(t, "preflight")
	bystander := r.addCluster(hiveA)
	bystander.patch(fmt.Sprintf("metadata: {labels: {%s: null}}", r.label()))
	for want, state := range map[string]operatorState{
		"addon-operator has sent no sample":                    {},
		"addon-operator is paused":                             {version: "1.16.0", paused: true},
		"addon-operator is 1.2.0, and must be at least 1.11.0": {version: "1.2.0"},
	} {
		bystander.report(state)
		r.timesOut(r.step(hiveA, "0-preflight"), "OperatorNotReady:", bystander.String()+": "+want)
	}
	assert.Equal(t, "Legacy", r.phase(hiveA))
	bystander.report(operatorState{})
	bystander.patch(`metadata: {annotations: {hive.openshift.io/fake-cluster: "true"}}`)
	r.migrate(hiveA, "0-preflight")
}

func TestPreflightRefusesRivalsAndDrift(t *testing.T) {
	t.Parallel()
	r, _ := deployed(t, "rivals")
	const nobody = "clusterDeploymentSelector: {matchLabels: {nobody: here}}"
	for want, rival := range map[string]*object{
		"also delivers Namespace redhat-rivals": parse("{kind: SelectorSyncSet, metadata: {name: neighbour}, spec: {%s, resources: [{apiVersion: v1, kind: Namespace, metadata: {name: redhat-rivals}}]}}", nobody),
		"also delivers Addon rivals":            parse("{kind: SyncSet, metadata: {name: ocm, namespace: clusters}, spec: {resources: [{apiVersion: %s, kind: Addon, metadata: {name: rivals}}]}}", apiVersions["Addon"]),
		"this migration did not create it":      parse("{kind: SelectorSyncSet, metadata: {name: addon-rivals.operator}, spec: {%s}}", nobody),
	} {
		hiveA.create(rival)
		assert.Contains(t, r.stops("OtherOwner", r.step(hiveA, "0-preflight")...), want)
		hiveA.delete(rival.GetKind(), rival.GetNamespace(), rival.GetName())
	}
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
	release, uid := r.step(hiveA, "2-release"), r.legacy(hiveA).GetUID()
	survived := func() {
		t.Helper()
		require.Equal(t, uid, r.legacy(hiveA).GetUID())
		require.Equal(t, "Upserted", r.phase(hiveA), "releases can go on")
	}

	c.patch("metadata: {annotations: {hive.openshift.io/relocate: elsewhere/outgoing}}")
	r.timesOut(release, "GateClosed:", c.String()+" (relocating)")
	c.patch("metadata: {annotations: {hive.openshift.io/relocate: null}}")
	survived()

	// The last look, after the backup, gets no answer or a strange one.
	for _, answer := range []func(http.ResponseWriter){
		func(w http.ResponseWriter) { http.Error(w, "unavailable", http.StatusInternalServerError) },
		func(w http.ResponseWriter) { fmt.Fprint(w, "{}") },
	} {
		p.set(func(w http.ResponseWriter, request *http.Request) bool {
			broken := about("clustersyncs")(request) && p.count(about("secrets")) > 0
			if broken {
				w.Header().Set("Content-Type", "application/json")
				answer(w)
			}
			return broken
		}, nil)
		r.stops("listing ClusterSyncs", release...)
		survived()
	}

	// The old pipeline brings Sync back between the last look and the delete.
	p.set(func(_ http.ResponseWriter, request *http.Request) bool {
		if request.Method == http.MethodDelete && about("selectorsyncsets")(request) {
			check(hiveA.patch("SelectorSyncSet", "", "addon-gate", "spec: {resourceApplyMode: Sync}"))
		}
		return false
	}, nil)
	assert.Contains(t, r.stops("deleting SelectorSyncSet addon-gate", release...), "precondition")
	survived()
	p.set(nil, nil)
	r.stops("Drifted", release...)
	r.migrate(hiveA, "1-upsert", "2-release")

	for key := range field(r.backup(hiveA), "data").(map[string]any) {
		check(hiveA.patch("Secret", "scoper", r.backup(hiveA).GetName(), fmt.Sprintf("data: {%q: e30=}", key)))
	}
	r.stops("BadBackup", r.step(hiveA, "3-adopt")...)
	assert.Nil(t, r.form(hiveA))
}

func TestVerifyNeedsAHealthySampleFromEveryCluster(t *testing.T) {
	r, c := deployed(t, "verify") // not parallel: a silent cluster holds back every preflight
	r.migrate(hiveA, phases[:4]...)
	c.report(operatorState{})
	r.timesOut(r.step(hiveA, "4-verify"), "NotHealthy:", c.String()+": no series reports")
	c.report(operatorState{version: running.version, unhealthy: true})
	r.timesOut(r.step(hiveA, "4-verify"), "NotHealthy:", c.String()+": addon-operator reports the Addon as not healthy")
	assert.Equal(t, "Unhealthy", text(r.record(hiveA), "status", "health"))
	assert.Equal(t, "Adopted", r.phase(hiveA))
	c.report(running)
	r.migrate(hiveA, "4-verify")

	// An operator from before adoption became unconditional takes the same Addon.
	if dir := os.Getenv("SCOPER_E2E_CRDS"); dir != "" {
		hiveB.create(documents(filepath.Join(dir, "old", "addons.managed.openshift.io_addons.yaml"))[0])
		require.NoError(t, poll(func() error {
			addon, err := hiveB.of("Addon", "").Create(background, items(r.form(hiveA), "spec", "resources")[0], metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
			if err == nil {
				assert.Equal(t, "AdoptAll", text(addon, "spec", "resourceAdoptionStrategy"))
			}
			return err
		}))
	}
}

// Not parallel: it would slow the other tests down.
func TestGateOnALargeShardUsesPagedLists(t *testing.T) {
	const size = 2000
	r, _ := deployed(t, "large")
	r.migrate(hiveA, "0-preflight", "1-upsert")
	generation := r.legacy(hiveA).GetGeneration()
	name := func(i int) string { return fmt.Sprintf("scenery-%04d", i) }
	t.Cleanup(func() {
		for _, kind := range []string{"ClusterDeployment", "ClusterSync"} {
			check(hiveA.of(kind, clusterNamespace).DeleteCollection(background, metav1.DeleteOptions{}, metav1.ListOptions{LabelSelector: scenery}))
		}
		for i := range size {
			operator.set(name(i), operatorState{})
		}
	})
	var writers errgroup.Group
	writers.SetLimit(8)
	for i := range size {
		operator.set(name(i), running)
		writers.Go(func() error {
			labels := scenery + `: "true"`
			hiveA.create(clusterSync(name(i), labels, entry("addon-large", generation, "")))
			hiveA.create(clusterDeployment(name(i), labels+", "+r.label()+`: "true"`))
			return nil
		})
	}
	check(writers.Wait())
	last := func(more string) {
		entries := entry("addon-operator", 1, "") + "," + entry("addon-large", generation, more)
		check(hiveA.patch("ClusterSync", clusterNamespace, name(size-1), "status: {selectorSyncSets: ["+entries+"]}", "status"))
	}

	last("resourcesToDelete: [{apiVersion: v1, kind: Namespace, name: redhat-large}]")
	r.timesOut(r.step(hiveA, "2-release"), "GateClosed:", name(size-1))
	last("")
	p := r.intercept()
	r.migrate(hiveA, "2-release")

	aboutClusters := func(request *http.Request) bool {
		return about("clusterdeployments")(request) || about("clustersyncs")(request)
	}
	all := p.count(func(*http.Request) bool { return true })
	t.Logf("2-release on %d clusters: %d requests, %d of them for clusters", size+1, all, p.count(aboutClusters))
	assert.Less(t, all, size/10)
	assert.Positive(t, p.count(func(request *http.Request) bool {
		return aboutClusters(request) && request.URL.Query().Get("continue") != ""
	}))
	assert.Zero(t, p.count(func(request *http.Request) bool {
		return aboutClusters(request) && (request.URL.Query().Get("limit") == "" || strings.Contains(request.URL.Path, "/namespaces/"))
	}))
}
