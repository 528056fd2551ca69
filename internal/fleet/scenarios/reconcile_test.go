package scenarios

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/hive"
	"scoper/internal/config"
	"scoper/internal/fleet/migrate"
	"scoper/internal/fleet/reconcile"
	"scoper/internal/fleet/rollout"
	"scoper/internal/render"
	"scoper/internal/testutil/hivetest"
)

func textOf(report reconcile.Report) string { return strings.Join(report.Lines(), "\n") }

// installMany deploys oak and count more addons to a cluster of each shard, and returns their ids.
func (w *world) installMany(count int) (ids []string, clusters []*hivetest.Cluster) {
	ids = []string{"oak"}
	for i := range count {
		ids = append(ids, fmt.Sprintf("pine-%d", i))
		w.addAddon(ids[i+1])
	}

	for _, shard := range []*hivetest.Shard{w.a, w.b} {
		clusters = append(clusters, w.guard(w.cluster(shard, "of-"+shard.Name)))
		for _, id := range ids {
			w.deploy(shard, of(id)).succeeds()
		}
	}

	w.settle()
	return ids, clusters
}

func (w *world) countPhases(shard *hivetest.Shard, ids []string) map[rollout.Phase]int {
	counts := map[rollout.Phase]int{}
	for _, id := range ids {
		counts[w.status(shard, id).Phase]++
	}
	return counts
}

func TestTheReconcilerMigratesAsFarAsUpToAllows(t *testing.T) {
	tests := map[config.UpTo]rollout.Phase{
		"":                  rollout.Checked,
		config.UpToVerify:   rollout.Verified,
		config.UpToFinalize: rollout.Finalized,
	}

	for upTo, want := range tests {
		t.Run(string(want), func(t *testing.T) {
			scenario(t, func(t *testing.T, w *world) {
				w.installMany(0)
				w.reconcile(2)
				assert.Equal(t, rollout.Legacy, w.phase(w.a), "git lists no migration")

				w.migrateAll(upTo)
				assert.Empty(t, w.reconcile(12).Lines())
				assert.Equal(t, want, w.phase(w.a))
				assert.Equal(t, want, w.phase(w.b))
			})
		})
	}
}

func TestAMigrationThatAPersonHasStartedGoesOnToVerify(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		cluster := w.installed()
		w.migrateAll("")
		w.step(w.a, migrate.Preflight).succeeds()

		w.set(&cluster.IsAsleep, true)
		w.step(w.a, migrate.Upsert).stops(rollout.GateClosed)
		assert.Contains(t, textOf(w.reconcile(3)), "waiting 1-upsert of oak in stage on a")

		w.set(&cluster.IsAsleep, false)
		w.reconcile(6)
		assert.Equal(t, rollout.Verified, w.phase(w.a))
		assert.Empty(t, w.status(w.a, "oak").Blocked())
		assert.Empty(t, w.status(w.a, "oak").Waiting())
	})
}

func TestAfterARollbackTheReconcilerWaitsForAPerson(t *testing.T) {
	for _, last := range []migrate.Step{migrate.Preflight, migrate.Upsert, migrate.Release, migrate.Verify} {
		t.Run(string(last), func(t *testing.T) {
			scenario(t, func(t *testing.T, w *world) {
				w.settings.ClusterAccess = true
				w.installed()
				w.migrateAll(config.UpToFinalize)
				w.migrateUpTo(w.a, last)
				w.step(w.a, migrate.Rollback).succeeds()

				// Neither a full history nor a preflight makes it forget.
				for range 25 {
					w.release("oak")
					w.deploy(w.a).succeeds()
				}
				w.reconcile(3)
				assert.Equal(t, rollout.Legacy, w.phase(w.a))
				w.step(w.a, migrate.Preflight).succeeds()
				w.reconcile(3)
				assert.Equal(t, rollout.Checked, w.phase(w.a))

				w.step(w.a, migrate.Upsert).succeeds()
				w.reconcile(8)
				assert.Equal(t, rollout.Finalized, w.phase(w.a))
			})
		})
	}
}

