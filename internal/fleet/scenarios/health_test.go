package scenarios

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/fleet/migrate"
	"scoper/internal/fleet/rollout"
	"scoper/internal/render"
	"scoper/internal/testutil/hivetest"
)

// gated is a world with health gates, whose first release has passed on a cluster of each shard.
type gated struct {
	*world
	first, second *hivetest.Cluster
	healthyImage  string
}

func gatedScenario(t *testing.T, test func(t *testing.T, w gated)) {
	scenario(t, func(t *testing.T, w *world) {
		w.withHealthGates()
		g := gated{
			world:        w,
			first:        w.guard(w.cluster(w.a, "one")),
			second:       w.guard(w.cluster(w.b, "two")),
			healthyImage: imageOf("oak", 0),
		}

		w.deploy(w.a).succeeds("healthily")
		w.deploy(w.b).succeeds("healthily")
		test(t, g)
	})
}

// underEitherOwner runs a test once before a migration of the shard a, and once after it.
func underEitherOwner(t *testing.T, test func(t *testing.T, w gated)) {
	t.Run("legacy", func(t *testing.T) { gatedScenario(t, test) })

	t.Run("migrated", func(t *testing.T) {
		gatedScenario(t, func(t *testing.T, w gated) {
			w.migrateUpTo(w.a, migrate.Finalize)
			test(t, w)
		})
	})
}

// requireKeptFromWaveTwo checks that head's release cannot get to the shard b.
func (w gated) requireKeptFromWaveTwo(reason rollout.Reason) {
	w.t.Helper()
	w.deploy(w.b).stops(reason)
	require.Equal(w.t, w.healthyImage, w.shardImage(w.b, "oak"))
}

// after makes a change to the fleet later, while the test goes on.
func (w *world) after(delay time.Duration, change func()) {
	timer := time.AfterFunc(delay, func() { w.fleet.Do(change) })
	w.t.Cleanup(func() { timer.Stop() })
}

func TestAHealthyReleaseSoaksBeforeTheNextWave(t *testing.T) {
	underEitherOwner(t, func(t *testing.T, w gated) {
		image := w.release("oak")
		w.requireKeptFromWaveTwo(rollout.EarlierWave)

		began := time.Now()
		w.deploy(w.a).succeeds("it has run healthily for 20s on 1 of 1 cluster")
		assert.Greater(t, time.Since(began), soak)

		w.deploy(w.b).succeeds()
		assert.Equal(t, image, w.shardImage(w.b, "oak"))
	})
}

func TestAnOldCSVThatKeepsRunningIsNoProof(t *testing.T) {
	underEitherOwner(t, func(_ *testing.T, w gated) {
		w.set(&w.first.HoldsUpgrades, true)
		w.release("oak")

		w.deploy(w.a).stops(rollout.Rejected, "it still has 1.0.0, not 1.2.0")
		w.requireKeptFromWaveTwo(rollout.Rejected)
	})
}

func TestAClusterSoaksFromItsOwnSync(t *testing.T) {
	gatedScenario(t, func(t *testing.T, w gated) {
		late := w.guard(w.cluster(w.a, "late"))
		w.settle()
		w.set(&late.Lags, true)
		w.after(soak, func() { late.Lags = false })

		// The version stays, so only Hive tells this release from the one before.
		w.setNamespaces("oak", "more")
		began := time.Now()
		w.deploy(w.a).succeeds("on 2 of 2 clusters")

		assert.Greater(t, time.Since(began), 2*soak)
	})
}

func TestALapseStartsTheSoakAgain(t *testing.T) {
	gatedScenario(t, func(t *testing.T, w gated) {
		const recovers = 15 * time.Second
		w.after(recovers-2*tickEvery, func() { w.first.IsSick = true })
		w.after(recovers, func() { w.first.IsSick = false })
		w.release("oak")

		began := time.Now()
		w.deploy(w.a).succeeds()
		assert.GreaterOrEqual(t, time.Since(began), recovers-tickEvery+soak)
	})
}

