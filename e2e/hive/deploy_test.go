//go:build e2e

package hive_test

import (
	"fmt"
	"io"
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
	r.metadata["pagerduty"] = "{escalationPolicy: ABC, acknowledgeTimeout: 0, resolveTimeout: 0, " +
		"secretName: pagerduty, secretNamespace: redhat-dry}"
	r.metadata["deadmanssnitch"] = "{tags: [example]}"
	r.commit()
	p := r.intercept()

	// Before the first deploy, the dry run shows new objects.
	out := r.succeeds(dry(r.deploy(hiveA))...)

	assert.Contains(t, out, "+kind: PagerDutyIntegration")
	assert.Zero(t, p.count(isWrite))
	assert.Nil(t, r.legacySet(hiveA))

	r.succeeds(r.deploy(hiveA)...)
	assert.NotNil(t, hiveA.get("DeadmansSnitchIntegration", "deadmanssnitch-operator", "addon-dry"))

	// After it, the dry run shows what a release changes.
	r.release()
	out = r.succeeds(dry(r.deploy(hiveA))...)

	assert.Regexp(t, `-\s+image: registry.example/addons/index:v1\n`+
		`.*\+\s+image: registry.example/addons/index:v2`, out)
	assert.Contains(t, out, "would apply 1 changed objects")

	// An object that is no longer rendered is pruned, and nothing else is.
	hiveA.create(parse(`
kind: PagerDutyIntegration
metadata: {name: addon-dry-by-hand, namespace: pagerduty-operator}`))
	delete(r.metadata, "pagerduty")
	r.commit()
	r.succeeds(r.deploy(hiveA)...)

	assert.Nil(t, hiveA.get("PagerDutyIntegration", "pagerduty-operator", "addon-dry"))
	assert.NotNil(t, hiveA.get("PagerDutyIntegration", "pagerduty-operator", "addon-dry-by-hand"))
}

func TestDeployGoesInWavesAndNamesClusters(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "waves")
	awake := r.addCluster(hiveA)
	sleeper := r.addCluster(hiveA)
	sleeper.hibernate()

	// The second wave waits for the first, but not for a cluster that hibernates.
	r.stops("EarlierWave", r.deploy(hiveB)...)
	out := r.succeeds(r.deploy(hiveA)...)

	assert.Contains(t, out, sleeper.String()+" is hibernating")
	assert.Equal(t, map[string]any{
		"total":       int64(2),
		"synced":      int64(1),
		"unreachable": int64(1),
		"failed":      int64(0),
		"pending":     int64(0),
	}, field(r.record(hiveA), "status", "clusters"))
	r.succeeds(r.deploy(hiveB)...)

	// A first wave that fails holds the second back. No cluster can take an object in a
	// namespace that does not exist.
	const configMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: lost, namespace: nowhere}}"
	r.metadata["extraResources"] = "[broken.yaml]"
	r.write(r.metadataPath("broken.yaml"), r.extraSet("addon-waves-broken", configMap))
	r.timesOut(r.deploy(hiveA),
		"NotSynced:", awake.String()+" lacks addon-waves-broken: Hive failed to apply it")

	assert.Equal(t, "Unhealthy", text(r.record(hiveA), "status", "health"))
	r.stops("EarlierWave", r.deploy(hiveB)...)

	// A paused shard is left alone, and holds nothing back.
	r.shards = "[{name: hive-a, paused: true}, {name: hive-b, wave: 2}]"
	r.release()
	before := r.record(hiveA)
	out = r.succeeds(r.deploy(hiveA)...)

	assert.Contains(t, out, "the shard is paused")
	assert.Equal(t, before, r.record(hiveA))
	r.succeeds(r.deploy(hiveB)...)
}

func TestSecretsReachNoLogOrRecord(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "secrets")
	r.addCluster(hiveA)

	// Hive fails to apply this Secret, because its namespace does not exist.
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: token, namespace: nowhere}, " +
		"stringData: {token: hunter2} }"
	r.metadata["extraResources"] = "[secret.yaml]"
	r.write(r.metadataPath("secret.yaml"), r.extraSet("addon-secrets-token", secret))
	r.commit()

	// The arguments start with: run TARGET --out DIR.
	deploy := r.deploy(hiveA)
	target := deploy[1]
	outDir := deploy[3]

	out := r.succeeds(dry(r.deploy(hiveA))...)
	out += r.timesOut(deploy, "NotSynced:", "may quote a Secret")

	result := must(os.ReadFile(filepath.Join(outDir, target, "result.json")))
	assert.Contains(t, out, "name: token")
	assert.NotContains(t, out+string(result)+fmt.Sprint(r.record(hiveA)), "hunter2")
}

func TestOfTwoDeploysAtOnceTheNewerCommitWins(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "race")
	p := r.intercept()

	for _, olderFirst := range []bool{true, false} {
		r.release()
		older := r.head()
		newerImage := r.release()
		newer := r.head()

		if olderFirst {
			r.deployOverlapping(p, older, newer)
		} else {
			r.deployOverlapping(p, newer, older)
		}

		assert.Equal(t, newer, text(r.record(hiveA), "status", "commit"))
		assert.Equal(t, newerImage, c.image())

		// The older commit changes nothing later either.
		p.set(nil, nil)
		out := r.succeeds(r.deploy(hiveA, "--head", older)...)

		assert.Contains(t, out, "the shard has the newer commit")
		assert.Zero(t, p.count(isWrite))
	}
}

