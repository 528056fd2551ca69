//go:build e2e

package hive_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheReconcilerFinishesADeployThatAJobHandsOver(t *testing.T) {
	t.Parallel()
	r, first, second := soaked(t, "handover")

	// A wave cannot begin its soak until its upgrade is approved.
	first.requireApproval()
	second.requireApproval()
	r.metadata["manualInstallPlanApproval"] = "true"
	r.timeout = "1s"
	image := r.releaseVersion("1.1.0")
	released := r.head()

	// Without a reconciler, the job fails.
	r.stops("Soaking", r.deploy(hiveA)...)
	assert.Empty(t, r.handover(hiveA))

	reconciler := r.newReconciler()
	reconciler.start()
	r.awaitHeartbeats()

	for _, s := range []*shard{hiveA, hiveB} {
		assert.Contains(t, r.succeeds(r.deploy(s)...), "handed over to the reconciler")
		assert.Equal(t, released, r.handover(s))
	}
	reconciler.awaitLog("waiting deploy of handover in for-handover on hive-b")
	require.NotEqual(t, image, second.image())

	// It rolls out what was handed over, and not what git has got since.
	r.releaseVersion("1.2.0")
	reconciler.awaitLog("at commit " + r.head())
	first.approve()
	second.awaitImage(image)
	second.approve()

	r.eventually("the handovers have ended", func() bool { return r.handover(hiveA)+r.handover(hiveB) == "" })
	for _, c := range r.clusters {
		assert.Equal(t, "Passed", r.soakResult(c.shard))
		assert.Equal(t, released, text(r.record(c.shard), "status", "commit"))
		assert.Equal(t, image, c.image())
	}

	reconciler.stop()
	assert.Nil(t, r.heartbeat(hiveA), "no job hands over to a reconciler that has stopped")
	assert.NotContains(t, reconciler.log(), " failed ")
}

func TestTheReconcilerRollsBackAReleaseThatItWasHanded(t *testing.T) {
	t.Parallel()
	r, first, second := soaked(t, "handback")
	healthy := first.image()

	first.requireApproval()
	r.metadata["manualInstallPlanApproval"] = "true"
	r.timeout = "1s"
	broken := r.releaseVersion("1.1.0")
	first.setOLM(olmFaults{brokenImages: []string{broken}})
	comments := r.mergeRequestOfHead()

	reconciler := r.newReconciler()
	reconciler.start()
	r.awaitHeartbeats()
	r.succeeds(r.deploy(hiveA)...)
	r.succeeds(r.deploy(hiveB)...)
	untouched := r.mainSet(hiveB)

	first.approve()

	first.awaitImage(healthy)
	r.eventually("the handovers have ended", func() bool { return r.handover(hiveA)+r.handover(hiveB) == "" })
	reconciler.awaitLog("OLM does not downgrade")

	assert.Equal(t, "RolledBack", r.soakResult(hiveA))
	assert.Len(t, comments(), 1)
	assert.Equal(t, untouched, r.mainSet(hiveB))
	assert.Equal(t, healthy, second.image())
}

func TestTheReconcilerFinishesARollbackOnceAClusterWakes(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "backlater")
	r.allowClusterAccess()
	r.migrate(hiveA, phases...)
	c.hibernate()
	r.timesOut(r.step(hiveA, "rollback"), "GateClosed:", c.String())

	r.newReconciler().start()
	c.wake()

	r.eventually("the rollback has ended", func() bool { return r.phase(hiveA) == "Legacy" })
	assert.Equal(t, "Sync", mode(r.legacySet(hiveA)))
	assert.Nil(t, r.backup(hiveA))
	assert.Empty(t, c.leftovers())
}

func TestOnePassFailsIfAShardCannotBeReadAndStillServesTheOther(t *testing.T) {
	t.Parallel()
	r, _ := deployed(t, "onepass")
	asReconciler := hiveA.as(hiveA.user(reconcilerAccount).token)

	r.connect(asReconciler, hiveB.as("an expired token"))
	out, code := r.scoper("reconcile", "--apply")

	assert.Equal(t, 1, code)
	assert.Regexp(t, `failed +for-onepass/hive-b: `, out)
	assert.Equal(t, "Checked", r.phase(hiveA))

	// git allows no more than the preflight, and a single pass promises jobs no other.
	r.connect(asReconciler, hiveB.as(hiveB.user(reconcilerAccount).token))

	assert.Contains(t, r.succeeds("reconcile", "--apply"), "Nothing is due.")
	assert.Equal(t, "Checked", r.phase(hiveA))
	assert.Nil(t, r.heartbeat(hiveA))
}