func TestTheReconcilerFinishesARollbackOnceAClusterWakes(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.settings.ClusterAccess = true
		cluster := w.installed()
		w.migrateUpTo(w.a, migrate.Verify)

		w.set(&cluster.IsAsleep, true)
		w.step(w.a, migrate.Rollback).stops(rollout.GateClosed)
		w.reconcile(3)
		assert.Equal(t, rollout.RollingBack, w.phase(w.a))

		w.set(&cluster.IsAsleep, false)
		w.reconcile(8)
		assert.Equal(t, rollout.Legacy, w.phase(w.a))
		w.assertNoTraceOfOperator(cluster)
	})
}

func TestOnlySoManyMigrationsAreUnderWay(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		ids, clusters := w.installMany(4)
		w.settings.MaxMigrations = 2
		w.migrateAll(config.UpToVerify)

		w.set(&clusters[0].Lags, true)
		assert.Contains(t, textOf(w.reconcile(4)), "maxMigrations")
		assert.Equal(t, map[rollout.Phase]int{rollout.Upserting: 2, rollout.Checked: 3}, w.countPhases(w.a, ids))
		assert.Equal(t, map[rollout.Phase]int{rollout.Checked: 5}, w.countPhases(w.b, ids), "its wave has not come")

		w.set(&clusters[0].Lags, false)
		w.reconcile(25)
		assert.Equal(t, map[rollout.Phase]int{rollout.Verified: 5}, w.countPhases(w.a, ids))
		assert.Equal(t, map[rollout.Phase]int{rollout.Verified: 5}, w.countPhases(w.b, ids))
	})
}

func TestAnAddonThatCannotBeMigratedIsListedAndHoldsUpNoOther(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.edit("oak", func(spec *render.Spec) { spec.StartingCSV = "oak.v1.0.0" })
		w.installMany(1)
		w.settings.MaxMigrations = 1
		w.migrateAll(config.UpToVerify)

		report := w.reconcile(12)
		assert.Regexp(t, "oak in stage on a, b: it cannot be migrated: .*startingCSV", textOf(report))
		assert.False(t, report.Failed())
		assert.Equal(t, rollout.Verified, w.status(w.b, "pine-0").Phase)

		requests := w.watchRequests()
		w.reconcile(1)
		assert.Empty(t, writesAmong(requests()), "the same refusal is not recorded again")
	})
}

func TestAnIdlePassWritesNothingAndAsksNothingPerAddon(t *testing.T) {
	requestsOf := func(addons int) (all []hivetest.Request) {
		scenario(t, func(t *testing.T, w *world) {
			w.withHealthGates()
			w.installMany(addons - 1)
			w.migrations = []config.Migration{{Addon: "oak", Environment: environment, UpTo: config.UpToVerify}}
			w.reconcile(12)

			requests := w.watchRequests()
			assert.Equal(t, "Nothing is due.", w.reconcile(1).Totals())
			all = requests()
		})
		return all
	}

	few, many := requestsOf(1), requestsOf(8)
	assert.Len(t, many, len(few))
	assert.Empty(t, writesAmong(many))
}

func TestADryRunPassStoresNothing(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.installMany(1)
		w.migrateAll(config.UpToVerify)
		requests := w.watchRequests()

		pass := w.pass()
		pass.Apply = false

		assert.Contains(t, textOf(pass.Run(context.Background())), "0-preflight of oak")
		assert.Empty(t, writesAmong(requests()))
	})
}

func TestAShardThatIsDownDelaysWorkAndLosesNone(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.installMany(0)
		w.migrateAll(config.UpToVerify)

		w.set(&w.b.IsDown, true)
		report := w.reconcile(6)
		assert.True(t, report.Failed())
		assert.Contains(t, textOf(report), "stage/b: connection refused")
		assert.Equal(t, rollout.Verified, w.phase(w.a))

		w.set(&w.b.IsDown, false)
		assert.False(t, w.reconcile(6).Failed())
		assert.Equal(t, rollout.Verified, w.phase(w.b))
	})
}

