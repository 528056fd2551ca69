// Package gcpace paces the garbage collector for a command that is soon over.
// It is imported for that effect, which begins before the large libraries initialise.
package gcpace

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// spareHeap is how much the heap may always grow before it is collected. By
// default Go collects a small heap so often that it costs a plan a tenth of its
// time, and an index build a quarter.
const spareHeap = 48 << 20

func init() { pace() }

// pace adjusts the garbage collector now and after each of its cycles.
// A large heap gets Go's default pace.
func pace() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	// Go takes a heap for at least 4 MiB.
	debug.SetGCPercent(int(max(100, 100*spareHeap/max(live[0].Value.Uint64(), 4<<20))))
	runtime.AddCleanup(new(*byte), func(struct{}) { pace() }, struct{}{})
}
