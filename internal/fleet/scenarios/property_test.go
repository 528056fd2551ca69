package scenarios

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"scoper/internal/config"
	"scoper/internal/fleet/migrate"
	"scoper/internal/fleet/rollout"
	"scoper/internal/render"
	"scoper/internal/testutil/hivetest"
	"scoper/internal/testutil/proptest"
)

func TestMain(m *testing.M) { proptest.Main(m, 25) }

const eventsPerStory = 60

// Whatever happens, in whatever order: no cluster loses anything that nobody has confirmed,
// no broken release passes a health gate, and ordinary jobs can then finish every migration.
func TestNothingIsLostUnconfirmed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			s := newStory(t)
			for range eventsPerStory {
				s.nextEvent()
				s.check()
			}

			s.endWell()
			s.check()
		})
	})
}

// story is a world in which random things happen to two addons.
type story struct {
	*world
	*customers
	draws *rapid.T

	ids    []string
	broken []string
}

// movableNamespaces pass from one addon to the other.
var movableNamespaces = []string{"data", "logs"}

func newStory(t *rapid.T) *story {
	w := newWorld(t)
	s := &story{world: w, customers: &customers{w: w}, draws: t, ids: []string{"oak", "elm"}}

	w.setNamespaces("oak", movableNamespaces...)
	w.addAddon("elm")
	w.cluster(w.a, "one")
	w.cluster(w.a, "two")
	w.cluster(w.b, "three")

	w.settings.ClusterAccess = s.chance(2)
	if s.chance(2) {
		w.withHealthGates()
	}
	if s.chance(2) {
		w.migrateAll(proptest.Pick(t, config.UpToVerify, config.UpToFinalize))
		w.announceReconciler()
	}

	for _, shard := range s.shards() {
		for _, id := range s.ids {
			w.deploy(shard, of(id)).succeeds()
		}
	}

	s.check()
	return s
}

// chance is true about once in n times.
func (s *story) chance(n int) bool {
	outcomes := make([]bool, n)
	outcomes[n-1] = true
	return proptest.Pick(s.draws, outcomes...)
}

func (s *story) shards() []*hivetest.Shard { return []*hivetest.Shard{s.a, s.b} }

// nextEvent favours one addon on one shard, so that its migrations get far.
func (s *story) nextEvent() {
	id := proptest.Pick(s.draws, "oak", "oak", "oak", "elm")
	shard := proptest.Pick(s.draws, s.a, s.a, s.a, s.a, s.b)

	restart := func() bool { return false }
	if s.chance(6) {
		restart = s.crashAfter(proptest.Pick(s.draws, 1, 2, 3, 4, 5, 6, 8, 10))
	}
	defer restart()

	goOn := func() { s.goOn(shard, id) }
	pass := func() { s.reconcile(1) }
	event := proptest.Pick(s.draws,
		goOn, goOn, goOn, goOn, goOn, goOn,
		pass, pass, pass,
		func() { s.commitRelease(id); s.deployOf(shard, id, s.head(), false) },
		func() { s.moveNamespace(shard, id) },
		func() { s.moveNamespace(shard, id) },
		func() { s.deployOf(shard, id, s.head(), s.chance(2)) },
		func() { s.deployOf(shard, id, s.anyCommit(), false) },
		func() { s.step(shard, proptest.Pick(s.draws, forward...), of(id)) },
		func() { s.rollBack(shard, id) },
		func() { s.disturb(shard) },
		s.calmDown,
	)
	event()
}

// anyCommit returns one that has both addons.
func (s *story) anyCommit() string {
	var commits []string
	for i := range s.commits {
		if len(s.commits[i]) == len(s.ids) {
			commits = append(commits, commitID(i))
		}
	}
	return proptest.Pick(s.draws, commits...)
}

func (s *story) commitRelease(id string) {
	if s.chance(3) {
		s.broken = append(s.broken, s.badRelease(id))
	} else {
		s.release(id)
	}
}

// moveNamespace takes one from an addon that has it, or else gives it to the other addon.
func (s *story) moveNamespace(shard *hivetest.Shard, id string) {
	namespace := proptest.Pick(s.draws, movableNamespaces...)
	heir := s.ids[1-slices.Index(s.ids, id)]

	for _, owner := range s.ids {
		namespaces := s.addonsAt(s.head())[owner].Namespaces
		if i := slices.Index(namespaces, namespace); i >= 0 {
			s.edit(owner, func(spec *render.Spec) { spec.Namespaces = slices.Delete(slices.Clone(namespaces), i, i+1) })
			s.deployOf(shard, owner, s.head(), !s.chance(4))
			return
		}
	}

	s.edit(heir, func(spec *render.Spec) { spec.Namespaces = append(slices.Clone(spec.Namespaces), namespace) })
	s.deployOf(shard, heir, s.head(), false)
}

// deployOf deploys a commit. To confirm that is to give up the namespaces that it drops.
func (s *story) deployOf(shard *hivetest.Shard, id, commit string, confirms bool) outcome {
	if !confirms {
		return s.deploy(shard, of(id), at(commit))
	}

	for _, namespace := range s.deliveredNamespaces(shard, id) {
		if !slices.Contains(s.addonsAt(commit)[id].Namespaces, namespace) {
			s.giveUp(shard, namespace)
		}
	}
	return s.deploy(shard, of(id), at(commit), confirmed)
}

