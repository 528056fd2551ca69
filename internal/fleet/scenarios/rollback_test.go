package scenarios

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/migrate"
	"scoper/internal/fleet/rollout"
	"scoper/internal/render"
	"scoper/internal/testutil/hivetest"
)

func (w *world) assertNoTraceOfOperator(cluster *hivetest.Cluster) {
	w.fleet.Do(func() {
		assert.Empty(w.t, slices.Concat(cluster.List("Addon"), cluster.List("AddonInstance")))

		for _, kind := range []string{"Namespace", "CatalogSource", "NetworkPolicy", "OperatorGroup", "Subscription"} {
			for _, object := range cluster.List(kind) {
				text, err := object.MarshalJSON()
				require.NoError(w.t, err)
				assert.NotRegexp(w.t, "addon-operator|ownerReferences|grpcPodConfig|kubernetes.io/instance", string(text))
			}
		}
	})
}

func TestWithClusterAccessARollbackFinishesByItself(t *testing.T) {
	for _, last := range forward {
		t.Run(string(last), func(t *testing.T) {
			scenario(t, func(t *testing.T, w *world) {
				w.settings.ClusterAccess = true
				cluster := w.installed()
				before := w.liveSet(w.a, "addon-oak")
				w.migrateUpTo(w.a, last)
				w.release("oak")

				w.step(w.a, migrate.Rollback).succeeds()

				assert.Equal(t, rollout.Legacy, w.phase(w.a))
				assert.Equal(t, before.Object["spec"], w.liveSet(w.a, "addon-oak").Object["spec"])
				w.assertNoTraceOfOperator(cluster)
				w.fleet.Do(func() { assert.Empty(t, w.a.List("Secret")) })

				w.migrateUpTo(w.a, migrate.Verify)
			})
		})
	}
}

func TestAnAddonIsOrphanedOnlyOnceItHasPaused(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.settings.ClusterAccess = true
		cluster := w.installed()
		w.migrateUpTo(w.a, migrate.Verify)

		// It sleeps through the pause, so its Addon is active when it wakes.
		w.set(&cluster.IsAsleep, true)
		w.step(w.a, migrate.Rollback).stops(rollout.GateClosed)
		w.step(w.a, migrate.Rollback, confirmed).stops(rollout.ClusterUnreachable, "on clusters/one run:")

		w.set(&cluster.OperatorIsDown, true)
		w.set(&cluster.IsAsleep, false)
		w.step(w.a, migrate.Rollback, confirmed).stops(rollout.NotSynced, "yet to pause")
		require.NotNil(t, w.get(&cluster.Store, addonform.AddonRef("oak")))

		w.set(&cluster.OperatorIsDown, false)
		w.reconcile(4)
		assert.Equal(t, rollout.Legacy, w.phase(w.a))
		w.assertNoTraceOfOperator(cluster)
	})
}

func TestAPersonCanFinishWhatClusterAccessCannot(t *testing.T) {
	for reason, obstacle := range map[rollout.Reason]func(*world, *hivetest.Cluster) *bool{
		rollout.NoClusterAccess:    func(w *world, _ *hivetest.Cluster) *bool { return &w.a.HidesKubeconfigs },
		rollout.ClusterUnreachable: func(_ *world, c *hivetest.Cluster) *bool { return &c.RefusesConnections },
	} {
		scenario(t, func(t *testing.T, w *world) {
			w.settings.ClusterAccess = true
			cluster := w.installed()
			w.migrateUpTo(w.a, migrate.Verify)
			w.set(obstacle(w, cluster), true)

			w.step(w.a, migrate.Rollback, confirmed).stops(reason, "--cascade=orphan")

			w.orphanByHand(cluster, "oak")
			w.step(w.a, migrate.Rollback, confirmed).succeeds()
			assert.Equal(t, rollout.Legacy, w.phase(w.a))
		})
	}
}

