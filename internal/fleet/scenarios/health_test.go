package scenarios

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/hive"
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

func TestAnUnhealthyReleaseIsRolledBack(t *testing.T) {
	underEitherOwner(t, func(t *testing.T, w gated) {
		image := w.badRelease("oak")
		commit := w.head()

		w.deploy(w.a).stops(rollout.Rejected, "clusters/one", "OLM does not downgrade", "git revert -m 1 "+commit[:12])

		assert.Equal(t, w.healthyImage, w.shardImage(w.a, "oak"))
		assert.Equal(t, commit, w.status(w.a, "oak").Commit)
		require.Len(t, w.comments[commit], 1)
		assert.Contains(t, w.comments[commit][0], "git revert -m 1 "+commit[:12])
		assert.Contains(t, w.comments[commit][0], "OLM does not downgrade")

		// A later commit with the same render is the same release.
		w.addAddon("elm")
		w.deploy(w.a).stops(rollout.Rejected)
		w.requireKeptFromWaveTwo(rollout.Rejected)
		assert.Equal(t, w.healthyImage, w.shardImage(w.a, "oak"))
		assert.Len(t, w.comments, 1)

		w.guard(w.cluster(w.a, "new"))
		w.settle()
		w.deploy(w.a, confirmed).stops(rollout.UnhealthyRelease, "a person has confirmed it")
		assert.Equal(t, image, w.shardImage(w.a, "oak"))
		w.requireKeptFromWaveTwo(rollout.EarlierWave)
	})
}

func TestARevertOrAFixGoesThroughAfterARollback(t *testing.T) {
	gatedScenario(t, func(t *testing.T, w gated) {
		w.badRelease("oak")
		w.deploy(w.a).stops(rollout.Rejected)

		w.edit("oak", func(spec *render.Spec) { spec.IndexImage = w.healthyImage })
		w.deploy(w.a).succeeds("the release that last cleared the health gate")
		w.deploy(w.b).succeeds()

		// The one cluster that could prove the fix was unhealthy before it, and is healthy with it.
		fixed := w.release("oak")
		w.deploy(w.a).succeeds("healthily")
		w.deploy(w.b).succeeds("healthily")
		assert.Equal(t, fixed, w.shardImage(w.b, "oak"))
	})
}

func TestAReleaseThatFailsInALaterWaveLeavesEveryShard(t *testing.T) {
	gatedScenario(t, func(t *testing.T, w gated) {
		w.release("oak")
		w.deploy(w.a).succeeds()

		w.after(2*tickEvery, func() { w.second.IsSick = true })
		w.deploy(w.b).stops(rollout.Rejected, "on a: Rejected")

		assert.Equal(t, w.healthyImage, w.shardImage(w.a, "oak"))
		assert.Equal(t, w.healthyImage, w.shardImage(w.b, "oak"))
		assert.Len(t, w.comments[w.head()], 1)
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

func TestWhereARollbackCouldDoHarmTheReleaseHalts(t *testing.T) {
	tests := map[string]func(w gated){
		"autoRollback is off":              func(w gated) { w.settings.Health.AutoRollback = false },
		"a migration is in phase Upserted": func(w gated) { w.migrateUpTo(w.a, migrate.Upsert) },
		"Namespace more would leave":       func(w gated) { w.setNamespaces("oak", "more") },
		"SelectorSyncSet extra would be deleted": func(w gated) {
			w.setExtras("oak", extraSet("extra", settingsOf("new")))
		},
		"cannot come back by itself (BadBackup": func(w gated) {
			w.fleet.Do(func() { w.a.Remove(hive.SecretRef("scoper", "oak.stage.renders")) })
		},
		"no sample shows that those clusters were healthy before": func(w gated) {
			w.set(&w.first.IsSilent, true)
			w.settle()
			w.after(tickEvery, func() { w.first.IsSilent = false })
		},
	}

	for obstacle, prepare := range tests {
		t.Run(obstacle, func(t *testing.T) {
			gatedScenario(t, func(t *testing.T, w gated) {
				prepare(w)
				image := w.badRelease("oak")

				w.deploy(w.a).stops(rollout.UnhealthyRelease, obstacle)

				assert.Equal(t, image, w.shardImage(w.a, "oak"))
				w.requireKeptFromWaveTwo(rollout.EarlierWave)
			})
		})
	}
}

func TestAnAddonThatIsMigratedIsNotRolledBackPastANamespace(t *testing.T) {
	gatedScenario(t, func(t *testing.T, w gated) {
		w.migrateUpTo(w.a, migrate.Verify)
		w.setNamespaces("oak", "more")
		w.badRelease("oak")

		w.deploy(w.a).stops(rollout.UnhealthyRelease, "it would delete something")
		assert.NotNil(t, w.get(&w.first.Store, hive.NamespaceRef("more")))
	})
}

func TestTheFirstGatedReleaseHasNothingToGoBackTo(t *testing.T) {
	scenario(t, func(_ *testing.T, w *world) {
		w.installed()
		w.withHealthGates()
		w.badRelease("oak")

		w.deploy(w.a).stops(rollout.UnhealthyRelease, "no earlier release has passed")
	})
}

func TestACommentThatFailsIsPostedByTheReconciler(t *testing.T) {
	gatedScenario(t, func(t *testing.T, w gated) {
		w.commentErr = errors.New("GitLab is down")
		w.badRelease("oak")
		w.deploy(w.a).stops(rollout.Rejected, "GitLab is down")

		w.commentErr = nil
		w.reconcile(3)
		assert.Len(t, w.comments[w.head()], 1)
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
