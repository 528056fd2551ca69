//go:build e2e

package hive_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDryRunShowsTheDiffAndLeavesNothing(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "dry")
	r.metadata["pagerduty"] = "{escalationPolicy: ABC, acknowledgeTimeout: 0, resolveTimeout: 0, secretName: pagerduty, secretNamespace: redhat-dry}"
	r.metadata["deadmanssnitch"] = "{tags: [example]}"
	r.commit()
	p := r.intercept()
	out := r.succeeds(dry(r.deploy(hiveA))...)
	assert.Contains(t, out, "+kind: PagerDutyIntegration")
	assert.Zero(t, p.count(stores))
	assert.Nil(t, r.legacy(hiveA))

	r.succeeds(r.deploy(hiveA)...)
	assert.NotNil(t, hiveA.get("DeadmansSnitchIntegration", "deadmanssnitch-operator", "addon-dry"))
	r.release()
	out = r.succeeds(dry(r.deploy(hiveA))...)
	assert.Regexp(t, `-\s+image: registry.example/addons/index:v1\n.*\+\s+image: registry.example/addons/index:v2`, out)
	assert.Contains(t, out, "would apply 1 changed objects")

	// What left the render is pruned, and nothing else.
	hiveA.create(parse("{kind: PagerDutyIntegration, metadata: {name: addon-dry-by-hand, namespace: pagerduty-operator}}"))
	delete(r.metadata, "pagerduty")
	r.commit()
	r.succeeds(r.deploy(hiveA)...)
	assert.Nil(t, hiveA.get("PagerDutyIntegration", "pagerduty-operator", "addon-dry"))
	assert.NotNil(t, hiveA.get("PagerDutyIntegration", "pagerduty-operator", "addon-dry-by-hand"))
}

func TestDeployGoesInWavesAndNamesClusters(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "waves")
	r.addCluster(hiveA)
	sleeper := r.addCluster(hiveA)
	sleeper.hibernate()
	r.stops("EarlierWave", r.deploy(hiveB)...)
	assert.Contains(t, r.succeeds(r.deploy(hiveA)...), sleeper.String()+" is hibernating")
	assert.Equal(t, map[string]any{"total": int64(2), "synced": int64(1), "unreachable": int64(1), "failed": int64(0), "pending": int64(0)},
		field(r.record(hiveA), "status", "clusters"))
	r.succeeds(r.deploy(hiveB)...)

	// No cluster can take an object in a namespace that does not exist.
	r.metadata["extraResources"] = "[broken.yaml]"
	r.write(r.beside("broken.yaml"), r.extraSet("addon-waves-broken", "{apiVersion: v1, kind: ConfigMap, metadata: {name: lost, namespace: nowhere}}"))
	r.timesOut(r.deploy(hiveA), "NotSynced:", r.clusters[0].String()+" lacks addon-waves-broken: Hive failed to apply it")
	assert.Equal(t, "Unhealthy", text(r.record(hiveA), "status", "health"))
	r.stops("EarlierWave", r.deploy(hiveB)...)

	r.shards = "[{name: hive-a, paused: true}, {name: hive-b, wave: 2}]"
	r.release()
	before := r.record(hiveA)
	assert.Contains(t, r.succeeds(r.deploy(hiveA)...), "the shard is paused")
	assert.Equal(t, before, r.record(hiveA))
	r.succeeds(r.deploy(hiveB)...)
}

func (r *repo) extraSet(name, resource string) string {
	return fmt.Sprintf(`{apiVersion: hive.openshift.io/v1, kind: SelectorSyncSet, metadata: {name: %s}, spec: {resourceApplyMode: Sync,
  clusterDeploymentSelector: {matchLabels: {%s: "true"} }, resources: [%s] } }`, name, r.label(), resource)
}

