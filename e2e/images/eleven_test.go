//go:build e2e

package images

import (
	"testing"

	"scoper/internal/testutil/bundlestest"
)

// BenchmarkElevenCatalogs compares an operator's catalogs for v4.12 to v4.22 with its one
// index: that of the newest of them, and the one that it has without versions of OpenShift.
func BenchmarkElevenCatalogs(b *testing.B) {
	const versions = "openshiftVersions: [v4.12, v4.13, v4.14, v4.15, v4.16, v4.17, v4.18, v4.19, v4.20, v4.21, v4.22]\n"

	releases := sixtyReleases(b)

	cases := []struct {
		name     string
		releases []release
	}{
		{name: "as released", releases: releases},
		{name: "files last two releases", releases: withFilesChangedEvery(2, releases)},
	}
	for _, c := range cases {
		files := asOneOperator(b, c.releases)
		forAnyVersion := commitRepository(b, files)
		byVersion := commitRepository(b, files.With(bundlestest.Files{".scoper.yaml": versions}))

		catalogs := scoperRun(b, byVersion, "catalog/"+sixtyOperator)

		b.Run(c.name+"/index for any version", func(b *testing.B) {
			compareCosts(b, catalogs, scoperRun(b, forAnyVersion, "index/"+sixtyOperator))
		})
		b.Run(c.name+"/index of v4.22", func(b *testing.B) {
			compareCosts(b, catalogs, scoperRun(b, byVersion, "index/"+sixtyOperator))
		})
	}
}
