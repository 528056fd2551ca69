package scenarios

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/fleet/deploy"
	"scoper/internal/fleet/migrate"
	"scoper/internal/fleet/rollout"
	"scoper/internal/render"
	"scoper/internal/testutil/hivetest"
)

// betweenOwners takes oak to where a release has to wait, and commits one.
func (w *world) betweenOwners() (image string) {
	w.installed()
	w.migrateUpTo(w.a, migrate.Release)
	return w.release("oak")
}

func TestAReleaseBetweenOwnersIsHandedOverAndRolledOutWaveByWave(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.withHealthGates()
		w.guard(w.cluster(w.b, "two"))
		w.announceReconciler()
		image := w.betweenOwners()

		w.deploy(w.a).handsOver("MigrationUnderWay")
		w.deploy(w.b).handsOver("a has handed its release over")

		handover := w.status(w.a, "oak").Handover
		require.NotNil(t, handover)
		assert.Equal(t, w.head(), handover.Commit)
		assert.Equal(t, deploy.Digest(w.addonsAt(w.head())["oak"].Objects()), handover.RenderDigest)

		w.reconcile(2)
		assert.Equal(t, image, w.shardImage(w.a, "oak"))
		assert.Empty(t, w.shardImage(w.b, "oak"), "the first wave has not soaked")

		assert.Empty(t, w.reconcile(10).Lines())
		assert.Equal(t, image, w.shardImage(w.b, "oak"))
		assert.Equal(t, rollout.Verified, w.phase(w.a))
		assert.Nil(t, w.status(w.a, "oak").Handover)
		assert.Nil(t, w.status(w.b, "oak").Handover)

		// The next pipeline selects the deploy again, and finds it done.
		began := time.Now()
		w.deploy(w.a).succeeds()
		w.deploy(w.b).succeeds()
		assert.Less(t, time.Since(began), soak)
	})
}

func TestWithoutALiveReconcilerAJobFailsAndNothingIsRolledOut(t *testing.T) {
	tests := map[string]func(w *world){
		"there has been none": func(*world) {},
		"a single pass":       func(w *world) { w.reconcile(1) },
		"it has stood down": func(w *world) {
			w.announceReconciler()
			w.pass().StandDown(context.Background())
		},
		"it has died": func(w *world) {
			pass := w.pass()
			pass.AliveFor = time.Minute
			pass.Run(context.Background())
			time.Sleep(2 * time.Minute)
		},
	}

	for name, prepare := range tests {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(t *testing.T, w *world) {
				prepare(w)
				w.betweenOwners()

				w.deploy(w.a).stops(rollout.MigrationUnderWay)
				assert.Equal(t, w.head(), w.status(w.a, "oak").PendingCommit)

				w.reconcile(5)
				assert.Equal(t, rollout.Verified, w.phase(w.a))
				assert.Equal(t, imageOf("oak", 0), w.shardImage(w.a, "oak"))
			})
		})
	}
}

func TestAJobThatCannotRecordItsHandoverFails(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.announceReconciler()
		w.betweenOwners()

		w.onRequest(func(request hivetest.Request) error {
			if request.Stores() && request.Ref.Kind == rollout.Kind().Kind {
				return errors.New("etcd is full")
			}
			return nil
		})

		result := w.deploy(w.a)
		require.ErrorContains(t, result.err, "etcd is full")
		assert.Empty(t, result.UnderWay)
	})
}

func TestAJobHandsOverAtItsTimeoutWhatOnlyNeedsTime(t *testing.T) {
	gatedScenario(t, func(t *testing.T, w gated) {
		w.announceReconciler()
		w.set(&w.first.IsAsleep, true)
		image := w.release("oak")

		w.deploy(w.a).handsOver("hibernating")
		w.deploy(w.b).handsOver()
		w.reconcile(10)
		assert.Equal(t, w.healthyImage, w.shardImage(w.b, "oak"))

		w.set(&w.first.IsAsleep, false)
		assert.Empty(t, w.reconcile(15).Lines())
		assert.Equal(t, image, w.shardImage(w.b, "oak"))
	})
}

func TestWhatNeedsAPersonIsNeverHandedOver(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.setNamespaces("oak", "data")
		w.installed()
		w.announceReconciler()

		w.setNamespaces("oak")
		w.deploy(w.a).stops(rollout.NeedsConfirmation)
		assert.Nil(t, w.status(w.a, "oak").Handover)
		w.reconcile(3)
	})
}

// The job cannot see what the release would destroy, since there is no set to compare it with.
func TestTheReconcilerConfirmsNothingThatWasHandedOver(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.setNamespaces("oak", "data")
		w.announceReconciler()
		w.betweenOwners()
		w.setNamespaces("oak")
		w.deploy(w.a, confirmed).handsOver()

		report := w.reconcile(6)
		assert.Contains(t, textOf(report), "NeedsConfirmation")
		assert.Equal(t, rollout.NeedsConfirmation, w.status(w.a, "oak").BlockedBy())
	})
}

func TestTheReconcilerRollsOutOnlyWhatWasHandedOver(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.announceReconciler()
		w.betweenOwners()
		earlier := w.head()
		submitted := w.release("oak")

		w.deploy(w.a).handsOver()
		w.deploy(w.a, at(earlier)).handsOver()
		w.release("oak")

		w.reconcile(6)
		assert.Equal(t, submitted, w.shardImage(w.a, "oak"))
	})
}

func TestAHandoverThatRendersOtherwiseIsRefused(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.announceReconciler()
		w.betweenOwners()
		w.deploy(w.a).handsOver()

		spec := w.addonsAt(w.head())["oak"]
		spec.DefaultChannel = "other"
		w.addonsAt(w.head())["oak"] = spec

		assert.Contains(t, textOf(w.reconcile(4)), "renders otherwise here")
		assert.Equal(t, imageOf("oak", 0), w.shardImage(w.a, "oak"))
	})
}

func TestTheReconcilerRollsBackWhatWasHandedOver(t *testing.T) {
	gatedScenario(t, func(t *testing.T, w gated) {
		w.announceReconciler()
		w.migrateUpTo(w.a, migrate.Release)
		w.badRelease("oak")
		w.deploy(w.a).handsOver()
		w.deploy(w.b).handsOver()

		w.reconcile(15)

		for _, shard := range []*hivetest.Shard{w.a, w.b} {
			assert.Equal(t, w.healthyImage, w.shardImage(shard, "oak"))
			assert.Nil(t, w.status(shard, "oak").Handover)
		}
		assert.Len(t, w.comments[w.head()], 1)

		w.edit("oak", func(spec *render.Spec) { spec.IndexImage = w.healthyImage })
		w.deploy(w.a).succeeds()
	})
}

func TestAHandoverEndsOnceAnEarlierWaveHasGoneOnWithoutIt(t *testing.T) {
	gatedScenario(t, func(t *testing.T, w gated) {
		w.announceReconciler()
		w.set(&w.first.IsAsleep, true)
		w.release("oak")
		w.deploy(w.a).handsOver()
		w.deploy(w.b).handsOver()

		w.set(&w.first.IsAsleep, false)
		w.settle()
		w.badRelease("oak")
		w.deploy(w.a).stops(rollout.Rejected)

		assert.Contains(t, textOf(w.reconcile(1)), "a has gone on to a later commit")
		assert.Nil(t, w.status(w.b, "oak").Handover)
		assert.Equal(t, w.healthyImage, w.shardImage(w.b, "oak"))
	})
}
