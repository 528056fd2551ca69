// Package heapcap makes the garbage collector run more often once the heap is large, so that
// a repository of 10,000 addons fits a small runner. It is apart from gcpace, whose few
// imports let it initialise early.
package heapcap

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"scoper/internal/cli/gcpace"
)

// budget is what Go's runtime may hold, while that leaves room to work. The program's code
// takes about 50 MB more.
const budget = 410 << 20

// Start does nothing if the user has tuned the collector.
func Start() {
	if !gcpace.IsTunedByUser() {
		afterEachCollection(adjustLimit)
	}
}

// afterEachCollection calls f once after every garbage collection.
func afterEachCollection(f func()) {
	// With a pointer in it, the object shares its allocation with no other.
	garbage := new(*byte)

	runtime.AddCleanup(garbage, func(f func()) {
		f()
		afterEachCollection(f)
	}, f)
}

func adjustLimit() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)

	debug.SetMemoryLimit(limitFor(int64(live[0].Value.Uint64())))
}

// limitFor rises once the live heap fills three quarters of the budget, and from there comes
// ever nearer to Go's usual doubling. A fixed limit would stall a repository that needs more,
// with one collection after another.
func limitFor(liveBytes int64) int64 {
	return max(budget, 2*liveBytes-budget/2)
}
