package bundles_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/bundles"
	"scoper/internal/testutil/bundlestest"
)

// releases returns a bundle in a/main for each version.
func releases(versions ...string) Files {
	files := Files{}
	for _, version := range versions {
		files = files.With(bundlestest.In("a/main", oak(version, "")))
	}
	return files
}

// releaseWithCRD returns a bundle in a/main whose CRD has the given fields.
func releaseWithCRD(version string, fields ...string) Files {
	return bundlestest.In("a/main", bundlestest.Bundle{Package: "oak", Version: version, Fields: fields})
}

func TestHazards(t *testing.T) {
	tests := []struct {
		name string
		base Files
		head Files
		want []string // a part of each hazard
	}{
		{
			name: "a new release",
			base: releases("1.0.0"),
			head: releases("1.0.0", "2.0.0"),
		},
		{
			name: "pruning the oldest",
			base: releases("1.0.0", "2.0.0", "3.0.0"),
			head: releases("2.0.0", "3.0.0"),
		},
		{
			name: "a file that OLM does not read",
			base: releases("1.0.0"),
			head: releases("1.0.0").With(Files{"a/main/1.0.0/tests/x": ""}),
		},
		{
			name: "a renamed folder",
			base: releases("1.0.0"),
			head: Files{
				"a/main/v1.0.0/manifests/csv.yaml":        oak("1.0.0", "").CSV(),
				"a/main/v1.0.0/metadata/annotations.yaml": releases("1.0.0")["a/main/1.0.0/metadata/annotations.yaml"],
			},
		},
		{
			name: "an edit",
			base: twoReleases(),
			head: twoReleases().Edit(t, headCSV, "widgets", "gadgets"),
			want: []string{"edits a/main/1.10.0, which is already released"},
		},
		{
			name: "removing the one before the latest",
			base: releases("1.0.0", "2.0.0", "3.0.0"),
			head: releases("1.0.0", "3.0.0"),
			want: []string{"removes a/main/2.0.0, which a rollback from 3.0.0"},
		},
		{
			name: "removing the latest",
			base: releases("1.0.0", "2.0.0"),
			head: releases("1.0.0"),
			want: []string{"removes a/main/2.0.0, the latest release"},
		},
		{
			name: "a release in place of the latest",
			base: releaseWithCRD("1.0.0", "size", "hue"),
			head: releaseWithCRD("2.0.0", "size"),
			want: []string{"removes a/main/1.0.0", "widgets.example.com drops spec.hue from version v1"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			base := indexOf(t, test.base, "").BundleSources()
			head := indexOf(t, test.head, "").BundleSources()

			hazards := bundles.Hazards(base, head)

			require.Len(t, hazards, len(test.want))
			for i, want := range test.want {
				assert.Contains(t, hazards[i], want)
			}
		})
	}
}
