//go:build e2e

package hive_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	fleetSize        = 20
	migrationsAtOnce = 5
	// killSeed chooses how long each life of the reconciler lasts. That is counted in changes
	// to the records, up to longestLife, so that a busy machine gets as far as an idle one.
	killSeed    = 1
	longestLife = 60
	// stageTimeout is for a wait that takes many passes, and many lives.
	stageTimeout = 10 * time.Minute
)

// No job of a migration runs in this test.
func TestTheReconcilerMigratesAFleetThoughItIsKilled(t *testing.T) {
	t.Parallel()
	r, sleeper := deployedFleet(t)
	sleeper.hibernate()

	r.settings["maxMigrations"] = fmt.Sprint(migrationsAtOnce)
	r.migrations = fmt.Sprintf(`[{addon: "*", environment: %s, upTo: verify}]`, r.environment)
	r.commit()

	records := r.watchRecords()
	reconciler := r.newReconciler()
	stopKilling := reconciler.killAtRandom(records)
	r.awaitHeartbeats()

	pipeline := releasePipeline{addons: r.addons}

	// The first migrations wait for the sleeping cluster, and all others for their turn.
	r.within(stageTimeout, "the first migrations wait", func() bool {
		pipeline.releaseNext()

		haveBegun := records.countInPhase(hiveA, "Upserting") == migrationsAtOnce
		return haveBegun && records.countInPhase(hiveB, "Checked") == fleetSize
	})
	reconciler.awaitLog(sleeper.String() + " (hibernating): Hive would still delete")
	require.Equal(t, fleetSize-migrationsAtOnce, records.countInPhase(hiveA, "Checked"))

	sleeper.wake()
	r.within(stageTimeout, "the second wave has verified its first addons", func() bool {
		pipeline.releaseNext()
		return records.countInPhase(hiveB, "Verified") >= migrationsAtOnce
	})

	// What the last kill leaves behind takes its full time to expire.
	kills := stopKilling()
	reconciler.killWithALease()
	reconciler.start()

	r.within(stageTimeout, "every addon is verified", func() bool {
		return records.countInPhase(hiveA, "Verified")+records.countInPhase(hiveB, "Verified") == 2*fleetSize
	})
	t.Logf("%d kills at random, %d releases, %d deploys handed over", kills, pipeline.releases, pipeline.handovers)
	assert.Greater(t, kills, 1)

	for _, addon := range r.addons {
		addon.assertMigratedByReconciler()
	}
	reconciler.assertServesAHealthyFleet()
	reconciler.stop()
	assert.NotContains(t, reconciler.log(), " failed ")
}

// deployedFleet returns a repository with cluster access, whose addons are deployed to two
// clusters of hive-a and one of hive-b. It also returns one of hive-a's. The test fails if
// any has lost a resource by the end.
func deployedFleet(t *testing.T) (*repo, *cluster) {
	r := newRepo(t, "fleet00")
	for i := 1; i < fleetSize; i++ {
		r.addAddon(fmt.Sprintf("fleet%02d", i))
	}
	r.allowClusterAccess()

	c := r.addCluster(hiveA)
	r.addCluster(hiveA)
	r.addCluster(hiveB)
	r.succeeds(r.apply("deploy", nil)...)

	for _, c := range r.clusters {
		c.guardAddons(r.addons...)
	}
	return r, c
}

// fleetRecords follows the records of a repository's addons.
type fleetRecords struct {
	repo    *repo
	byShard map[*shard]mirror
	changes atomic.Int64
}

func (r *repo) watchRecords() *fleetRecords {
	records := &fleetRecords{repo: r, byShard: map[*shard]mirror{}}

	for _, s := range []*shard{hiveA, hiveB} {
		lastVersion := map[string]string{}

		records.byShard[s] = s.watch(r.t.Context(), "AddonRollout", "", func(record *object) {
			isOurs := text(record, "spec", "environment") == r.environment
			if isOurs && lastVersion[record.GetName()] != record.GetResourceVersion() {
				lastVersion[record.GetName()] = record.GetResourceVersion()
				records.changes.Add(1)
			}
		})
	}
	return records
}

func (f *fleetRecords) countInPhase(s *shard, phase string) int {
	count := 0
	for _, addon := range f.repo.addons {
		record := f.byShard[s].get("scoper", addon.recordName())
		if text(record, "status", "phase") == phase {
			count++
		}
	}
	return count
}

