// Package proptest sets up the property tests of a package.
package proptest

import (
	"flag"
	"log"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// Main runs a package's tests from its TestMain. Each property gets the same cases
// every time, and this many of them, unless -rapid.seed or -rapid.checks ask for others.
func Main(m *testing.M, cases int) {
	defaults := map[string]string{
		"rapid.seed":       "1",
		"rapid.checks":     strconv.Itoa(cases),
		"rapid.nofailfile": "true",
	}
	for name, value := range defaults {
		if err := flag.Set(name, value); err != nil {
			log.Fatal(err)
		}
	}

	m.Run()
}

// Pick draws one of the options. rapid's own choice favours the first few, and would
// make the others rare; this one favours only the first, and not by much.
func Pick[T any](t *rapid.T, options ...T) T {
	const fibonacciMultiplier = 0x9e3779b97f4a7c15

	spread := (rapid.Uint64().Draw(t, "pick") * fibonacciMultiplier) >> 32

	return options[spread%uint64(len(options))]
}