func TestClustersThatCanSayNothingAreNamedAndLeftOut(t *testing.T) {
	underEitherOwner(t, func(_ *testing.T, w gated) {
		sleeper := w.guard(w.cluster(w.a, "sleeper"))
		sick := w.guard(w.cluster(w.a, "sick"))
		w.settle()
		w.set(&sleeper.IsAsleep, true)
		w.set(&sick.IsSick, true)
		w.settle()

		w.release("oak")
		w.deploy(w.a).succeeds("on 1 of 3 clusters", "clusters/sleeper is hibernating", "clusters/sick was already unhealthy")
	})
}

func TestAPassNeedsOneHealthyCluster(t *testing.T) {
	tests := map[string]func(*hivetest.Cluster) *bool{
		"hibernating":       func(c *hivetest.Cluster) *bool { return &c.IsAsleep },
		"already unhealthy": func(c *hivetest.Cluster) *bool { return &c.IsSick },
	}

	for cause, flagOf := range tests {
		t.Run(cause, func(t *testing.T) {
			gatedScenario(t, func(t *testing.T, w gated) {
				w.set(flagOf(w.first), true)
				w.settle()
				image := w.release("oak")

				w.deploy(w.a).stops(rollout.NotHealthy, "no cluster has shown", cause)
				assert.Equal(t, image, w.shardImage(w.a, "oak"))
				w.requireKeptFromWaveTwo(rollout.EarlierWave)
			})
		})
	}
}

func TestMissingDataHaltsAndNeverRollsBack(t *testing.T) {
	tests := map[string]func(w gated) *bool{
		"a cluster is silent":  func(w gated) *bool { return &w.first.IsSilent },
		"the metrics are down": func(w gated) *bool { return &w.fleet.MetricsAreDown },
	}

	for name, flagOf := range tests {
		t.Run(name, func(t *testing.T) {
			underEitherOwner(t, func(t *testing.T, w gated) {
				w.guard(w.cluster(w.a, "healthy"))
				w.settle()
				w.set(flagOf(w), true)
				image := w.release("oak")

				w.deploy(w.a).stops(rollout.NoHealthData)
				assert.Equal(t, image, w.shardImage(w.a, "oak"))
				w.requireKeptFromWaveTwo(rollout.EarlierWave)

				w.set(flagOf(w), false)
				w.deploy(w.a).succeeds("on 2 of 2 clusters")
			})
		})
	}
}

func TestAWaveWithoutTheAddonProvesNothingAndLetsTheNextStart(t *testing.T) {
	scenario(t, func(_ *testing.T, w *world) {
		w.withHealthGates()
		w.cluster(w.b, "two")

		w.deploy(w.a).succeeds("proved nothing")
		w.deploy(w.b).succeeds("a has no cluster with the addon, so its soak proved nothing")
	})
}

func TestMaxUnhealthyToleratesThatMany(t *testing.T) {
	gatedScenario(t, func(_ *testing.T, w gated) {
		w.settings.Health.MaxUnhealthy = 1
		second, third := w.cluster(w.a, "second"), w.cluster(w.a, "third")
		w.settle()

		w.release("oak")
		w.after(tickEvery, func() { second.IsSick = true })
		w.deploy(w.a).succeeds("unhealthy, within maxUnhealthy: clusters/second")

		w.set(&second.IsSick, false)
		w.settle()
		w.release("oak")
		w.after(tickEvery, func() { second.IsSick, third.IsSick = true, true })
		w.deploy(w.a).stops(rollout.Rejected, "unhealthy on 2 of 3 clusters")
	})
}

func TestWithoutHealthGatesAnUnhealthyReleaseGoesEverywhere(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.installed()
		w.set(&w.fleet.MetricsAreDown, true)
		image := w.badRelease("oak")

		w.deploy(w.a).succeeds()
		w.deploy(w.b).succeeds()
		assert.Equal(t, image, w.shardImage(w.b, "oak"))
	})
}

// releaseThatBreaksMost commits one that makes three of the four clusters of the shard a sick.
func (w gated) releaseThatBreaksMost() {
	x, y, z := w.cluster(w.a, "x"), w.cluster(w.a, "y"), w.cluster(w.a, "z")
	w.settle()

	w.release("oak")
	w.after(2*tickEvery, func() { x.IsSick, y.IsSick, z.IsSick = true, true, true })
}

