// Package proptest sets up the property tests of a package.
package proptest

import (
	"flag"
	"log"
	"strconv"
	"testing"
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