// awaitChanges returns after that many more changes, or when ctx ends.
func (f *fleetRecords) awaitChanges(ctx context.Context, count int64) {
	goal := f.changes.Load() + count
	for f.changes.Load() < goal && ctx.Err() == nil {
		time.Sleep(10 * time.Millisecond)
	}
}

// releasePipeline releases the addons of a repository in turn.
type releasePipeline struct {
	addons    []*repo
	releases  int
	handovers int
}

// releaseNext commits a release, and runs its deploy jobs. Each must finish, or hand over.
func (p *releasePipeline) releaseNext() {
	addon := p.addons[p.releases%len(p.addons)]
	addon.release()
	p.releases++

	for _, s := range []*shard{hiveA, hiveB} {
		out := addon.succeeds(addon.deploy(s)...)
		if strings.Contains(out, "handed over to the reconciler") {
			p.handovers++
		}
	}
}

// killAtRandom starts the reconciler, and then kills and restarts it again and again. The
// function that it returns leaves the reconciler dead, and counts the kills.
func (c *reconciler) killAtRandom(records *fleetRecords) (stop func() int) {
	ctx, cancel := context.WithCancel(background)
	random := rand.New(rand.NewPCG(killSeed, killSeed))
	kills := 0

	var killing sync.WaitGroup
	killing.Go(func() {
		for ctx.Err() == nil {
			c.start()
			records.awaitChanges(ctx, 1+random.Int64N(longestLife))
			c.kill()
			kills++

			// This saves the minute that each would take to expire.
			for s, names := range c.heldLeases() {
				for _, name := range names {
					s.delete("Lease", "scoper", name)
				}
			}
		}
	})

	stop = func() int {
		cancel()
		killing.Wait()
		return kills
	}
	c.repo.t.Cleanup(func() { stop() })
	return stop
}

// killWithALease starts the reconciler, and kills it while it holds the lease of an addon.
func (c *reconciler) killWithALease() {
	holdsLease := func() bool { return len(c.heldLeases()) > 0 }

	for !holdsLease() {
		c.start()
		c.repo.eventually("the reconciler takes a lease", holdsLease)
		c.kill()
	}
}

// heldLeases names, by shard, the leases of the repository's addons that a reconciler holds.
func (c *reconciler) heldLeases() map[*shard][]string {
	held := map[*shard][]string{}
	for _, s := range []*shard{hiveA, hiveB} {
		for _, lease := range s.list("Lease", "scoper", "") {
			isOfAddon := func(addon *repo) bool { return lease.GetName() == "addon."+addon.id }
			isHeld := strings.Contains(text(&lease, "spec", "holderIdentity"), "reconciler")

			if isHeld && slices.ContainsFunc(c.repo.addons, isOfAddon) {
				held[s] = append(held[s], lease.GetName())
			}
		}
	}
	return held
}

// assertMigratedByReconciler checks that addon-operator owns the addon's last release on
// every cluster, and that scoper has had UIDs to compare.
func (r *repo) assertMigratedByReconciler() {
	r.t.Helper()

	for _, c := range r.clusters {
		c = c.of(r)
		c.awaitImage(r.metadata["indexImage"])
		r.eventually("the handover has ended", func() bool { return r.handover(c.shard) == "" })

		assert.Equal(r.t, len(c.resources())-1, c.owned(), "all of %s on %s but the customer's data", r.id, c)
		assert.Nil(r.t, r.legacySet(c.shard))
		assert.Equal(r.t, "Upsert", mode(r.addonSet(c.shard)), "git does not allow finalize")
	}

	assert.EqualValues(r.t, 2, field(r.record(hiveA), "status", "migration", "uidsRecorded"))
	assert.EqualValues(r.t, 1, field(r.record(hiveB), "status", "migration", "uidsRecorded"))
}

func (c *reconciler) assertServesAHealthyFleet() {
	t := c.repo.t
	t.Helper()

	c.repo.eventually("the reconciler is ready", c.isReady)
	c.repo.eventually("the metrics have every addon as verified and healthy", func() bool {
		return strings.Count(c.get("/metrics"), `health="Healthy",phase="Verified"`) == 2*fleetSize
	})
	assert.Contains(t, c.get("/metrics"), `scoper_shard_up{environment="for-fleet00",shard="hive-b"} 1`)
	assert.Equal(t, "ok\n", c.get("/healthz"))

	page := c.get("/")
	assert.Contains(t, page, "<html")
	for _, addon := range c.repo.addons {
		assert.Contains(t, page, addon.id)
	}
}