// cutShort ends a job in the middle of its soak.
func cutShort(job *rollout.Job) { job.Timeout = -soak / 2 }

func TestTheClustersThatAVersionHasBrokenDoNotExcuseItsNextRender(t *testing.T) {
	firstTries := map[string]func(w gated){
		"after a rollback": func(w gated) { w.deploy(w.a).stops(rollout.Rejected, "3 of 4") },
		"during the soak":  func(w gated) { w.deploy(w.a, cutShort).stops(rollout.Soaking) },
		"after a revert": func(w gated) {
			w.deploy(w.a).stops(rollout.Rejected)
			bad := w.addonsAt(w.head())["oak"]

			w.edit("oak", func(spec *render.Spec) { spec.IndexImage = w.healthyImage })
			w.deploy(w.a).succeeds()
			w.edit("oak", func(spec *render.Spec) { *spec = bad })
		},
	}

	for name, try := range firstTries {
		t.Run(name, func(t *testing.T) {
			gatedScenario(t, func(_ *testing.T, w gated) {
				w.releaseThatBreaksMost()
				try(w)

				w.edit("oak", func(spec *render.Spec) { spec.NamespaceLabels = map[string]string{"tier": "gold"} })
				w.deploy(w.a).stops(rollout.Rejected, "3 of 4")
				w.requireKeptFromWaveTwo(rollout.Rejected)
			})
		})
	}
}

func TestARevertReachesTheWaveThatBroke(t *testing.T) {
	gatedScenario(t, func(t *testing.T, w gated) {
		w.settings.Health.AutoRollback = false
		w.release("oak")
		w.deploy(w.a).succeeds()
		w.after(2*tickEvery, func() { w.second.IsSick = true })
		w.deploy(w.b).stops(rollout.UnhealthyRelease, "Fix or revert it in git")

		w.edit("oak", func(spec *render.Spec) { spec.IndexImage = w.healthyImage })
		w.deploy(w.a).succeeds()
		w.deploy(w.b).succeeds()
		assert.Equal(t, w.healthyImage, w.shardImage(w.b, "oak"))
	})
}

func TestAClusterThatWakesGetsTimeToUpgrade(t *testing.T) {
	gatedScenario(t, func(t *testing.T, w gated) {
		w.announceReconciler()
		w.release("oak")

		// It syncs, and hibernates before OLM has upgraded.
		w.set(&w.first.HoldsUpgrades, true)
		w.after(3*tickEvery, func() { w.first.IsAsleep = true })
		w.deploy(w.a).handsOver("hibernating")

		w.set(&w.first.IsAsleep, false)
		w.after(2*tickEvery, func() { w.first.HoldsUpgrades = false })
		time.Sleep(tickEvery + time.Second)
		w.reconcile(6)

		assert.Equal(t, rollout.SoakPassed, w.status(w.a, "oak").Soak.Result)
	})
}

func TestOneBadSampleRejectsNothing(t *testing.T) {
	gatedScenario(t, func(t *testing.T, w gated) {
		silent := w.cluster(w.a, "silent")
		w.settle()
		w.set(&silent.IsSilent, true)
		w.release("oak")
		w.deploy(w.a).stops(rollout.NoHealthData)

		w.set(&w.first.IsSick, true)
		time.Sleep(tickEvery + time.Millisecond)
		w.set(&w.first.IsSick, false)
		w.reconcile(3)

		assert.Equal(t, rollout.SoakRunning, w.status(w.a, "oak").Soak.Result)
	})
}

func TestAnOlderJobDoesNotPassForANewerReleaseThatHasFailed(t *testing.T) {
	gatedScenario(t, func(_ *testing.T, w gated) {
		passed := w.head()
		w.release("oak")
		skipped := w.head()
		w.badRelease("oak")
		w.deploy(w.a).stops(rollout.Rejected)

		w.deploy(w.a, at(skipped)).stops(rollout.UnhealthyRelease, "has overtaken this release")
		w.deploy(w.a, at(passed)).succeeds("nothing to do")
	})
}
