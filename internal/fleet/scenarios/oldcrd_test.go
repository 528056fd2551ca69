package scenarios

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/hive"
	"scoper/internal/config"
	"scoper/internal/fleet/migrate"
	"scoper/internal/fleet/rollout"
	"scoper/internal/testutil/hivetest"
)

const theFix = "kubectl apply -f deploy/crd.yaml"

// withOldCRD runs a test where the shard a has the CRD of dc1cb5f: once on a server that
// refuses unknown fields, and once on one that drops them.
func withOldCRD(t *testing.T, test func(t *testing.T, w *world)) {
	crd, err := os.ReadFile("../../../testdata/released/dc1cb5f/shards/crd.yaml")
	require.NoError(t, err)

	for _, isSilent := range []bool{false, true} {
		t.Run(fmt.Sprint("silent=", isSilent), func(t *testing.T) {
			scenario(t, func(t *testing.T, w *world) {
				w.fleet.Do(func() {
					w.a.InstallCRD(crd)
					w.a.IgnoresUnknownFields = isSilent
				})
				test(t, w)
			})
		})
	}
}

func TestDeploysAndMigrationsGoOnWithTheOldCRD(t *testing.T) {
	withOldCRD(t, func(_ *testing.T, w *world) {
		cluster := w.moveNamespaceDuringRollback()
		w.step(w.a, migrate.Preflight).succeeds()
		w.step(w.a, migrate.Upsert).stops(rollout.NeedsConfirmation, "Namespace data")

		w.unlabelByHand(cluster, "oak")
		w.step(w.a, migrate.Upsert, confirmed).succeeds()
		w.migrateUpTo(w.a, migrate.Finalize)
		w.release("oak")
		w.deploy(w.a).succeeds()
	})
}

func TestNewFeaturesRefuseTheOldCRD(t *testing.T) {
	withOldCRD(t, func(t *testing.T, w *world) {
		w.installed()
		before := w.liveSet(w.a, "addon-oak")
		w.release("oak")
		w.step(w.a, migrate.Preflight).succeeds()

		w.withHealthGates()
		w.deploy(w.a).stops(rollout.OldCRD, "health gates", theFix)
		w.settings.Health = nil

		w.settings.ClusterAccess = true
		w.step(w.a, migrate.Upsert).stops(rollout.OldCRD, "clusterAccess", theFix)
		w.settings.ClusterAccess = false
		assert.Equal(t, before, w.liveSet(w.a, "addon-oak"))

		w.migrateUpTo(w.a, migrate.Release)
		w.fleet.Do(func() {
			w.a.Put(parse(`
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: reconciler.stage, namespace: scoper}
spec: {holderIdentity: a reconciler, renewTime: "2100-01-01T00:00:00.000000Z"}`))
		})
		w.deploy(w.a).stops(rollout.OldCRD, "handover", theFix)

		// Where fields are dropped silently, the reconciler has none that a migration needs.
		if !w.a.IgnoresUnknownFields {
			report := w.reconcile(1)
			assert.True(t, report.Failed())
			assert.Contains(t, fmt.Sprint(report.Lines()), theFix)
			assert.Equal(t, rollout.Released, w.phase(w.a))
		}
	})
}

// asFirstRelease takes from oak's record the conditions that dc1cb5f did not write.
func (w *world) asFirstRelease() {
	w.fleet.Do(func() {
		w.a.Edit(recordRef("oak"), func(record *hive.Object) {
			status := record.Object["status"].(map[string]any)
			status["conditions"] = slices.DeleteFunc(status["conditions"].([]any), func(condition any) bool {
				return !slices.Contains([]any{"Ready", "Deployed", "Migrated", "Blocked"}, condition.(map[string]any)["type"])
			})
		})
	})
}

func TestARecordOfTheFirstReleaseIsReadByItsHistory(t *testing.T) {
	t.Run("a namespace may have left", func(t *testing.T) {
		scenario(t, func(t *testing.T, w *world) {
			w.moveNamespaceDuringRollback()
			w.asFirstRelease()

			w.migrateAll(config.UpToVerify)
			w.reconcile(2)
			assert.Equal(t, rollout.Legacy, w.phase(w.a))

			w.step(w.a, migrate.Preflight).succeeds()
			w.step(w.a, migrate.Upsert).stops(rollout.NeedsConfirmation, "any Namespace that has left")
		})
	})

	t.Run("the Addons were listed", func(t *testing.T) {
		scenario(t, func(_ *testing.T, w *world) {
			cluster := w.installed()
			w.migrateUpTo(w.a, migrate.Adopt)
			w.step(w.a, migrate.Rollback).succeeds()
			w.orphanByHand(cluster, "oak")
			w.asFirstRelease()

			w.step(w.a, migrate.Rollback, confirmed).succeeds("in Sync mode")
			w.migrateUpTo(w.a, migrate.Verify)
		})
	})

	t.Run("a rollback had begun", func(t *testing.T) {
		scenario(t, func(t *testing.T, w *world) {
			w.installed()
			w.migrateUpTo(w.a, migrate.Upsert)

			w.onRequest(func(request hivetest.Request) error {
				if request.Stores() && request.Ref.IsSelectorSyncSet() {
					return errors.New("the API server is busy")
				}
				return nil
			})
			require.Error(t, w.step(w.a, migrate.Rollback).err)
			w.onRequest(nil)
			w.asFirstRelease()

			w.reconcile(3)
			assert.Equal(t, rollout.Legacy, w.phase(w.a))
		})
	})

	t.Run("a person started it", func(t *testing.T) {
		scenario(t, func(t *testing.T, w *world) {
			w.installed()
			w.migrateUpTo(w.a, migrate.Upsert)
			w.asFirstRelease()

			w.reconcile(3)
			assert.Equal(t, rollout.Verified, w.phase(w.a))
		})
	})
}