// goOn plays the job that the phase calls for, and does by hand what that asks for.
func (s *story) goOn(shard *hivetest.Shard, id string) outcome {
	phase := s.status(shard, id).Phase
	if phase.InRollback() {
		return s.rollBack(shard, id)
	}

	step := migrate.Finalize
	for i, done := range []rollout.Phase{rollout.Checked, rollout.Upserted, rollout.Released, rollout.Adopted, rollout.Verified} {
		if !phase.Reached(done) {
			step = forward[i]
			break
		}
	}

	result := s.step(shard, step, of(id))
	if result.reason() != rollout.NeedsConfirmation || !s.areAllAwake(shard) {
		return result
	}

	for _, cluster := range shard.Clusters {
		s.unlabelByHand(cluster, id)
	}
	return s.step(shard, step, of(id), confirmed)
}

// rollBack confirms at random while that vouches for nothing. Once the Addons have been
// listed, it confirms only after it has orphaned them all.
func (s *story) rollBack(shard *hivetest.Shard, id string) outcome {
	status := s.status(shard, id)

	switch {
	case !status.AddonsListed() && s.chance(2):
		return s.step(shard, migrate.Rollback, of(id), confirmed)
	case !status.AddonsListed() || !s.areAllAwake(shard):
		return s.step(shard, migrate.Rollback, of(id))
	}

	for _, cluster := range shard.Clusters {
		if slices.Contains(status.Migration.AddonsToOrphan, cluster.Name) {
			s.orphanByHand(cluster, id)
		}
	}
	return s.step(shard, migrate.Rollback, of(id), confirmed)
}

func (s *story) areAllAwake(shard *hivetest.Shard) (awake bool) {
	s.fleet.Do(func() {
		awake = !slices.ContainsFunc(shard.Clusters, func(cluster *hivetest.Cluster) bool { return cluster.IsAsleep })
	})
	return awake
}

// disturb turns a fault on or off, now or in the middle of one of the next jobs.
func (s *story) disturb(shard *hivetest.Shard) {
	cluster := proptest.Pick(s.draws, shard.Clusters...)
	faults := map[string]*bool{
		"sleep":   &cluster.IsAsleep,
		"lag":     &cluster.Lags,
		"silence": &cluster.IsSilent,
		"outage":  &shard.IsDown,
	}

	fault := proptest.Pick(s.draws, "sleep", "sleep", "sleep", "lag", "silence", "outage")
	delay := proptest.Pick(s.draws, 0, settleTime+tickEvery/2, settleTime+2*tickEvery)

	s.t.Logf("%s of %s toggles after %s", fault, cluster.Name, delay)
	s.after(delay+time.Millisecond, func() { *faults[fault] = !*faults[fault] })

	// Nothing can happen on a shard that is down, so that does not last.
	if fault == "outage" {
		s.after(delay+2*settleTime, func() { shard.IsDown = false })
	}
}

func (s *story) calmDown() {
	s.t.Logf("every fault ends")

	s.fleet.Do(func() {
		for _, shard := range s.shards() {
			shard.IsDown = false
			for _, cluster := range shard.Clusters {
				cluster.IsAsleep = false
				cluster.Lags = false
				cluster.IsSilent = false
			}
		}
	})
}

// check lets the clusters follow, and then looks at what they have.
func (s *story) check() {
	s.settle()

	for _, shard := range s.shards() {
		s.requireNoLoss(shard)
		s.storeData(shard)
	}

	if s.settings.Health != nil {
		for _, id := range s.ids {
			require.NotContains(s.t, s.broken, s.shardImage(s.b, id), "the release in the second wave")
		}
	}
}

// endWell shows that no story leads to a state without a way out.
func (s *story) endWell() {
	time.Sleep(4 * settleTime) // until no fault is still to come
	s.calmDown()
	s.settle()

	s.forEach(func(shard *hivetest.Shard, id string) {
		for range 3 {
			status := s.status(shard, id)
			if status.Phase.Migrating() && (!status.Phase.Switched() || status.Intent() == rollout.RolledBack) {
				s.rollBack(shard, id)
			}
		}
	})

	// First every addon lets go of the namespaces that the other may have too.
	images := map[string]string{}
	for _, id := range s.ids {
		s.setNamespaces(id)
		images[id] = s.release(id)
	}
	s.forEach(func(shard *hivetest.Shard, id string) {
		s.deployOf(shard, id, s.head(), true).succeeds()
	})

	s.forEach(func(shard *hivetest.Shard, id string) {
		// The first may end a rollback.
		for range 1 + len(forward) {
			s.goOn(shard, id).succeeds()
		}

		require.Equal(s.t, rollout.Finalized, s.status(shard, id).Phase)
		require.Equal(s.t, images[id], s.shardImage(shard, id))
	})
}

func (s *story) forEach(visit func(shard *hivetest.Shard, id string)) {
	for _, shard := range s.shards() {
		for _, id := range s.ids {
			visit(shard, id)
		}
	}
}
