// Package gcpace makes the garbage collector run less often while the heap is small.
// It is imported for that effect. As a package with almost no imports, it initialises
// before most of the large libraries, so it covers their allocations too.
package gcpace

import (
	"os"
	"sync"
)

// The size of the ballast is how much further the heap grows before each collection. It is
// about what the ballast adds to peak memory, however large the heap is.
const (
	startSize = 24 << 20
	extraSize = 48 << 20
)

// ballast counts as live heap, and Go collects when the live heap has doubled. Without it
// a small heap is collected every few megabytes, which adds a sixth to the CPU time of a
// plan. Nothing touches the ballast, so it takes no physical memory itself.
//
// A higher GOGC would save the same time, but would multiply the memory of a large run.
var ballast [][]byte

var enlargeOnce sync.Once

func init() { addBallast(startSize) }

// Enlarge trades more memory for time, in a process that goes on to parse bundles. Nearly
// all that this allocates is garbage a moment later.
func Enlarge() {
	enlargeOnce.Do(func() { addBallast(extraSize) })
}

func addBallast(size int) {
	// The ballast would distort a user's own setting, and count towards a memory limit.
	if !IsTunedByUser() {
		ballast = append(ballast, make([]byte, size))
	}
}

// IsTunedByUser reports whether the environment has a setting for the collector.
func IsTunedByUser() bool {
	return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != ""
}
