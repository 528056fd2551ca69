//go:build e2e

package hive_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// These tests stay for good: a shard that a release has left in any phase must
// be safe in the hands of every later one. When one fails, change the code.

// releasedPhases gives the step that is due in each phase. Where it is empty, a
// rollback is under way, and has to end before the migration can begin again.
var releasedPhases = []struct{ name, next string }{
	{"Legacy", "0-preflight"},
	{"Checked", "1-upsert"},
	{"Upserting", "1-upsert"},
	{"Upserted", "2-release"},
	{"Releasing", "2-release"},
	{"Released", "3-adopt"},
	{"Adopting", "3-adopt"},
	{"Adopted", "4-verify"},
	{"Verified", "finalize"},
	{"Finalized", "finalize"},
	{"RollingBack", ""},
	{"Restored", ""},
	{"PartlyRolledBack", ""},
}

// Each phase is loaded onto both shards. hive-a goes forward, and hive-b back.
func TestEveryReleasedPhaseContinues(t *testing.T) {
	t.Parallel()
	for _, phase := range releasedPhases {
		t.Run(phase.name, func(t *testing.T) {
			t.Parallel()
			state := readReleasedState(phase.name)
			r, commits := releasedRepo(t, phase.name)
			require.Contains(t, commits, text(state.record, "status", "commit"))
			undeployed := r.release()

			forward := r.loadReleased(hiveA, state)
			back := r.loadReleased(hiveB, state)
			forward.guard()
			back.guard()

			r.rollBackReleased(back, state)

			steps := allSteps
			if phase.next == "" {
				r.stops("OutOfOrder", r.step(hiveA, "0-preflight")...)
				r.rollBackReleased(forward, state)
			} else {
				steps = allSteps[slices.Index(allSteps, phase.next):]
			}
			r.migrateReleased(forward, state, steps)

			r.succeeds(r.deploy(hiveA)...)
			forward.awaitImage(undeployed)
		})
	}
}

// migrateReleased runs the remaining steps, after which addon-operator must own
// the release that was last deployed.
func (r *repo) migrateReleased(c *cluster, state releasedState, steps []string) {
	r.t.Helper()
	if field(state.record, "spec", "paused") == true {
		r.stops("Paused", r.step(c.shard, steps[0])...)
		check(c.shard.patch("AddonRollout", "scoper", r.recordName(), "spec: {paused: false}"))
	}

	r.migrate(c.shard, steps...)

	assert.Equal(r.t, "Finalized", r.phase(c.shard))
	assert.Nil(r.t, r.legacySet(c.shard))
	assert.Equal(r.t, "Sync", mode(r.addonSet(c.shard)))
	assert.Equal(r.t, len(c.resources())-1, c.owned(), "all but the customer's data")
	assert.Equal(r.t, state.catalogImage(), c.image())
	r.assertKeepsHistory(c.shard, state)
}

// rollBackReleased rolls back to the end, after which the legacy set must be the
// one that was last deployed.
func (r *repo) rollBackReleased(c *cluster, state releasedState) {
	r.t.Helper()
	out := r.succeeds(r.step(c.shard, "rollback")...)

	if state.hasDeliveredAddon() {
		require.Equal(r.t, "PartlyRolledBack", r.phase(c.shard))
		assert.Contains(r.t, out, c.String())
		if c.addon() != nil {
			c.orphanAddon()
		}
		r.succeeds(r.step(c.shard, "rollback", r.confirm())...)
	}

	want := state.legacySet()
	check(unstructured.SetNestedField(want.Object, "Sync", "spec", "resourceApplyMode"))
	assert.Equal(r.t, field(want, "spec"), field(r.legacySet(c.shard), "spec"))
	assert.Equal(r.t, "Legacy", r.phase(c.shard))
	assert.Nil(r.t, r.addonSet(c.shard))
	assert.Nil(r.t, r.backup(c.shard))
	r.assertKeepsHistory(c.shard, state)
}

func (r *repo) assertKeepsHistory(s *shard, state releasedState) {
	r.t.Helper()
	released := items(state.record, "status", "history")
	today := items(r.record(s), "status", "history")

	require.GreaterOrEqual(r.t, len(today), len(released))
	for i, event := range released {
		assert.Subset(r.t, today[i].Object, event.Object)
	}
}

func TestAReleasedRemovalStillKeepsOlderPipelinesOut(t *testing.T) {
	t.Parallel()
	state := readReleasedState("Removed")
	r, commits := releasedRepo(t, "Removed")
	require.Equal(t, text(state.record, "status", "commit"), r.commitRemoval())
	c := r.loadReleased(hiveA, state)

	r.succeeds(r.deploy(hiveA, "--head", commits[1])...)
	assert.Equal(t, "Removed", r.phase(hiveA))
	assert.Nil(t, r.legacySet(hiveA))

	image := r.release()
	r.succeeds(r.deploy(hiveA)...)
	assert.Equal(t, "Legacy", r.phase(hiveA))
	assert.Equal(t, image, c.image())
	r.assertKeepsHistory(hiveA, state)
}