func TestSecretsReachNoLogOrRecord(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "secrets")
	r.addCluster(hiveA)
	r.metadata["extraResources"] = "[secret.yaml]"
	r.write(r.beside("secret.yaml"), r.extraSet("addon-secrets-token", "{apiVersion: v1, kind: Secret, metadata: {name: token, namespace: nowhere}, stringData: {token: hunter2} }"))
	r.commit()
	args := r.deploy(hiveA)
	out := r.succeeds(dry(r.deploy(hiveA))...) + r.timesOut(args, "NotSynced:", "may quote a Secret")
	result := must(os.ReadFile(filepath.Join(args[3], args[1], "result.json")))
	assert.Contains(t, out, "name: token")
	assert.NotContains(t, out+string(result)+fmt.Sprint(r.record(hiveA)), "hunter2")
}

func TestOfTwoDeploysAtOnceTheNewerCommitWins(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "race")
	p := r.intercept()
	for _, olderFirst := range []bool{true, false} {
		r.release()
		older := r.git("rev-parse", "HEAD")
		image := r.release()
		newer := r.git("rev-parse", "HEAD")
		first, second := older, newer
		if !olderFirst {
			first, second = newer, older
		}

		// The first has the lease, and stalls before its first write until the second has asked for it.
		holding, asked := make(chan struct{}), make(chan struct{})
		hold, ask := sync.OnceFunc(func() { close(holding); <-asked }), sync.OnceFunc(func() { close(asked) })
		p.set(func(_ http.ResponseWriter, request *http.Request) bool {
			if stores(request) && about("addonrollouts")(request) {
				hold()
			}
			return false
		}, func(request *http.Request) {
			if request.Method == http.MethodGet && about("leases")(request) && p.count(about("leases")) > 2 {
				ask()
			}
		})
		var jobs sync.WaitGroup
		jobs.Go(func() {
			_, code := r.scoper(r.deploy(hiveA, "--head", first)...)
			assert.Zero(t, code)
		})
		<-holding
		r.succeeds(r.deploy(hiveA, "--head", second)...)
		jobs.Wait()
		assert.Equal(t, newer, text(r.record(hiveA), "status", "commit"))
		assert.Equal(t, image, c.image())

		p.set(nil, nil)
		assert.Contains(t, r.succeeds(r.deploy(hiveA, "--head", older)...), "the shard has the newer commit")
		assert.Zero(t, p.count(stores))
	}
}

func TestALeaseIsWaitedForUntilItExpires(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "lease")
	hiveA.create(parse("{kind: Lease, metadata: {name: addon.lease, namespace: scoper}, spec: {holderIdentity: a dead job, leaseDurationSeconds: 2}}"))
	assert.Contains(t, r.succeeds(r.deploy(hiveA)...), "waiting for a dead job")
	assert.Nil(t, hiveA.get("Lease", "scoper", "addon.lease"))
}

func TestAJobThatLosesItsLeaseStops(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "usurped")
	c.hibernate()
	r.migrate(hiveA, "0-preflight")
	var usurper sync.WaitGroup
	usurper.Go(func() {
		assert.NoError(t, poll(func() error {
			return hiveA.patch("Lease", "scoper", "addon.usurped", "spec: {holderIdentity: another job}")
		}))
	})
	r.stops("another job may be at work", r.step(hiveA, "1-upsert")...)
	usurper.Wait()
	assert.Equal(t, "another job", text(hiveA.get("Lease", "scoper", "addon.usurped"), "spec", "holderIdentity"))
}

func TestRecordWritesRetryOnConflict(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "conflict")
	r.succeeds(r.deploy(hiveA)...)
	p, writes := r.intercept(), 0
	p.set(func(_ http.ResponseWriter, request *http.Request) bool {
		if stores(request) && about("addonrollouts")(request) {
			if writes++; writes%2 == 1 {
				check(hiveA.patch("AddonRollout", "scoper", r.recordName(), fmt.Sprintf(`metadata: {labels: {touched: "%d"}}`, writes)))
			}
		}
		return false
	}, nil)
	r.release()
	r.succeeds(r.deploy(hiveA)...)
	require.Equal(t, r.git("rev-parse", "HEAD"), text(r.record(hiveA), "status", "commit"))
	assert.NotEmpty(t, r.record(hiveA).GetLabels()["touched"])
}
