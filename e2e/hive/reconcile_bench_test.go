//go:build e2e

package hive_test

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	benchClusters = 2000
	benchAddons   = 100
	// benchAddonsPerCluster is how many of those each cluster has.
	benchAddonsPerCluster = 50

	memoryLimitMB = 300
)

// BenchmarkIdlePass compares a pass of the reconciler over many addons with one over a single
// addon, on the same large shard. `make bench-fleet` runs it. Its clusters stay until the
// servers stop, since deleting them takes minutes.
func BenchmarkIdlePass(b *testing.B) {
	one := deployedWithoutClusters(b, "single", 1)
	many := deployedWithoutClusters(b, "many", benchAddons)

	alone := syncedAddonsOf(one)
	others := syncedAddonsOf(many)
	addScenery(benchClusters, func(i int, name string) (deployment, sync *object) {
		addons := []syncedAddon{alone[0]}
		for offset := range benchAddonsPerCluster {
			addons = append(addons, others[(i+offset)%benchAddons])
		}
		return syncedCluster(name, addons)
	})

	baseline := one.measureIdlePass()
	subject := many.measureIdlePass()

	b.ReportMetric(0, "ns/op") // zero hides this metric
	baseline.report(b, "baseline-")
	subject.report(b, "")

	assert.LessOrEqual(b, subject.lists, 2*baseline.lists, "list requests")
	assert.Zero(b, baseline.writes+subject.writes, "writes")
	assert.Less(b, subject.peakMB, float64(memoryLimitMB), "peak memory in MB")
}

// deployedWithoutClusters returns a repository with that many addons on hive-a, its only shard.
func deployedWithoutClusters(b *testing.B, name string, addons int) *repo {
	r := newRepo(b, name+"000")
	for i := 1; i < addons; i++ {
		r.addAddon(fmt.Sprintf("%s%03d", name, i))
	}
	r.shards = "[{name: hive-a}]"
	r.migrations = "[]"
	r.commit()

	out, err := r.command(binary(), r.apply("deploy", nil)...).CombinedOutput()
	require.NoError(b, err, "%s", out)
	return r
}

// syncedAddon is what a cluster has on the shard once Hive has applied an addon's legacy set.
type syncedAddon struct {
	// label and entry are YAML.
	label string
	entry string
}

func syncedAddonsOf(r *repo) []syncedAddon {
	var addons []syncedAddon
	for _, addon := range r.addons {
		set := addon.legacySet(hiveA)
		require.Equal(r.t, "Sync", mode(set))

		var resources []reference
		for _, resource := range items(set, "spec", "resources") {
			resources = append(resources, referenceTo(resource))
		}
		addons = append(addons, syncedAddon{
			label: addon.label() + `: "true"`,
			entry: entry(set.GetName(), set.GetGeneration(), "resourcesToDelete: "+asJSON(resources)),
		})
	}
	return addons
}

// syncedCluster returns the objects of a cluster that is awake, and has these addons.
func syncedCluster(name string, addons []syncedAddon) (deployment, sync *object) {
	labels := []string{sceneryLabel}
	var entries []string
	for _, addon := range addons {
		labels = append(labels, addon.label)
		entries = append(entries, addon.entry)
	}

	deployment = clusterDeployment(name, strings.Join(labels, ", "))
	deployment.Object["status"] = field(parse(`status: {conditions: [{type: Unreachable, status: "False"}]}`), "status")
	return deployment, clusterSync(name, sceneryLabel, entries...)
}

// passCost is what one pass has taken.
type passCost struct {
	requests int
	lists    int
	writes   int
	peakMB   float64
	duration time.Duration
}

func (c passCost) report(b *testing.B, prefix string) {
	b.ReportMetric(float64(c.requests), prefix+"requests")
	b.ReportMetric(float64(c.lists), prefix+"lists")
	b.ReportMetric(float64(c.writes), prefix+"writes")
	b.ReportMetric(c.peakMB, prefix+"peak-MB")
	b.ReportMetric(c.duration.Seconds(), prefix+"s")
}

// measureIdlePass makes two passes with the reconciler's role, and measures the second. The
// first records the health of the new clusters.
func (r *repo) measureIdlePass() passCost {
	r.tokens[hiveA] = hiveA.user(reconcilerAccount).token
	p := r.intercept()

	r.succeeds("reconcile", "--apply")
	for _, addon := range r.addons {
		synced := field(addon.record(hiveA), "status", "clusters", "synced")
		require.GreaterOrEqual(r.t, synced, int64(benchClusters*benchAddonsPerCluster/benchAddons))
	}

	p.set(nil, nil)
	began := time.Now()
	peakMB := r.peakMemoryOf("reconcile", "--apply")

	return passCost{
		duration: time.Since(began),
		peakMB:   peakMB,
		requests: p.count(func(*http.Request) bool { return true }),
		lists:    p.count(isList),
		writes:   p.count(isWrite),
	}
}

func isList(request *http.Request) bool {
	return request.Method == http.MethodGet && splitPath(request.URL.Path).isCollection()
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)

// peakMemoryOf runs a job that must succeed, and returns its peak resident memory in MB. It
// asks the kernel while the job runs, because the usage of a child that has ended includes
// the memory of its parent.
func (r *repo) peakMemoryOf(args ...string) float64 {
	command := r.command(binary(), args...)
	check(command.Start())

	kibibytes := 0
	for {
		status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid)))
		match := highWaterMark.FindSubmatch(status)
		if match == nil {
			break // it has ended
		}

		kibibytes = must(strconv.Atoi(string(match[1])))
		time.Sleep(5 * time.Millisecond)
	}

	require.NoError(r.t, command.Wait())
	require.Positive(r.t, kibibytes)
	return float64(kibibytes) * 1024 / 1e6
}
