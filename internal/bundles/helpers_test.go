package bundles_test

import (
	"testing"

	"scoper/internal/bundles"
	"scoper/internal/testutil/bundlestest"
)

type Files = bundlestest.Files

// headCSV is the CSV of the newer of twoReleases.
const headCSV = "a/main/1.10.0/manifests/csv.yaml"

// oak describes a bundle of the package oak. replaces may be empty.
func oak(version, replaces string) bundlestest.Bundle {
	return bundlestest.Bundle{Package: "oak", Version: version, Replaces: replaces}
}

// twoReleases returns the addon a, whose two versions sort differently as text.
func twoReleases() Files {
	return bundlestest.In("a/main", oak("1.9.0", ""), oak("1.10.0", "1.9.0"))
}

// indexOf loads the index of the addon a.
func indexOf(t *testing.T, files Files, base string) bundles.Index {
	snap := files.Snapshot(t)
	return bundles.LoadIndex(snap, "a", bundles.Discover(snap, "a"), "images.example/org", base)
}
