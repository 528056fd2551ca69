//go:build e2e

package hive_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMigrationKeepsEveryResource(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "journey")
	r.metadata["config"] = "{env: [{name: LEVEL, value: debug}]}"
	r.metadata["additionalCatalogSources"] = "[{name: extra, image: 'registry.example/extra:v1'}]"
	r.commit()

	r.addCluster(hiveA)
	r.addCluster(hiveA)
	r.addCluster(hiveB)
	r.succeeds(r.deploy(hiveA)...)
	r.succeeds(r.deploy(hiveB)...)
	for _, c := range r.clusters {
		c.guard()
		require.Zero(t, c.owned())
	}

	// The second wave gets no further than its preflight before the first is verified.
	r.migrate(hiveB, "0-preflight")
	out := r.stops("EarlierWave", r.step(hiveB, "1-upsert")...)
	assert.Contains(t, out, "hive-a")

	r.migrate(hiveA, phases...)
	out, code := r.scoper("status", "--require-switched")
	assert.Equal(t, 1, code, "hive-b has not switched")
	assert.Contains(t, out, "--require-switched is not met: 1 of 2 migrations verified")

	r.migrate(hiveB, phases...)
	out = r.succeeds("status", "--require-switched")
	assert.Contains(t, out, "Switched to addon-operator: 2 of 2")

	for _, s := range []*shard{hiveA, hiveB} {
		assert.Nil(t, r.legacySet(s))
		assert.Equal(t, "Upsert", mode(r.addonSet(s)))
		assert.Equal(t, "Healthy", text(r.record(s), "status", "health"))

		r.migrate(s, "finalize")
		assert.Equal(t, "Sync", mode(r.addonSet(s)))

		// A later pipeline may offer the jobs again.
		r.migrate(s, phases...)
		assert.Equal(t, "Finalized", r.phase(s))
	}

	for _, c := range r.clusters {
		assert.Equal(t, len(c.resources())-1, c.owned(), "all but the customer's data")
	}
}

func TestClusterThatSleptBeforeUpsertStopsTheMigration(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "sleeper")
	r.addCluster(hiveA)
	sleeper := r.addCluster(hiveA)
	r.succeeds(r.deploy(hiveA)...)
	sleeper.guard()
	sleeper.hibernate()

	r.migrate(hiveA, "0-preflight")
	r.timesOut(r.step(hiveA, "1-upsert"),
		"GateClosed:", sleeper.String()+" (hibernating): Hive would still delete 7 resources")
	r.stops("OutOfOrder", r.step(hiveA, "2-release")...)
	require.NotNil(t, r.legacySet(hiveA))

	// Once it has seen Upsert, it may hibernate through the handover.
	sleeper.wake()
	r.migrate(hiveA, "1-upsert")
	sleeper.hibernate()
	r.migrate(hiveA, "2-release", "3-adopt")

	// It never counts as healthy while it hibernates.
	r.timesOut(r.step(hiveA, "4-verify"), "NotHealthy:", "1 of 2 clusters", sleeper.String())
	sleeper.wake()
	r.migrate(hiveA, "4-verify")
}

func TestPhasesOutOfOrderAreRefused(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "order")
	r.addCluster(hiveA)

	out := r.stops("OutOfOrder", r.step(hiveA, "0-preflight")...)
	assert.Contains(t, out, "run its deploy first")
	r.succeeds(r.deploy(hiveA)...)

	for i, step := range allSteps {
		before := r.phase(hiveA)
		for _, laterStep := range allSteps[i+1:] {
			r.stops("OutOfOrder", r.step(hiveA, laterStep)...)
		}
		require.Equal(t, before, r.phase(hiveA))

		r.migrate(hiveA, step)
	}
}

func TestDryRunsOfEveryStepStoreNothing(t *testing.T) {
	t.Parallel()
	r, _ := deployed(t, "rehearsal")
	storedObjects := func() []*object {
		return []*object{
			r.record(hiveA),
			r.legacySet(hiveA),
			r.addonSet(hiveA),
			r.backup(hiveA),
			hiveA.get("Lease", "scoper", "addon."+r.id),
		}
	}

	for _, step := range allSteps {
		before := storedObjects()

		// A dry run does not wait for the metrics, so it may fail at first.
		r.eventually("the dry run passes", func() bool {
			out, code := r.scoper(dry(r.step(hiveA, step))...)
			if code != 0 {
				return false
			}
			return assert.Contains(t, out, "dry run")
		})
		r.succeeds(dry(r.step(hiveA, "rollback"))...)
		require.Equal(t, before, storedObjects(), step)

		r.migrate(hiveA, step)
	}
}

func TestReleasesGoOnDuringAMigration(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "releases")
	shipRelease := func() {
		t.Helper()
		image := r.release()
		r.succeeds(r.deploy(hiveA)...)
		c.awaitImage(image)
	}

	// A release keeps the legacy set in Upsert.
	r.migrate(hiveA, "0-preflight", "1-upsert")
	shipRelease()
	assert.Equal(t, "Upsert", mode(r.legacySet(hiveA)))

	// The selector cannot change, even with confirmation.
	r.metadata["label"] = r.label() + "-new"
	r.commit()
	r.stops("MigrationUnderWay", r.deploy(hiveA, r.confirm())...)
	r.metadata["label"] = r.label()

	// 2-release repeats the preflight's checks on what has been released since.
	r.metadata["startingCSV"] = "example.v1.0.0"
	shipRelease()
	out := r.stops("Unsupported", r.step(hiveA, "2-release")...)
	assert.Contains(t, out, "startingCSV")

	delete(r.metadata, "startingCSV")
	shipRelease()
	r.migrate(hiveA, "2-release")

	// While neither set exists, a release has to wait.
	shippedImage := c.image()
	waitingImage := r.release()
	r.stops("MigrationUnderWay", r.deploy(hiveA)...)
	assert.Nil(t, r.legacySet(hiveA))
	assert.Equal(t, r.head(), text(r.record(hiveA), "status", "pendingCommit"))

	r.migrate(hiveA, "3-adopt", "4-verify")
	assert.Equal(t, shippedImage, c.image())

	// From here on the record decides which set is deployed, whatever the configuration says.
	r.write(".scoper.yaml", "environments: {"+r.environment+": {shards: [{name: hive-a}]}}\n")
	r.git("commit", "--quiet", "--all", "--message", "Drop the migration")
	r.succeeds(r.deploy(hiveA)...)
	c.awaitImage(waitingImage)
	assert.Nil(t, r.legacySet(hiveA))
	assert.Equal(t, "Upsert", mode(r.addonSet(hiveA)))
	assert.Empty(t, text(r.record(hiveA), "status", "pendingCommit"))

	// The Addon's install mode cannot change, even with confirmation.
	r.metadata["installMode"] = "AllNamespaces"
	r.commit()
	out = r.stops("Unsupported", r.deploy(hiveA, r.confirm())...)
	assert.Contains(t, out, "the install mode cannot change")
	r.metadata["installMode"] = "OwnNamespace"

	// A change for which addon-operator would delete a namespace needs confirmation.
	federation := r.metadata["metricsFederation"]
	delete(r.metadata, "metricsFederation")
	r.commit()
	out = r.stops("NeedsConfirmation", r.deploy(hiveA)...)
	assert.Contains(t, out, "Namespace redhat-monitoring-releases leaves")
	r.metadata["metricsFederation"] = federation
	r.commit()

	// After finalize, a release keeps the Addon form in Sync.
	r.migrate(hiveA, "finalize")
	shipRelease()
	assert.Equal(t, "Sync", mode(r.addonSet(hiveA)))
}