func TestWithoutClusterAccessARollbackNeedsAPersonsWord(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		cluster := w.installed()
		w.migrateUpTo(w.a, migrate.Verify)

		// A confirmation that comes before the list of Addons cannot be about them.
		first := w.step(w.a, migrate.Rollback, confirmed).succeeds("partly rolled back", "on clusters/one run:", "grpcPodConfig")
		assert.Regexp(t, `kubectl patch .*"pause":true.* && kubectl wait .*condition=Paused.* && kubectl delete .*--cascade=orphan`, first.text())
		w.step(w.a, migrate.Rollback).succeeds("partly rolled back")
		w.step(w.a, migrate.Upsert).stops(rollout.OutOfOrder)
		w.reconcile(1)
		require.Equal(t, rollout.PartlyRolledBack, w.phase(w.a))

		// The history forgets the listing, and the record does not.
		for range 21 {
			w.deploy(w.a).succeeds()
		}
		w.orphanByHand(cluster, "oak")
		w.step(w.a, migrate.Rollback, confirmed).succeeds("rolled back: addon-oak is in Sync mode")

		w.migrateUpTo(w.a, migrate.Verify)
		w.step(w.a, migrate.Rollback, confirmed).succeeds("partly rolled back")
	})
}

func TestNoConfirmationPassesAClusterWhereHiveWouldDeleteTheAddon(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		cluster := w.installed()
		w.migrateUpTo(w.a, migrate.Finalize)
		w.set(&cluster.IsAsleep, true)

		w.step(w.a, migrate.Rollback, confirmed).stops(rollout.GateClosed, "Hive would still delete 1 resource")

		assert.NotNil(t, w.liveSet(w.a, "addon-oak.operator"))
	})
}

func TestARestoredSetStaysInUpsertUntilEveryClusterHasIt(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		cluster := w.installed()
		w.migrateUpTo(w.a, migrate.Release)
		w.set(&cluster.IsAsleep, true)

		w.step(w.a, migrate.Rollback).stops(rollout.NotSynced)
		assert.Equal(t, hive.Upsert, w.liveSet(w.a, "addon-oak").Mode())

		w.step(w.a, migrate.Rollback, confirmed).succeeds()
	})
}

func TestARollbackLeavesAnotherToolsAddonFormAlone(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.installed()
		w.migrateUpTo(w.a, migrate.Release)
		w.fleet.Do(func() { w.a.Put(extraSet("addon-oak.operator", "")) })

		w.step(w.a, migrate.Adopt).stops(rollout.OtherOwner)
		w.step(w.a, migrate.Rollback).stops(rollout.OtherOwner)

		assert.NotNil(t, w.liveSet(w.a, "addon-oak.operator"))
	})
}

func TestARollbackPassesTheGateForASetWithAnotherSelector(t *testing.T) {
	scenario(t, func(_ *testing.T, w *world) {
		w.installed()
		w.migrateUpTo(w.a, migrate.Release)

		stranger := w.guard(w.a.AddCluster("stranger", "other"))
		revenant := extraSet("addon-oak", "{apiVersion: v1, kind: Namespace, metadata: {name: oak}}")
		revenant.Object["spec"].(map[string]any)["clusterDeploymentSelector"] = map[string]any{}
		w.fleet.Do(func() { w.a.Put(revenant) })
		w.settle()

		w.set(&stranger.IsAsleep, true)
		w.step(w.a, migrate.Rollback).stops(rollout.GateClosed)
		w.set(&stranger.IsAsleep, false)
		w.step(w.a, migrate.Rollback).succeeds()
	})
}

