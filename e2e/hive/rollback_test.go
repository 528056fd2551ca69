//go:build e2e

package hive_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRollbackFromEachPhase(t *testing.T) {
	t.Parallel()
	for i, lastStep := range allSteps {
		t.Run(lastStep, func(t *testing.T) {
			t.Parallel()
			r, c := deployed(t, fmt.Sprintf("back%d", i))
			r.migrate(hiveA, allSteps[:i+1]...)

			// The rollback must bring back the last deployed release, and not the one that
			// 2-release backed up. Right after that step, no deploy is possible.
			if lastStep != "2-release" {
				image := r.release()
				r.succeeds(r.deploy(hiveA)...)
				c.awaitImage(image)
			}
			deployedImage := c.image()
			adopted := c.addon() != nil

			// Nor must it bring a release that is in git and was never deployed.
			r.release()

			out := r.succeeds(r.step(hiveA, "rollback")...)

			// Once there is an Addon, the rollback stops halfway, until someone has deleted
			// that from the cluster and confirms so.
			if adopted {
				assert.Contains(t, out, "partly rolled back")
				assert.Contains(t, out, "on "+c.String()+" run:")
				assert.Equal(t, true, field(c.addon(), "spec", "pause"))
				assert.Equal(t, "Upsert", mode(r.legacySet(hiveA)))

				r.migrate(hiveA, "rollback")
				assert.Equal(t, "PartlyRolledBack", r.phase(hiveA))
				r.stops("OutOfOrder", r.step(hiveA, "1-upsert")...)

				c.runPrinted(out)
				r.succeeds(r.step(hiveA, "rollback", r.confirm())...)
			}

			assert.Equal(t, "Legacy", r.phase(hiveA))
			assert.Equal(t, "Sync", mode(r.legacySet(hiveA)))
			assert.Nil(t, r.addonSet(hiveA))
			assert.Nil(t, r.backup(hiveA))
			assert.Zero(t, c.owned())
			assert.Equal(t, deployedImage, c.image())

			// The migration can be tried again.
			r.migrate(hiveA, phases...)
		})
	}
}

func TestRollbackWaitsForAClusterThatSleptInSync(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "backsleep")
	r.migrate(hiveA, allSteps...)
	c.hibernate()

	r.timesOut(r.step(hiveA, "rollback", r.confirm()),
		"GateClosed:", c.String()+" (hibernating): Hive would still delete 1 resource")
	require.NotNil(t, r.addonSet(hiveA))
	r.stops("MigrationUnderWay", r.deploy(hiveA)...)

	c.wake()
	r.migrate(hiveA, "rollback")
	assert.Equal(t, "PartlyRolledBack", r.phase(hiveA))
}

func TestAConfirmedRollbackPassesASleeperThatHiveWillNotHarm(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "backgone")
	r.migrate(hiveA, phases[:4]...)
	c.hibernate()
	r.timesOut(r.step(hiveA, "rollback"), "GateClosed:", c.String())

	out := r.succeeds(r.step(hiveA, "rollback", r.confirm())...)
	assert.Contains(t, out, "on "+c.String()+" run:")

	// When the test ends, the cluster's guard checks that it lost nothing on waking.
	r.release()
	r.succeeds(r.deploy(hiveA)...)
	c.wake()
}

func TestAConfirmedRollbackThatIsRunAgainStillListsTheAddons(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "backtwice")
	r.migrate(hiveA, phases[:4]...)
	p := r.intercept()
	rollback := r.step(hiveA, "rollback", r.confirm())

	// The first run fails just after it has recorded the partial rollback.
	forbidLastList := func(w http.ResponseWriter, request *http.Request) bool {
		if about("clustersyncs")(request) && r.phase(hiveA) == "PartlyRolledBack" {
			w.WriteHeader(http.StatusForbidden)
			return true
		}
		return false
	}
	p.set(forbidLastList, nil)
	r.stops("listing ClusterSyncs", rollback...)

	p.set(nil, nil)
	out := r.succeeds(rollback...)

	assert.Contains(t, out, "on "+c.String()+" run:")
	assert.Equal(t, "PartlyRolledBack", r.phase(hiveA))
}

func TestRollbackAfterReleaseStaysInUpsertUntilEveryClusterHasTheSet(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "backlate")
	r.migrate(hiveA, "0-preflight", "1-upsert", "2-release")
	c.hibernate()
	r.timesOut(r.step(hiveA, "rollback"), "NotSynced:", c.String())

	// This release would bring the restored set to the generation of the entry that the
	// cluster has kept from the deleted one.
	r.release()
	out := r.succeeds(r.deploy(hiveA)...)
	assert.Contains(t, out, c.String()+" is hibernating")
	assert.Equal(t, "Upsert", mode(r.legacySet(hiveA)))

	c.wake()
	r.migrate(hiveA, "rollback")
	assert.Equal(t, "Sync", mode(r.legacySet(hiveA)))
}

func TestAClusterThatLosesItsLabelInUpsertIsRecorded(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "unlabelled")
	r.migrate(hiveA, "0-preflight", "1-upsert")
	c.unlabel()

	out := r.succeeds(r.step(hiveA, "2-release")...)
	assert.Contains(t, out, c.String()+" lost its label")
	assert.Equal(t, []any{c.String()}, field(r.record(hiveA), "status", "migration", "leftBehind"))

	out = r.succeeds(r.step(hiveA, "rollback")...)
	assert.Contains(t, out, c.String()+" lost its label")
}
