//go:build e2e

package hive_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// In these tests something other than scoper writes a set or a record.

// revenant returns the legacy set as the old pipeline would create it again.
func (r *repo) revenant() *object {
	set := parse("{kind: SelectorSyncSet, metadata: {name: addon-%s}}", r.id)
	set.Object["spec"] = field(r.legacy(hiveA), "spec")
	return set
}

func TestALegacySetThatComesBackIsRolledBackTo(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "revenant")
	revenant := r.revenant()
	r.migrate(hiveA, phases[:4]...)
	hiveA.create(revenant)
	c.settle()
	assert.Contains(t, r.stops("Drifted", r.step(hiveA, "4-verify")...), "Do not delete it")
	r.stops("Drifted", r.deploy(hiveA)...)
	r.migrate(hiveA, "rollback")
	assert.Equal(t, "Upsert", mode(r.legacy(hiveA)))
}

func TestALostRecordDoesNotBringTheLegacySetBack(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "amnesia")
	r.migrate(hiveA, phases...)
	hiveA.delete("AddonRollout", "scoper", r.recordName())
	image := r.release()
	assert.Contains(t, r.stops("NeedsConfirmation", r.deploy(hiveA)...), "has lost the migration")
	r.succeeds(r.deploy(hiveA, r.confirm())...)
	c.awaitImage(image)
	assert.Nil(t, r.legacy(hiveA))
	r.migrate(hiveA, "4-verify")
}

func TestARecordFromAnOldBackupDoesNotBringTheLegacySetBack(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "stale")
	r.migrate(hiveA, phases[:2]...)
	old := must(json.Marshal(map[string]any{"status": field(r.record(hiveA), "status")}))
	r.migrate(hiveA, phases[2:4]...)
	check(hiveA.patch("AddonRollout", "scoper", r.recordName(), string(old), "status"))
	assert.Contains(t, r.stops("NeedsConfirmation", r.deploy(hiveA)...), "has lost the migration")
	assert.Nil(t, r.legacy(hiveA))
	assert.Contains(t, r.succeeds(r.step(hiveA, "rollback")...), "on "+c.String()+" run:")
	assert.Nil(t, r.form(hiveA))
}

func TestRollbackGetsOutOfTwoOwnersAndNoRecord(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "twoowners")
	revenant := r.revenant()
	r.migrate(hiveA, phases[:4]...)
	hiveA.delete("AddonRollout", "scoper", r.recordName())
	hiveA.create(revenant)
	assert.Contains(t, r.stops("Drifted", r.deploy(hiveA)...), "then roll back")
	assert.Contains(t, r.succeeds(r.step(hiveA, "rollback")...), "on "+c.String()+" run:")
	assert.Nil(t, r.form(hiveA))
	r.succeeds(r.deploy(hiveA)...)
	assert.Equal(t, "Upsert", mode(r.legacy(hiveA)))
}

// The Addon outlives a set in Upsert, and its operator deletes the namespaces that leave it.
func TestAMissingAddonFormIsNotReplacedByAnotherUnasked(t *testing.T) {
	t.Parallel()
	r, _ := deployed(t, "formless")
	r.migrate(hiveA, phases[:4]...)
	hiveA.delete("SelectorSyncSet", "", r.form(hiveA).GetName())
	federation := r.metadata["metricsFederation"]
	delete(r.metadata, "metricsFederation")
	r.commit()
	assert.Contains(t, r.stops("NeedsConfirmation", r.deploy(hiveA)...), "addon-formless.operator is missing")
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
	hiveA.delete("SelectorSyncSet", "", r.form(hiveA).GetName())
	c.wake()
	assert.Contains(t, r.succeeds(r.step(hiveA, "rollback")...), "on "+c.String()+" run:")
	assert.Equal(t, "PartlyRolledBack", r.phase(hiveA))
}

// The cluster keeps an entry for generation 1, which is where the new set starts.
func TestASetThatADeployCreatesAgainReachesAClusterThatSlept(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "again")
	c.hibernate()
	hiveA.delete("SelectorSyncSet", "", "addon-again")
	image := r.release()
	r.succeeds(r.deploy(hiveA)...)
	require.Greater(t, r.legacy(hiveA).GetGeneration(), field(c.entry("addon-again"), "observedGeneration"))
	c.wake()
	c.awaitImage(image)
}

func TestAnOldRemovalYieldsToALaterDeployThatStopped(t *testing.T) {
	t.Parallel()
	r, _ := deployed(t, "regret")
	metadata := r.metadata
	check(os.RemoveAll(filepath.Join(r.dir, "addons", r.folder)))
	r.write("addons/README.md", "No addon is left.\n")
	r.metadata = nil
	deleted := r.commit()

	r.metadata = metadata
	r.metadata["namespaceLabels"] = "{docs: example.com/addon}"
	r.commit()
	r.stops("Invalid", r.deploy(hiveA)...)
	r.stops("UnknownHistory", r.remove(r.id, "--head", deleted)...)
}
