package scenarios

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/migrate"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/status"
	"scoper/internal/render"
	"scoper/internal/testutil/hivetest"
)

// forward are the steps of a migration that is not rolled back.
var forward = append(migrate.Phases(), migrate.Finalize)

func TestEachStepIsRefusedBeforeItsTurnAndItsDryRunStoresNothing(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.settings.ClusterAccess = true
		w.step(w.a, migrate.Preflight).stops(rollout.OutOfOrder, "run its deploy first")
		w.installed()
		w.deploy(w.b).succeeds()
		w.step(w.b, migrate.Preflight).succeeds()
		w.step(w.b, migrate.Upsert).stops(rollout.EarlierWave)

		for i, step := range forward {
			for _, later := range forward[i+1:] {
				w.step(w.a, later).stops(rollout.OutOfOrder)
			}

			w.settle()
			requests := w.watchRequests()
			w.step(w.a, step, dryRun).succeeds("dry run")
			w.step(w.a, migrate.Rollback, dryRun).succeeds()
			assert.Empty(t, writesAmong(requests()), step)

			w.step(w.a, step).succeeds()
		}
		assert.Equal(t, hive.Sync, w.liveSet(w.a, "addon-oak.operator").Mode())
	})
}

// This control shows that the fleet in memory does lose what the safety check protects.
func TestWithoutTheGateASleepingClusterLosesEverything(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		cluster := w.cluster(w.a, "one")
		w.deploy(w.a).succeeds()
		w.set(&cluster.IsAsleep, true)

		inUpsert := w.liveSet(w.a, "addon-oak").WithMode(hive.Upsert)
		w.fleet.Do(func() { w.a.Put(inUpsert.Unstructured) })
		w.settle()
		w.fleet.Do(func() { w.a.Remove(inUpsert.Ref()) })
		w.set(&cluster.IsAsleep, false)
		w.settle()

		assert.Contains(t, w.deleted(cluster), hive.NamespaceRef("oak"))
	})
}

func TestASleepingClusterKeepsTheGateClosed(t *testing.T) {
	scenario(t, func(_ *testing.T, w *world) {
		cluster := w.installed()
		w.set(&cluster.IsAsleep, true)
		w.step(w.a, migrate.Preflight).succeeds()
		w.step(w.a, migrate.Upsert).stops(rollout.GateClosed, "Hive would still delete 5 resources")
		w.step(w.a, migrate.Release).stops(rollout.OutOfOrder)

		w.set(&cluster.IsAsleep, false)
		w.step(w.a, migrate.Upsert).succeeds()

		w.set(&cluster.IsAsleep, true)
		w.release("oak")
		w.deploy(w.a).succeeds()
		w.step(w.a, migrate.Release).stops(rollout.GateClosed, "it has generation")
	})
}

func TestTheGateIsReadAgainJustBeforeTheDelete(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.installed()
		w.migrateUpTo(w.a, migrate.Upsert)

		var late *hivetest.Cluster
		w.onRequest(func(request hivetest.Request) error {
			if request.Stores() && request.Ref.Kind == "Secret" && late == nil {
				late = w.a.AddCluster("late", "oak")
				w.set(&late.IsAsleep, true)
			}
			return nil
		})

		w.step(w.a, migrate.Release).stops(rollout.GateClosed, "clusters/late")
		assert.NotNil(t, w.liveSet(w.a, "addon-oak"))
		assert.Equal(t, rollout.Upserted, w.phase(w.a))
	})
}

