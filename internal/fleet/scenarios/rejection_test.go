package scenarios

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/migrate"
	"scoper/internal/fleet/rollout"
	"scoper/internal/render"
)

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
		w.deploy(w.a).succeeds("has cleared the health gate here before")
		w.deploy(w.b).succeeds()

		// The one cluster that could prove the fix was unhealthy before it, and is healthy with it.
		fixed := w.release("oak")
		w.deploy(w.a).succeeds("healthily")
		w.deploy(w.b).succeeds("healthily")
		assert.Equal(t, fixed, w.shardImage(w.b, "oak"))
	})
}

func TestANewSoakEndsTheVerdictOnTheLastOne(t *testing.T) {
	nextDeploys := map[string]func(gated){
		"a confirmation": func(w gated) { w.deploy(w.a, confirmed) },
		"a fix": func(w gated) {
			w.release("oak")
			w.deploy(w.a)
		},
	}

	for name, deployNext := range nextDeploys {
		t.Run(name, func(t *testing.T) {
			gatedScenario(t, func(t *testing.T, w gated) {
				w.badRelease("oak")
				w.deploy(w.a).stops(rollout.Rejected)

				// The job is killed after it has taken the lease and recorded its intent.
				restart := w.crashAfter(2)
				deployNext(w)
				require.True(t, restart())

				status := w.status(w.a, "oak")
				require.Equal(t, rollout.SoakRunning, status.Soak.Result)
				assert.Empty(t, status.Blocked())
			})
		})
	}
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

func TestAFailureLateInTheSoakIsRolledBackByTheSameJob(t *testing.T) {
	gatedScenario(t, func(_ *testing.T, w gated) {
		w.settings.Health.Soak = "5m"
		w.release("oak")

		w.after(w.settings.Health.SoakTime()-settleTime, func() { w.first.IsSick = true })
		w.deploy(w.a).stops(rollout.Rejected)
	})
}

func TestToConfirmAReleaseIsToExcuseItForTheClustersThatAreUnhealthy(t *testing.T) {
	gatedScenario(t, func(_ *testing.T, w gated) {
		w.releaseThatBreaksMost()
		w.deploy(w.a).stops(rollout.Rejected)

		w.deploy(w.a, confirmed).succeeds("on 1 of 4 clusters", "clusters/x was already unhealthy")
		w.deploy(w.b).succeeds()
	})
}

func TestARollbackPassesOverWhatALaterWaveHasRejected(t *testing.T) {
	rejectOnB := func(w gated, commit string) {
		w.after(2*tickEvery, func() { w.second.IsSick = true })
		w.deploy(w.b, at(commit)).stops(rollout.Rejected)
	}
	tests := map[string]func(w gated, commit string){
		"before it": func(w gated, commit string) {
			w.deploy(w.a, cutShort).stops(rollout.Soaking)
			rejectOnB(w, commit)
			w.deploy(w.a).stops(rollout.Rejected)
		},
		"after it": func(w gated, commit string) {
			w.deploy(w.a).stops(rollout.Rejected)
			rejectOnB(w, commit)
		},
	}

	for name, failTwice := range tests {
		t.Run(name, func(t *testing.T) {
			gatedScenario(t, func(t *testing.T, w gated) {
				w.release("oak")
				first := w.head()
				w.deploy(w.a).succeeds()

				w.badRelease("oak")
				failTwice(w, first)
				assert.Equal(t, w.healthyImage, w.shardImage(w.a, "oak"))
			})
		})
	}
}

func TestPausingAShardDoesNotLiftItsRejection(t *testing.T) {
	gatedScenario(t, func(_ *testing.T, w gated) {
		w.badRelease("oak")
		w.deploy(w.a).stops(rollout.Rejected)

		w.settings.Shards[0].Paused = true
		w.requireKeptFromWaveTwo(rollout.Rejected)
	})
}