func TestTheReconcilerLeavesAloneWhatIsPaused(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.installMany(0)
		w.migrateAll(config.UpToVerify)
		w.settings.Shards[1].Paused = true
		w.fleet.Do(func() {
			w.a.Edit(recordRef("oak"), func(record *hive.Object) { record.Object["spec"].(map[string]any)["paused"] = true })
		})

		assert.Empty(t, w.reconcile(3).Lines())
		assert.Equal(t, rollout.Legacy, w.phase(w.a))
		assert.Equal(t, rollout.Legacy, w.phase(w.b))
	})
}

func TestTheReconcilerKeepsHealthCurrent(t *testing.T) {
	gatedScenario(t, func(t *testing.T, w gated) {
		w.reconcile(1)
		require.Equal(t, rollout.Healthy, w.status(w.a, "oak").Health)

		// Long after its soak, that is no fault of the release.
		w.set(&w.first.IsSick, true)
		w.reconcile(2)

		status := w.status(w.a, "oak")
		assert.Equal(t, rollout.Unhealthy, status.Health)
		assert.Empty(t, status.Rejected)
	})
}

func TestAPassDoesNotWaitForALiveJob(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.installed()
		w.migrateAll("")

		// The job stays in its first write to a set.
		proceed := make(chan struct{})
		w.onRequest(func(request hivetest.Request) error {
			if request.Stores() && request.Ref.IsSelectorSyncSet() {
				<-proceed
			}
			return nil
		})
		w.release("oak")
		w.inBackground(func(context.Context) { w.deploy(w.a) })
		w.settle()

		report := w.pass().Run(context.Background())
		close(proceed)

		assert.False(t, report.Failed())
		assert.True(t, slices.ContainsFunc(report.Actions, func(a reconcile.Action) bool { return a.State == rollout.Retry }))
		assert.NotEqual(t, rollout.Checked, w.phase(w.a))
	})
}

func TestAHaltedReleaseDoesNotHoldUpARollback(t *testing.T) {
	gatedScenario(t, func(t *testing.T, w gated) {
		w.settings.ClusterAccess = true
		w.settings.Health.AutoRollback = false
		sleeper := w.cluster(w.a, "sleeper")
		w.settle()
		w.migrateUpTo(w.a, migrate.Verify)
		w.badRelease("oak")
		w.deploy(w.a).stops(rollout.UnhealthyRelease)

		w.set(&sleeper.IsAsleep, true)
		w.step(w.a, migrate.Rollback, confirmed).stops(rollout.ClusterUnreachable)
		w.set(&sleeper.IsAsleep, false)
		w.reconcile(10)

		assert.Equal(t, rollout.Legacy, w.phase(w.a))
	})
}

func TestNobodyHasStartedTheMigrationOfAnAddonThatComesBack(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.cluster(w.a, "one")
		w.deploy(w.a).succeeds()
		w.settle()
		w.migrateAll(config.UpToPreflight)
		w.migrateUpTo(w.a, migrate.Finalize)

		w.commit(func(addons map[string]render.Spec) { delete(addons, "oak") })
		w.remove(w.a).succeeds()
		w.addAddon("oak")
		w.deploy(w.a).succeeds()
		w.reconcile(4)

		assert.Equal(t, rollout.Checked, w.phase(w.a))
	})
}

func TestAMigrationThatGitStopsBetweenOwnersIsReported(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.installed()
		w.migrateAll(config.UpToVerify)
		w.reconcile(1)

		w.onRequest(func(request hivetest.Request) error {
			if request.Stores() && request.Ref.Name == "addon-oak.operator" {
				return errors.New("the API server is busy")
			}
			return nil
		})
		require.True(t, w.reconcile(1).Failed())
		w.onRequest(nil)

		w.migrateAll(config.UpToPreflight)
		assert.Contains(t, textOf(w.reconcile(3)), "no set delivers the addon in phase Adopting")
		assert.Equal(t, rollout.MigrationUnderWay, w.row(w.a).BlockedBy)

		w.migrateAll(config.UpToVerify)
		w.reconcile(4)
		assert.Equal(t, rollout.Verified, w.phase(w.a))
	})
}
