//go:build e2e

package hive_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// writeLimit is more writes than any one job makes. The test fails if it is not.
const writeLimit = 12

// Subtest n has an addon of its own. Each of that addon's jobs is killed after its nth
// write, and run again. After each job, the addon must be in the same state as that of
// the last subtest, whose jobs are never killed.
func TestAJobKilledAfterAnyWriteEndsTheSameWhenRunAgain(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	statesByWrite := map[int][]string{}

	// The outer subtest returns only when all the parallel ones have ended.
	t.Run("killed after write", func(t *testing.T) {
		for n := 1; n <= writeLimit; n++ {
			t.Run(fmt.Sprint(n), func(t *testing.T) {
				t.Parallel()

				states, kills := killEveryJob(t, n)
				t.Logf("killed %d of %d jobs", kills, len(states))
				switch n {
				case 1:
					require.Len(t, states, kills, "every job writes")
				case writeLimit:
					require.Zero(t, kills, "raise writeLimit")
				}

				mu.Lock()
				defer mu.Unlock()
				statesByWrite[n] = states
			})
		}
	})

	neverKilled := statesByWrite[writeLimit]
	for n, states := range statesByWrite {
		assert.Equal(t, neverKilled, states, "killed after write %d", n)
	}
}

// killEveryJob takes a new addon through a deploy, a migration, a release and a
// rollback. It kills each job after its nth write, if it makes that many, and runs it
// again. It returns the shard's state after each job, and how many jobs were killed.
func killEveryJob(t *testing.T, n int) ([]string, int) {
	r := newRepo(t, fmt.Sprintf("crash%02d", n))
	c := r.addCluster(hiveA)
	p := r.intercept()

	var states []string
	kills := 0
	killAndRerun := func(args []string) {
		t.Helper()

		killed := r.killAfterWrite(p, n, args)
		if killed {
			kills++
			// This saves the minute that the dead job's lease takes to expire.
			hiveA.delete("Lease", "scoper", "addon."+r.id)
		}

		r.succeeds(args...)
		states = append(states, r.state())
	}

	killAndRerun(r.deploy(hiveA))
	c.guard()

	for _, step := range allSteps {
		killAndRerun(r.step(hiveA, step))
	}

	image := r.release()
	killAndRerun(r.deploy(hiveA))

	killAndRerun(r.step(hiveA, "rollback"))
	c.orphanAddon()
	killAndRerun(r.step(hiveA, "rollback", r.confirm()))

	require.Equal(t, image, c.image())
	return states, kills
}

// killAfterWrite runs a job, and kills it once the shard has stored its nth write, before
// it gets the response. Of the writes to the lease only the first counts, because timing
// decides how many follow. It reports whether the job was killed. A job that makes fewer
// writes must succeed.
func (r *repo) killAfterWrite(p *proxy, n int, args []string) bool {
	var output strings.Builder
	command := r.command(binary(), args...)
	command.Stdout = &output
	command.Stderr = &output

	var writes atomic.Int32
	started := make(chan struct{})
	p.set(nil, func(request *http.Request) {
		isLaterLeaseWrite := about("leases")(request) && writes.Load() > 0
		if !isWrite(request) || isLaterLeaseWrite {
			return
		}

		count := int(writes.Add(1))
		if count == n {
			<-started // until then, command.Process may not be read
			_ = command.Process.Kill()
		}
	})

	check(command.Start())
	close(started)
	_ = command.Wait()
	p.set(nil, nil)

	killed := !command.ProcessState.Exited()
	require.True(r.t, killed || command.ProcessState.Success(), output.String())
	return killed
}

// comparableState is all that matters about an addon on a shard. A value that differs
// from addon to addon, such as a commit or a digest, is reduced to whether it is right.
type comparableState struct {
	// These come from the record's status. Migration lacks the backup's digest.
	Phase     any
	Applied   any
	Migration map[string]any

	// BackedUp says that the backup has the release that the record names.
	BackedUp bool
	// CommitIsHead says that the record has the repository's last commit.
	CommitIsHead bool
	// SetIsRecorded says that the record has the UID and generation of the addon's set,
	// or that there is no set.
	SetIsRecorded bool

	LegacySpec any
	FormSpec   any
	Lease      *object
}

// state returns the addon's comparableState on hive-a as JSON, with "ID" in place of the
// addon's id, so that the states of two addons can be compared.
func (r *repo) state() string {
	record := r.record(hiveA)
	legacy := r.legacySet(hiveA)
	form := r.addonSet(hiveA)

	set := legacy
	if set == nil {
		set = form
	}
	setIsRecorded := true
	if set != nil {
		sameGeneration := field(record, "status", "syncSet", "generation") == set.GetGeneration()
		sameUID := text(record, "status", "syncSet", "uid") == string(set.GetUID())
		setIsRecorded = sameGeneration && sameUID
	}

	backups, _ := field(r.backup(hiveA), "data").(map[string]any)
	_, backedUp := backups[text(record, "status", "migration", "backupDigest")]

	migration, _ := field(record, "status", "migration").(map[string]any)
	migration = maps.Clone(migration)
	delete(migration, "backupDigest")

	state := must(json.Marshal(comparableState{
		Phase:         field(record, "status", "phase"),
		Applied:       field(record, "status", "applied"),
		Migration:     migration,
		BackedUp:      backedUp,
		CommitIsHead:  text(record, "status", "commit") == r.head(),
		SetIsRecorded: setIsRecorded,
		LegacySpec:    field(legacy, "spec"),
		FormSpec:      field(form, "spec"),
		Lease:         hiveA.get("Lease", "scoper", "addon."+r.id),
	}))
	return strings.ReplaceAll(string(state), r.id, "ID")
}