func TestWhatStopsAMigration(t *testing.T) {
	put := func(object hive.Object) func(*world, *hivetest.Cluster) {
		return func(w *world, _ *hivetest.Cluster) { w.fleet.Do(func() { w.a.Put(object) }) }
	}

	tests := map[string]struct {
		change func(*world, *hivetest.Cluster)
		reason rollout.Reason
	}{
		"addon-operator is paused": {
			change: func(w *world, cluster *hivetest.Cluster) { w.set(&cluster.OperatorIsPaused, true) },
			reason: rollout.OperatorNotReady,
		},
		"startingCSV": {
			change: func(w *world, _ *hivetest.Cluster) {
				w.edit("oak", func(spec *render.Spec) { spec.StartingCSV = "oak-operator.v1.0.0" })
				w.deploy(w.a).succeeds()
			},
			reason: rollout.Unsupported,
		},
		"also delivers Namespace oak": {
			change: put(extraSet("neighbour", "{apiVersion: v1, kind: Namespace, metadata: {name: oak}}")),
			reason: rollout.OtherOwner,
		},
		"this migration did not create it": {
			change: put(extraSet("addon-oak.operator", "")),
			reason: rollout.OtherOwner,
		},
		"not as scoper left it": {
			change: func(w *world, _ *hivetest.Cluster) {
				w.fleet.Do(func() {
					w.a.Edit(hive.SelectorSyncSetRef("addon-oak"), func(set *hive.Object) {
						set.Object["spec"].(map[string]any)["applyBehavior"] = "CreateOnly"
					})
				})
			},
			reason: rollout.Drifted,
		},
		"InstallPlan oak/install-1 is in RequiresApproval": {
			change: func(w *world, cluster *hivetest.Cluster) { w.set(&cluster.AwaitsApproval, true) },
			reason: rollout.PendingApproval,
		},
		"deploy/cluster-access.yaml": {
			change: func(w *world, _ *hivetest.Cluster) { w.set(&w.a.HidesKubeconfigs, true) },
			reason: rollout.NoClusterAccess,
		},
		"clusters/one: connection refused": {
			change: func(w *world, cluster *hivetest.Cluster) { w.set(&cluster.RefusesConnections, true) },
			reason: rollout.ClusterUnreachable,
		},
	}

	// The preflight's checks hold up to the step that deletes.
	for want, test := range tests {
		for i, step := range forward[:3] {
			t.Run(fmt.Sprint(step, " ", want), func(t *testing.T) {
				scenario(t, func(t *testing.T, w *world) {
					w.settings.ClusterAccess = true
					cluster := w.installed()
					if i > 0 {
						w.migrateUpTo(w.a, forward[i-1])
					}
					before := w.phase(w.a)
					test.change(w, cluster)
					w.settle()

					w.step(w.a, step, confirmed).stops(test.reason, want)

					assert.Equal(t, before, w.phase(w.a))
				})
			})
		}
	}
}

func TestWithoutClusterAccessThePreflightWarnsOfInstallPlans(t *testing.T) {
	scenario(t, func(_ *testing.T, w *world) {
		w.edit("oak", func(spec *render.Spec) { spec.ManualApproval = true })
		cluster := w.installed()
		w.set(&cluster.AwaitsApproval, true)
		w.release("oak")
		w.deploy(w.a).succeeds()
		w.settle()

		w.step(w.a, migrate.Preflight).succeeds("RequiresApproval", "4-verify may not pass on clusters/one: it still has 1.0.0")

		w.migrateUpTo(w.a, migrate.Adopt)
		w.step(w.a, migrate.Verify).stops(rollout.NotHealthy, "AddonInstallPlanPending")
	})
}

func TestVerifyAndFinalizeNeedAHealthySampleFromEveryCluster(t *testing.T) {
	scenario(t, func(_ *testing.T, w *world) {
		cluster := w.installed()
		w.migrateUpTo(w.a, migrate.Adopt)

		for _, step := range []migrate.Step{migrate.Verify, migrate.Finalize} {
			for want, flag := range map[string]*bool{
				"no series":     &cluster.IsSilent,
				"(UnreadyCSV)":  &cluster.IsSick,
				"(hibernating)": &cluster.IsAsleep,
			} {
				w.set(flag, true)
				w.settle()
				w.step(w.a, step, confirmed).stops(rollout.NotHealthy, want)
				w.set(flag, false)
			}
			w.step(w.a, step).succeeds()
		}
	})
}

func TestVerifyProvesThatTheUIDsAreTheSame(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.settings.ClusterAccess = true
		w.installed()
		sleeper := w.cluster(w.a, "sleeper")
		w.settle()

		// Those of a cluster that sleeps are read when it wakes, and before anything is deleted.
		w.set(&sleeper.IsAsleep, true)
		w.step(w.a, migrate.Preflight).succeeds()
		w.step(w.a, migrate.Upsert).stops(rollout.GateClosed)
		assert.Equal(t, 1, w.status(w.a, "oak").Migration.UIDsRecorded)

		w.set(&sleeper.IsAsleep, false)
		w.settle()
		w.set(&sleeper.IsAsleep, true)
		w.step(w.a, migrate.Upsert).stops(rollout.ClusterUnreachable, "clusters/sleeper")
		w.set(&sleeper.IsAsleep, false)

		w.migrateUpTo(w.a, migrate.Adopt)
		w.settle()
		w.step(w.a, migrate.Verify, dryRun).succeeds("10 objects on 2 clusters kept their UIDs")

		// addon-operator installs anew what is deleted, and is as healthy as before.
		w.fleet.Do(func() { sleeper.Delete(hive.NamespaceRef("oak")) })
		w.settle()

		w.step(w.a, migrate.Verify, confirmed).stops(rollout.Replaced, "clusters/sleeper: Namespace oak has another UID")
		w.reconcile(2)
		w.step(w.a, migrate.Verify).stops(rollout.Replaced)
		w.step(w.a, migrate.Verify, confirmed).succeeds("not every UID was kept")
	})
}