// deployOverlapping deploys two commits to hive-a at once. Both jobs must succeed. The
// first takes the lease, and the proxy stalls its first write of the record until the
// second has asked for the lease.
func (r *repo) deployOverlapping(p *proxy, firstCommit, secondCommit string) {
	firstIsStalled := make(chan struct{})
	secondHasAsked := make(chan struct{})
	stallFirst := sync.OnceFunc(func() {
		close(firstIsStalled)
		<-secondHasAsked
	})
	resumeFirst := sync.OnceFunc(func() { close(secondHasAsked) })

	before := func(_ http.ResponseWriter, request *http.Request) bool {
		if isWrite(request) && about("addonrollouts")(request) {
			stallFirst()
		}
		return false
	}
	after := func(request *http.Request) {
		// The first job takes the lease with two requests.
		readsLease := request.Method == http.MethodGet && about("leases")(request)
		if readsLease && p.count(about("leases")) > 2 {
			resumeFirst()
		}
	}
	p.set(before, after)

	var firstJob sync.WaitGroup
	firstJob.Go(func() {
		_, code := r.scoper(r.deploy(hiveA, "--head", firstCommit)...)
		assert.Zero(r.t, code)
	})

	<-firstIsStalled
	r.succeeds(r.deploy(hiveA, "--head", secondCommit)...)
	firstJob.Wait()
}

func TestALeaseIsWaitedForUntilItExpires(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "lease")
	hiveA.create(parse(`
kind: Lease
metadata: {name: addon.lease, namespace: scoper}
spec: {holderIdentity: a dead job, leaseDurationSeconds: 2}`))

	out := r.succeeds(r.deploy(hiveA)...)

	assert.Contains(t, out, "waiting for a dead job")
	assert.Nil(t, hiveA.get("Lease", "scoper", "addon.lease"))
}

func TestAJobThatLosesItsLeaseStops(t *testing.T) {
	t.Parallel()
	r, _ := deployed(t, "usurped")
	r.migrate(hiveA, "0-preflight")

	// Another job takes the lease during a write, which hangs until this job gives up.
	takeLease := func(_ http.ResponseWriter, request *http.Request) bool {
		if !isWrite(request) || !about("selectorsyncsets")(request) {
			return false
		}

		check(hiveA.patch("Lease", "scoper", "addon.usurped", "spec: {holderIdentity: another job}"))
		must(io.Copy(io.Discard, request.Body)) // or the server would not notice that the job has gone
		<-request.Context().Done()
		return true
	}
	r.intercept().set(takeLease, nil)

	r.stops("another job may be at work", r.step(hiveA, "1-upsert")...)

	lease := hiveA.get("Lease", "scoper", "addon.usurped")
	assert.Equal(t, "another job", text(lease, "spec", "holderIdentity"))
}

func TestAJobThatWaitsLetsAnotherWork(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "patient")
	c.hibernate() // so that 1-upsert keeps waiting
	r.migrate(hiveA, "0-preflight")

	var upsert sync.WaitGroup
	defer upsert.Wait()

	args := r.step(hiveA, "1-upsert", "--head", r.head())
	upsert.Go(func() {
		_, code := r.scoper(args...)
		assert.Zero(t, code)
	})
	r.eventually("the set is in Upsert", func() bool { return mode(r.legacySet(hiveA)) == "Upsert" })

	image := r.release()
	r.succeeds(r.deploy(hiveA)...)
	assert.Equal(t, "Upserting", r.phase(hiveA))

	c.wake()
	upsert.Wait()
	assert.Equal(t, "Upserted", r.phase(hiveA))
	assert.Equal(t, image, c.image())
}

func TestRecordWritesRetryOnConflict(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "conflict")
	r.succeeds(r.deploy(hiveA)...)

	// The record changes just before every other write, so each first try has a conflict.
	writes := 0
	causeConflict := func(_ http.ResponseWriter, request *http.Request) bool {
		writesRecord := isWrite(request) && about("addonrollouts")(request)
		if !writesRecord {
			return false
		}

		writes++
		if writes%2 == 1 {
			patch := fmt.Sprintf(`metadata: {labels: {touched: "%d"}}`, writes)
			check(hiveA.patch("AddonRollout", "scoper", r.recordName(), patch))
		}
		return false
	}
	r.intercept().set(causeConflict, nil)

	r.release()
	r.succeeds(r.deploy(hiveA)...)

	require.Equal(t, r.head(), text(r.record(hiveA), "status", "commit"))
	assert.NotEmpty(t, r.record(hiveA).GetLabels()["touched"])
}

func TestAnAddonThatOCMDeliversReachesNoClusterFromAShard(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "offered")
	r.metadata["syncsetMigration"] = "step 5 - migration complete"
	r.commit()
	r.addCluster(hiveA)

	out := r.succeeds(r.deploy(hiveA)...)

	assert.Contains(t, out, "selects no cluster here; OCM delivers this addon to clusters, and nothing is published")
	assert.NotContains(t, out, "have synced")

	out = r.succeeds("status", "--addon-name", r.folder)

	assert.Regexp(t, `offered +via OCM`, out)
	assert.Contains(t, out, "OCM delivers the addon, and scoper does not publish to it")
	assert.NotContains(t, out, "Healthy")
}
