package bundles_test

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/bundles"
	"scoper/internal/testutil/bundlestest"
)

// releases returns a bundle in a/main for each version. Each replaces the one before.
func releases(versions ...string) Files {
	files := Files{}
	previous := ""
	for _, version := range versions {
		files = files.With(bundlestest.In("a/main", oak(version, previous)))
		previous = version
	}
	return files
}

// only returns one bundle of oak in a/main.
func only(bundle bundlestest.Bundle) Files {
	bundle.Package = "oak"
	return bundlestest.In("a/main", bundle)
}

func TestHazards(t *testing.T) {
	tests := []struct {
		name string
		base Files
		head Files
		mode bundles.GraphMode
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
			head: bundlestest.In("a/main", oak("2.0.0", "1.0.0"), oak("3.0.0", "2.0.0")),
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
			head: releases("1.0.0").With(only(oak("3.0.0", "2.0.0"))),
		},
		{
			name: "pruning more than the oldest that stays replaces",
			base: releases("1.0.0", "2.0.0", "3.0.0", "4.0.0"),
			head: only(oak("4.0.0", "3.0.0")),
			want: []string{"removes a/main/1.0.0, a/main/2.0.0, which no remaining bundle replaces or skips"},
		},
		{
			name: "a newcomer that replaces",
			base: releases("1.0.0"),
			head: only(oak("2.0.0", "1.0.0")),
		},
		{
			name: "a newcomer that replaces, with a lower version",
			base: releases("9.0.0-snapshot"),
			head: only(oak("2.0.0", "9.0.0-snapshot")),
		},
		{
			name: "a newcomer that skips",
			base: releases("1.0.0"),
			head: only(bundlestest.Bundle{Version: "2.0.0", Skips: []string{"1.0.0"}}),
		},
		{
			name: "a newcomer whose range covers",
			base: releases("1.0.0"),
			head: only(bundlestest.Bundle{Version: "2.0.0", SkipRange: ">=0.0.1 <2.0.0"}),
			mode: bundles.Semver,
		},
		{
			name: "a newcomer whose range stops short",
			base: releases("1.0.0"),
			head: only(bundlestest.Bundle{Version: "2.0.0", Replaces: "0.9.0", SkipRange: ">=0.0.1 <1.0.0"}),
			want: []string{"removes a/main/1.0.0, which no remaining bundle replaces or skips"},
		},
		{
			name: "a newcomer in another channel",
			base: releases("1.0.0"),
			head: only(bundlestest.Bundle{Version: "2.0.0", Replaces: "1.0.0", Channels: "fast"}),
			want: []string{"removes a/main/1.0.0, which no remaining bundle replaces or skips in all of its channels"},
		},
		{
			name: "a newcomer in one more channel",
			base: releases("1.0.0"),
			head: only(bundlestest.Bundle{Version: "2.0.0", Replaces: "1.0.0", Channels: "fast,stable"}),
		},
		{
			name: "a graph that ignores replaces",
			base: releases("1.0.0"),
			head: only(oak("2.0.0", "1.0.0")),
			mode: bundles.Semver,
			want: []string{"cover it in olm.skipRange"},
		},
		{
			name: "an operator that moves to another folder",
			base: bundlestest.In("a/old", oak("1.0.0", "")),
			head: bundlestest.In("a/new", oak("2.0.0", "1.0.0")),
		},
		{
			name: "the range of another operator",
			base: bundlestest.In("a/old", oak("1.0.0", "")),
			head: bundlestest.In("a/new", bundlestest.Bundle{Package: "elm", Version: "2.0.0", SkipRange: "<2.0.0"}),
			want: []string{"removes a/old/1.0.0, the latest release"},
		},
		{
			name: "a renamed folder with an edit",
			base: releases("1.0.0"),
			head: Files{"a/main/v1.0.0/manifests/csv.yaml": oak("1.0.0", "0.9.0").CSV()},
			want: []string{"edits a/main/1.0.0"},
		},
		{
			name: "removing the latest",
			base: releases("1.0.0", "2.0.0"),
			head: releases("1.0.0"),
			want: []string{"removes a/main/2.0.0, the latest release"},
		},
		{
			name: "a release in place of the latest",
			base: only(bundlestest.Bundle{Version: "1.0.0", Fields: []string{"size", "hue"}}),
			head: only(bundlestest.Bundle{Version: "2.0.0", Replaces: "1.0.0", Fields: []string{"size"}}),
			want: []string{"widgets.example.com drops spec.hue from version v1"},
		},
		{
			name: "a release in place of the latest that narrows a CRD",
			base: only(bundlestest.Bundle{Version: "1.0.0", Fields: []string{"size"}}),
			head: only(bundlestest.Bundle{Version: "2.0.0", Replaces: "1.0.0", Fields: []string{"size"}}).
				Edit(t, "a/main/2.0.0/manifests/widgets.yaml", "type: string", "type: integer"),
			want: []string{"changes the type of spec.size (string to integer)"},
		},
		{
			name: "a release in place of the latest with another selector",
			base: releases("1.0.0"),
			head: only(oak("2.0.0", "1.0.0")).Edit(t, "a/main/2.0.0/manifests/csv.yaml",
				"matchLabels:", "matchExpressions: [{key: tier, operator: Exists}]\n              matchLabels:"),
			want: []string{`the Deployment oak changes its selector from "name=oak" to "name=oak, tier Exists"`},
		},
		{
			name: "a release written over the one before",
			base: releases("1.0.0"),
			head: releases("1.0.0").Edit(t, "a/main/1.0.0/manifests/csv.yaml", "1.0.0", "1.0.1"),
			want: []string{"edits a/main/1.0.0", "removes a/main/1.0.0, which no remaining bundle replaces"},
		},
		{
			name: "a newcomer in another channel, while an older bundle stays",
			base: releases("1.0.0", "2.0.0"),
			head: releases("1.0.0").With(only(bundlestest.Bundle{Version: "3.0.0", Replaces: "2.0.0", Channels: "fast"})),
			want: []string{"removes a/main/2.0.0, which no remaining bundle replaces"},
		},
		{
			name: "a newcomer that joins the channel by way of a later one",
			base: releases("1.0.0", "2.0.0"),
			head: releases("1.0.0").
				With(only(bundlestest.Bundle{Version: "3.0.0", Replaces: "2.0.0", Channels: "fast"})).
				With(only(oak("4.0.0", "3.0.0"))),
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			base := indexOf(t, test.base, "").BundleSources()
			head := indexOf(t, test.head, "").BundleSources()

			hazards := bundles.Hazards(base, head, cmp.Or(test.mode, bundles.Replaces))

			require.Len(t, hazards, len(test.want))
			for i, want := range test.want {
				assert.Contains(t, hazards[i], want)
			}
		})
	}
}