func TestLostUIDsProveNothing(t *testing.T) {
	scenario(t, func(_ *testing.T, w *world) {
		w.settings.ClusterAccess = true
		w.installed()
		w.migrateUpTo(w.a, migrate.Adopt)
		w.fleet.Do(func() { w.a.Remove(hive.SecretRef("scoper", "oak.stage.uids")) })

		w.step(w.a, migrate.Verify).stops(rollout.Replaced, "missing or damaged")
	})
}

func TestReleasesDuringAMigration(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.installed()
		refusesEdit := func(reason rollout.Reason, change func(*render.Spec)) {
			original := w.addonsAt(w.head())["oak"]
			w.edit("oak", change)
			w.deploy(w.a, confirmed).stops(reason)
			w.edit("oak", func(spec *render.Spec) { *spec = original })
		}

		w.migrateUpTo(w.a, migrate.Upsert)
		refusesEdit(rollout.MigrationUnderWay, func(spec *render.Spec) { spec.Label = "other" })
		w.deploy(w.a).succeeds()
		assert.Equal(t, hive.Upsert, w.liveSet(w.a, "addon-oak").Mode())

		w.step(w.a, migrate.Release).succeeds()
		w.deploy(w.a, confirmed).stops(rollout.MigrationUnderWay)
		require.Nil(t, w.liveSet(w.a, "addon-oak"))

		w.step(w.a, migrate.Adopt).succeeds()
		refusesEdit(rollout.Unsupported, func(spec *render.Spec) { spec.InstallMode = "AllNamespaces" })

		w.fleet.Do(func() { w.a.Put(extraSet("neighbour", "{apiVersion: v1, kind: Namespace, metadata: {name: theirs}}")) })
		refusesEdit(rollout.OtherOwner, func(spec *render.Spec) { spec.Namespaces = []string{"oak", "theirs"} })

		w.fleet.Do(func() { w.a.Put(extraSet("addon-oak", "")) })
		w.deploy(w.a, confirmed).stops(rollout.Drifted, "Do not delete it")
		w.step(w.a, migrate.Verify).stops(rollout.Drifted, "Do not delete it")
	})
}

func TestNothingIsMadeFromALostBackup(t *testing.T) {
	scenario(t, func(_ *testing.T, w *world) {
		w.installed()
		w.migrateUpTo(w.a, migrate.Release)
		w.fleet.Do(func() { w.a.Remove(hive.SecretRef("scoper", "oak.stage.backup")) })

		w.step(w.a, migrate.Adopt).stops(rollout.BadBackup)
		w.step(w.a, migrate.Rollback).stops(rollout.BadBackup)
	})
}

func TestAJobKilledAfterAnyWriteEndsTheSameWhenRunAgain(t *testing.T) {
	for writes, anyCrashed := 1, true; anyCrashed; writes++ {
		anyCrashed = false

		scenario(t, func(t *testing.T, w *world) {
			w.settings.ClusterAccess = true
			w.withHealthGates()
			cluster := w.installed()
			killAndRerun := func(job func() outcome) outcome {
				restart := w.crashAfter(writes)
				job()
				anyCrashed = restart() || anyCrashed
				return job()
			}

			for _, step := range forward {
				killAndRerun(func() outcome { return w.step(w.a, step) }).succeeds()
			}
			image := w.release("oak")
			killAndRerun(func() outcome { return w.deploy(w.a) }).succeeds()

			w.badRelease("oak")
			killAndRerun(func() outcome { return w.deploy(w.a) }).stops(rollout.Rejected)
			killAndRerun(func() outcome { return w.step(w.a, migrate.Rollback) }).succeeds()

			assert.Equal(t, rollout.Legacy, w.phase(w.a))
			assert.Equal(t, image, w.shardImage(w.a, "oak"))
			w.assertNoTraceOfOperator(cluster)
		})
	}
}

func TestALegacySetThatIsBackFailsTheFleetWhateverHeadHas(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		shortfalls := func() []status.Shortfall {
			return status.Read(t.Context(), w.fleet, w.reconcilerHead().Shards[:1], status.NoRefresh).Shortfalls()
		}

		w.installed()
		legacy := hive.WithoutServerFields(w.liveSet(w.a, "addon-oak").Unstructured)
		w.migrateUpTo(w.a, migrate.Verify)
		w.release("oak")
		require.Empty(t, shortfalls())

		w.fleet.Do(func() { w.a.Put(legacy) })
		require.Len(t, shortfalls(), 1)
		assert.Equal(t, "edited on the shard", shortfalls()[0].What)
	})
}
