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

// mostWrites is more than any one job makes. The test fails if it is not.
const mostWrites = 12

// Addon n has every job of its life killed after that job's nth write, and run
// again. After each job all addons must be in the same state.
func TestAJobKilledAfterAnyWriteEndsTheSameWhenRunAgain(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	states := map[int][]string{}
	t.Run("killed after write", func(t *testing.T) {
		for n := 1; n <= mostWrites; n++ {
			t.Run(fmt.Sprint(n), func(t *testing.T) {
				t.Parallel()
				life, kills := crashThroughLife(t, n)
				t.Logf("killed %d of %d jobs", kills, len(life))
				switch n {
				case 1:
					require.Len(t, life, kills, "every job writes")
				case mostWrites:
					require.Zero(t, kills, "raise mostWrites")
				}
				mu.Lock()
				defer mu.Unlock()
				states[n] = life
			})
		}
	})
	for n, life := range states {
		assert.Equal(t, states[mostWrites], life, "killed after write %d", n)
	}
}

func crashThroughLife(t *testing.T, n int) (states []string, kills int) {
	r := newRepo(t, fmt.Sprintf("crash%02d", n))
	c, p := r.addCluster(hiveA), r.intercept()
	job := func(args []string) {
		t.Helper()
		if r.killAfterWrite(p, n, args) {
			kills++
			hiveA.delete("Lease", "scoper", "addon."+r.id) // as if a minute had passed
		}
		r.succeeds(args...)
		states = append(states, r.state())
	}
	job(r.deploy(hiveA))
	c.guard()
	for _, step := range allSteps {
		job(r.step(hiveA, step))
	}
	image := r.release()
	job(r.deploy(hiveA))
	job(r.step(hiveA, "rollback"))
	c.orphanAddon()
	job(r.step(hiveA, "rollback", r.confirm()))
	require.Equal(t, image, c.image())
	return states, kills
}

// killAfterWrite kills scoper once the shard has stored its nth write, before it learns so.
func (r *repo) killAfterWrite(p *proxy, n int, args []string) (killed bool) {
	command := r.command(binary(), args...)
	var output strings.Builder
	command.Stdout, command.Stderr = &output, &output
	var writes atomic.Int32
	started := make(chan struct{})
	p.set(nil, func(request *http.Request) {
		renewal := request.Method == http.MethodPut && about("leases")(request)
		if stores(request) && !renewal && int(writes.Add(1)) == n {
			<-started
			_ = command.Process.Kill()
		}
	})
	check(command.Start())
	close(started)
	_ = command.Wait()
	p.set(nil, nil)
	killed = !command.ProcessState.Exited()
	require.True(r.t, killed || command.ProcessState.Success(), output.String())
	return killed
}

// state is all that matters on the shard, without what differs from addon to addon.
func (r *repo) state() string {
	record := r.record(hiveA)
	main := r.legacy(hiveA)
	if main == nil {
		main = r.form(hiveA)
	}
	migration, _ := field(record, "status", "migration").(map[string]any)
	migration = maps.Clone(migration)
	releases, _ := field(r.backup(hiveA), "data").(map[string]any)
	_, backedUp := releases[text(record, "status", "migration", "backupDigest")]
	delete(migration, "backupDigest")
	state := must(json.Marshal(map[string]any{
		"phase": field(record, "status", "phase"), "applied": field(record, "status", "applied"), "migration": migration, "backedUp": backedUp,
		"commit":   text(record, "status", "commit") == r.git("rev-parse", "HEAD"),
		"recorded": main == nil || field(record, "status", "syncSet", "generation") == main.GetGeneration() && text(record, "status", "syncSet", "uid") == string(main.GetUID()),
		"legacy":   field(r.legacy(hiveA), "spec"), "form": field(r.form(hiveA), "spec"), "lease": hiveA.get("Lease", "scoper", "addon."+r.id),
	}))
	return strings.ReplaceAll(string(state), r.id, "ID")
}
