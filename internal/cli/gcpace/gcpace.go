// Package gcpace makes the garbage collector run less often while the heap is small.
// It is imported for that effect. As a package with almost no imports, it initialises
// before most of the large libraries, so it covers their allocations too.
package gcpace

import "os"

// ballastSize is how much further the heap grows before each collection. It is the most
// that the ballast adds to peak memory, however large the heap is.
const ballastSize = 24 << 20

// ballast counts as live heap, and Go collects when the live heap has doubled. Without it
// a small heap is collected every few megabytes, which adds a sixth to the CPU time of a
// plan. Nothing touches the ballast, so it takes no physical memory itself.
//
// A higher GOGC would save the same time, but would multiply the memory of a large run.
var ballast []byte //nolint:unused // it only has to stay reachable

func init() {
	// The ballast would distort a user's own setting, and count towards a memory limit.
	isTunedByUser := os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != ""
	if !isTunedByUser {
		ballast = make([]byte, ballastSize)
	}
}
