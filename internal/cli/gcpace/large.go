package gcpace

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Go lets the heap double between collections. That is what scoper wants until the heap
// would pass heapBudget. From there on it may grow less, but always by leastGrowth, so that
// a very large repository makes scoper slower and never stalls it.
const (
	heapBudget = 380 << 20

	usualGrowth = 100 // percent
	leastGrowth = 25
)

// afterEachCollection calls f once after every garbage collection.
func afterEachCollection(f func()) {
	// With a pointer in it, the object shares its allocation with no other.
	garbage := new(*byte)

	runtime.AddCleanup(garbage, func(f func()) {
		f()
		afterEachCollection(f)
	}, f)
}

func adjustGrowth() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)

	debug.SetGCPercent(growthFor(int64(live[0].Value.Uint64())))
}

// growthFor returns the percentage by which a live heap may grow.
func growthFor(liveBytes int64) int {
	withinBudget := int(100 * (heapBudget - liveBytes) / max(liveBytes, 1))

	return min(max(withinBudget, leastGrowth), usualGrowth)
}
