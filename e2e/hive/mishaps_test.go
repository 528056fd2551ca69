//go:build e2e

package hive_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// In these tests something other than scoper writes a set or a record.

// copyOfLegacySet returns a copy of the legacy set on hive-a, as the pipeline from before scoper
// would create it again: with the same spec, and none of scoper's metadata.
func (r *repo) copyOfLegacySet() *object {
	set := parse("{kind: SelectorSyncSet, metadata: {name: addon-%s}}", r.id)
	set.Object["spec"] = field(r.legacySet(hiveA), "spec")
	return set
}

func TestALegacySetThatComesBackIsRolledBackTo(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "revenant")
	legacyCopy := r.copyOfLegacySet()
	r.migrate(hiveA, phases[:4]...)

	hiveA.create(legacyCopy)
	c.settle()

	out := r.stops("Drifted", r.step(hiveA, "4-verify")...)
	assert.Contains(t, out, "Do not delete it")
	r.stops("Drifted", r.deploy(hiveA)...)

	r.migrate(hiveA, "rollback")
	assert.Equal(t, "Upsert", mode(r.legacySet(hiveA)))
}

func TestALostRecordDoesNotBringTheLegacySetBack(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "amnesia")
	r.migrate(hiveA, phases...)

	hiveA.delete("AddonRollout", "scoper", r.recordName())
	image := r.release()

	out := r.stops("NeedsConfirmation", r.deploy(hiveA)...)
	assert.Contains(t, out, "has lost the migration")

	r.succeeds(r.deploy(hiveA, r.confirm())...)
	c.awaitImage(image)
	assert.Nil(t, r.legacySet(hiveA))
	r.migrate(hiveA, "4-verify")
}

func TestARecordFromAnOldBackupDoesNotBringTheLegacySetBack(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "stale")
	r.migrate(hiveA, "0-preflight", "1-upsert")
	oldStatus := must(json.Marshal(map[string]any{"status": field(r.record(hiveA), "status")}))
	r.migrate(hiveA, "2-release", "3-adopt")

	check(hiveA.patch("AddonRollout", "scoper", r.recordName(), string(oldStatus), "status"))

	out := r.stops("NeedsConfirmation", r.deploy(hiveA)...)
	assert.Contains(t, out, "has lost the migration")
	assert.Nil(t, r.legacySet(hiveA))

	out = r.succeeds(r.step(hiveA, "rollback")...)
	assert.Contains(t, out, "on "+c.String()+" run:")
	assert.Nil(t, r.addonSet(hiveA))
}

func TestRollbackGetsOutOfTwoOwnersAndNoRecord(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "twoowners")
	legacyCopy := r.copyOfLegacySet()
	r.migrate(hiveA, phases[:4]...)

	hiveA.delete("AddonRollout", "scoper", r.recordName())
	hiveA.create(legacyCopy)

	out := r.stops("Drifted", r.deploy(hiveA)...)
	assert.Contains(t, out, "then roll back")

	out = r.succeeds(r.step(hiveA, "rollback")...)
	assert.Contains(t, out, "on "+c.String()+" run:")
	assert.Nil(t, r.addonSet(hiveA))

	r.succeeds(r.deploy(hiveA)...)
	assert.Equal(t, "Upsert", mode(r.legacySet(hiveA)))
}

// An Addon stays on the cluster when its set is deleted in Upsert mode. If a new set
// brought a different Addon, addon-operator would delete the namespaces that it lacks.
func TestAMissingAddonFormIsNotReplacedByAnotherWithoutConfirmation(t *testing.T) {
	t.Parallel()
	r, _ := deployed(t, "formless")
	r.migrate(hiveA, phases[:4]...)
	hiveA.delete("SelectorSyncSet", "", r.addonSet(hiveA).GetName())

	// A different Addon needs confirmation.
	federation := r.metadata["metricsFederation"]
	delete(r.metadata, "metricsFederation")
	r.commit()
	out := r.stops("NeedsConfirmation", r.deploy(hiveA)...)
	assert.Contains(t, out, "addon-formless.operator is missing")

	// The same Addon does not.
	r.metadata["metricsFederation"] = federation
	r.commit()
	r.succeeds(r.deploy(hiveA)...)
}

func TestAFormDeletedInMidRollbackStillLeavesAddons(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "impatient")
	r.migrate(hiveA, phases[:4]...)
	c.hibernate()
	r.timesOut(r.step(hiveA, "rollback"), "GateClosed:")

	hiveA.delete("SelectorSyncSet", "", r.addonSet(hiveA).GetName())
	c.wake()
	out := r.succeeds(r.step(hiveA, "rollback")...)

	assert.Contains(t, out, "on "+c.String()+" run:")
	assert.Equal(t, "PartlyRolledBack", r.phase(hiveA))
}

// The cluster keeps its entry for generation 1 of the deleted set. A new set starts at
// generation 1 too, so Hive would take it for one that the cluster already has.
func TestASetThatADeployCreatesAgainReachesAClusterThatSlept(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "again")
	c.hibernate()
	hiveA.delete("SelectorSyncSet", "", "addon-again")

	image := r.release()
	r.succeeds(r.deploy(hiveA)...)

	observedGeneration := field(c.entry("addon-again"), "observedGeneration")
	require.Greater(t, r.legacySet(hiveA).GetGeneration(), observedGeneration)
	c.wake()
	c.awaitImage(image)
}

func TestAnOldRemovalYieldsToALaterDeployThatStopped(t *testing.T) {
	t.Parallel()
	r, _ := deployed(t, "regret")
	metadata := r.metadata
	deletion := r.commitAddonDeletion()

	// The addon comes back, with a label that stops its deploy.
	r.metadata = metadata
	r.metadata["namespaceLabels"] = "{docs: example.com/addon}"
	r.commit()
	r.stops("Invalid", r.deploy(hiveA)...)

	r.stops("UnknownHistory", r.remove(r.id, "--head", deletion)...)
}
