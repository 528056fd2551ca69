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
	for i, last := range allSteps {
		t.Run(last, func(t *testing.T) {
			t.Parallel()
			r, c := deployed(t, fmt.Sprintf("back%d", i))
			r.migrate(hiveA, allSteps[:i+1]...)
			if last != "2-release" { // what comes back is this release, and not the one that phase 2 backed up
				image := r.release()
				r.succeeds(r.deploy(hiveA)...)
				c.awaitImage(image)
			}
			image, adopted := c.image(), c.addon() != nil
			r.release() // in git, and never deployed

			out := r.succeeds(r.step(hiveA, "rollback")...)
			if adopted {
				assert.Contains(t, out, "partly rolled back")
				assert.Contains(t, out, "on "+c.String()+" run: kubectl delete addons.addons.managed.openshift.io "+r.id+" --cascade=orphan")
				assert.Equal(t, true, field(c.addon(), "spec", "pause"))
				assert.Equal(t, "Upsert", mode(r.legacy(hiveA)))
				r.migrate(hiveA, "rollback")
				assert.Equal(t, "PartlyRolledBack", r.phase(hiveA))
				r.stops("OutOfOrder", r.step(hiveA, "1-upsert")...)
				c.orphanAddon()
				r.succeeds(r.step(hiveA, "rollback", r.confirm())...)
			}

			assert.Equal(t, "Legacy", r.phase(hiveA))
			assert.Equal(t, "Sync", mode(r.legacy(hiveA)))
			assert.Nil(t, r.form(hiveA))
			assert.Nil(t, r.backup(hiveA))
			assert.Zero(t, c.owned())
			assert.Equal(t, image, c.image())
			r.migrate(hiveA, phases...) // and it can be tried again
		})
	}
}

func TestRollbackWaitsForAClusterThatSleptInSync(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "backsleep")
	r.migrate(hiveA, allSteps...)
	c.hibernate()
	r.timesOut(r.step(hiveA, "rollback", r.confirm()), "GateClosed:", c.String()+" (hibernating): Hive would still delete 1 resources")
	require.NotNil(t, r.form(hiveA))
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
	assert.Contains(t, r.succeeds(r.step(hiveA, "rollback", r.confirm())...), "on "+c.String()+" run:")
	r.release()
	r.succeeds(r.deploy(hiveA)...)
	c.wake()
}

func TestAConfirmedRollbackThatIsRunAgainStillListsTheAddons(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "backtwice")
	r.migrate(hiveA, phases[:4]...)
	p, rollback := r.intercept(), r.step(hiveA, "rollback", r.confirm())
	p.set(func(w http.ResponseWriter, request *http.Request) bool {
		broken := about("clustersyncs")(request) && r.phase(hiveA) == "PartlyRolledBack"
		if broken {
			w.WriteHeader(http.StatusForbidden)
		}
		return broken
	}, nil)
	r.stops("listing ClusterSyncs", rollback...)
	p.set(nil, nil)
	assert.Contains(t, r.succeeds(rollback...), "on "+c.String()+" run:")
	assert.Equal(t, "PartlyRolledBack", r.phase(hiveA))
}

func TestRollbackAfterReleaseStaysInUpsertUntilEveryClusterHasTheSet(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "backlate")
	r.migrate(hiveA, phases[:3]...)
	c.hibernate()
	r.timesOut(r.step(hiveA, "rollback"), "NotSynced:", c.String())
	r.release() // which would reach the generation of the entry that the cluster has kept
	assert.Contains(t, r.succeeds(r.deploy(hiveA)...), c.String()+" is hibernating")
	assert.Equal(t, "Upsert", mode(r.legacy(hiveA)))
	c.wake()
	r.migrate(hiveA, "rollback")
	assert.Equal(t, "Sync", mode(r.legacy(hiveA)))
}

func TestAClusterThatLosesItsLabelInUpsertIsRecorded(t *testing.T) {
	t.Parallel()
	r, c := deployed(t, "unlabelled")
	r.migrate(hiveA, "0-preflight", "1-upsert")
	c.patch(fmt.Sprintf("metadata: {labels: {%s: null}}", r.label()))
	assert.Contains(t, r.succeeds(r.step(hiveA, "2-release")...), c.String()+" lost its label")
	assert.Equal(t, []any{c.String()}, field(r.record(hiveA), "status", "migration", "leftBehind"))
	assert.Contains(t, r.succeeds(r.step(hiveA, "rollback")...), c.String()+" lost its label")
}