func TestNoWordCoversAnAddonThatScoperCanSee(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.settings.ClusterAccess = true
		w.installed()
		w.migrateUpTo(w.a, migrate.Verify)

		w.onRequest(func(request hivetest.Request) error {
			if request.Verb == "delete" && request.Ref.Kind == "Addon" {
				return errors.New("a webhook denied the request")
			}
			return nil
		})

		w.step(w.a, migrate.Rollback).stops(rollout.ClusterUnreachable, "--cascade=orphan")
		w.step(w.a, migrate.Rollback, confirmed).stops(rollout.ClusterUnreachable, "a webhook denied")
		assert.Equal(t, rollout.PartlyRolledBack, w.phase(w.a))
	})
}

// moveNamespaceDuringRollback migrates oak and rolls it back. Meanwhile the namespace data
// leaves oak, and keeps its Addon's labels. Then elm moves in.
func (w *world) moveNamespaceDuringRollback() *hivetest.Cluster {
	w.addAddon("elm")
	w.setNamespaces("oak", "data")
	cluster := w.installed()
	w.migrateUpTo(w.a, migrate.Adopt)
	w.step(w.a, migrate.Rollback).succeeds()
	w.orphanByHand(cluster, "oak")

	w.setNamespaces("oak")
	w.deploy(w.a, confirmed).succeeds()
	w.step(w.a, migrate.Rollback, confirmed).succeeds()

	w.edit("elm", func(spec *render.Spec) { spec.Namespaces = []string{"elm", "data"} })
	w.deploy(w.a, of("elm")).succeeds()
	return cluster
}

func TestASecondMigrationDeletesNoNamespaceOfTheFirst(t *testing.T) {
	t.Run("without cluster access", func(t *testing.T) {
		scenario(t, func(_ *testing.T, w *world) {
			cluster := w.moveNamespaceDuringRollback()

			w.step(w.a, migrate.Preflight).succeeds("will need a confirmation")
			w.step(w.a, migrate.Upsert).stops(rollout.NeedsConfirmation, "Namespace data", "kubectl label namespace -l")

			w.unlabelByHand(cluster, "oak")
			w.step(w.a, migrate.Upsert, confirmed).succeeds()
			w.migrateUpTo(w.a, migrate.Verify)
		})
	})

	t.Run("with it", func(t *testing.T) {
		scenario(t, func(_ *testing.T, w *world) {
			w.moveNamespaceDuringRollback()

			w.settings.ClusterAccess = true
			w.migrateUpTo(w.a, migrate.Verify)
		})
	})

	t.Run("on a cluster that lacks the addon meanwhile", func(t *testing.T) {
		scenario(t, func(t *testing.T, w *world) {
			cluster := w.moveNamespaceDuringRollback()
			w.fleet.Do(func() { delete(cluster.Labels, "oak") })
			w.settle()
			w.fleet.Do(func() { cluster.Deleted = nil })

			w.settings.ClusterAccess = true
			w.step(w.a, migrate.Preflight).succeeds()
			w.set(&cluster.IsAsleep, true)
			w.step(w.a, migrate.Upsert).stops(rollout.NeedsConfirmation, "clusters/one (hibernating)")

			w.set(&cluster.IsAsleep, false)
			w.settle()
			w.migrateUpTo(w.a, migrate.Verify)

			w.fleet.Do(func() { cluster.Labels["oak"] = "true" })
			w.settle()
			assert.NotNil(t, w.get(&cluster.Store, addonform.AddonRef("oak")))
		})
	})

	t.Run("when the namespace leaves after its first step", func(t *testing.T) {
		scenario(t, func(_ *testing.T, w *world) {
			w.setNamespaces("oak", "data")
			cluster := w.installed()
			w.migrateUpTo(w.a, migrate.Adopt)
			w.step(w.a, migrate.Rollback).succeeds()
			w.orphanByHand(cluster, "oak")
			w.step(w.a, migrate.Rollback, confirmed).succeeds()

			w.migrateUpTo(w.a, migrate.Upsert)
			w.setNamespaces("oak")
			w.deploy(w.a, confirmed).succeeds("stays on the clusters")

			w.step(w.a, migrate.Release).stops(rollout.NeedsConfirmation, "Namespace data")
		})
	})
}
