package images_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/bundles"
	"scoper/internal/config"
	"scoper/internal/testutil/bundlestest"
)

func TestChannels(t *testing.T) {
	type channels = map[string][]string
	mode := func(name string) Files { return Files{"a/ci.yaml": "updateGraph: " + name} }
	for title, c := range map[string]struct {
		files Files
		want  channels
	}{
		"edges as declared, to a pruned bundle too": {
			oak("1.9.0 replaces=1.0.0", "1.10.0", "2.0.0 replaces=1.9.0 skips=1.10.0 range=>=1.0.0,<2.0.0"),
			channels{"stable": {"1.9.0 replaces=1.0.0", "1.10.0", "2.0.0 replaces=1.9.0 skips=1.10.0 range=>=1.0.0,<2.0.0"}},
		},
		"several channels": {
			oak("1.0.0 in=stable,fast", "2.0.0 replaces=1.0.0 in=fast", "3.0.0 replaces=2.0.0 in=edge"),
			channels{"stable": {"1.0.0"}, "fast": {"1.0.0", "2.0.0 replaces=1.0.0"}, "edge": {"3.0.0 replaces=2.0.0"}},
		},
		"a gap is bridged": {
			oak("1.0.0", "1.1.0 replaces=1.0.0 in=fast", "1.2.0 replaces=1.1.0"),
			channels{"stable": {"1.0.0", "1.1.0 replaces=1.0.0", "1.2.0 replaces=1.1.0"}, "fast": {"1.1.0 replaces=1.0.0"}},
		},
		"semver": {
			oak("1.9.0 in=stable,fast", "1.10.0 in=fast", "2.0.0 replaces=0.1.0 in=stable,fast").With(mode("semver-mode")),
			channels{"stable": {"1.9.0", "2.0.0 replaces=1.9.0"}, "fast": {"1.9.0", "1.10.0 replaces=1.9.0", "2.0.0 replaces=1.10.0"}},
		},
		"semver-skippatch": {
			oak("1.0.0", "1.0.1", "1.1.0", "1.1.1", "1.1.2", "2.1.0").With(mode("semver-skippatch")),
			channels{"stable": {"1.0.0", "1.0.1 skips=1.0.0", "1.1.0", "1.1.1", "1.1.2 replaces=1.0.1 skips=1.1.0,1.1.1", "2.1.0 replaces=1.1.2"}},
		},
	} {
		t.Run(title, func(t *testing.T) {
			job := newJob(t)
			require.NoError(t, job.Index(t.Context(), indexOf(t, c.files, "", "")))
			assert.Empty(t, job.Findings)
			assert.Equal(t, c.want, channelsOf(t, job))
		})
	}
}

func TestCatalogsThatOpmWouldRefuse(t *testing.T) {
	const csv = "a/main/2.0.0/manifests/csv.yaml"
	two := oak("1.0.0", "2.0.0 replaces=1.0.0")
	for want, files := range map[string]Files{
		`3.0.0/manifests/csv.yaml:9: .* 2 heads.* oak.v2.0.0 \(a/main/2.0.0/manifests/csv.yaml\) and oak.v3.0.0`: two.With(oak("3.0.0 replaces=1.0.0")),
		`2 heads.*skipRange alone does not count`: oak("1.0.0", "2.0.0 range=<2.0.0"),
		`1.0.0/manifests/csv.yaml:9: .* cycle: oak.v2.0.0 \(.*\) supersedes oak.v1.0.0 \(.*\) supersedes oak.v2`: oak("1.0.0 replaces=2.0.0", "2.0.0 replaces=1.0.0"),
		`cycle: oak.v1.0.0 \(.*\) supersedes oak.v1.0.0;`:                                                        oak("1.0.0 skips=1.0.0"),
		`has a cycle: oak.v2.0.0 .* oak.v1.0.0`:                                                                  oak("1.0.0 replaces=2.0.0", "2.0.0 replaces=1.0.0", "3.0.0 replaces=2.0.0"),
		`2.0.0/manifests/csv.yaml:9: .* cycle: oak.v2.0.0 \(.*\) supersedes oak.v2.0.0;`:                         oak("1.0.0", "2.0.0 replaces=2.0.0"),
		`cycle: oak.v0.2.0 \(.*\) supersedes oak.v0.1.0`:                                                         two.With(oak("0.1.0 replaces=0.2.0", "0.2.0 replaces=0.1.0")),
		`stranded .*: oak.v1.0.0 \(a/main/1.0.0/manifests/csv.yaml\); have oak.v3.0.0 replace oak.v1.0.0`:        two.With(oak("3.0.0 skips=2.0.0")),
		`the name oak.v1.0.0 is also that of a/main/1.0.0`:                                                       two.Edit(t, csv, "name: oak.v2.0.0", "name: oak.v1.0.0"),
		`the version 1.0.0 is also that of oak.v1.0.0`:                                                           two.Edit(t, csv, "version: 2.0.0", "version: 1.0.0"),
		`olm.skipRange is "soon"`:                                                                                oak("1.0.0 range=soon"),
		`"No Image/oak:v2.0.0" is not the name of an image`:                                                      two.Edit(t, csv, "images.example", "No Image"),
		`annotations.yaml:7: no bundle of oak is in the default channel stabel; did you mean stable`:             two.Edit(t, "a/main/2.0.0/metadata/annotations.yaml", "default.v1: stable", "default.v1: stabel"),
		`the index has no bundle that can be read`:                                                               oak("2.0.0").Without(csv),
	} {
		t.Run(want, func(t *testing.T) {
			index, job := indexOf(t, files, "", ""), newJob(t)
			require.NoError(t, job.Index(t.Context(), index))
			require.Len(t, job.Findings.Errors(), 1, "%s", job.Findings)
			assert.Regexp(t, want, job.Findings.Errors().String())
			assert.NoDirExists(t, filepath.Join(job.Dir, "catalog"))

			job = newJob(t)
			job.RuleSettings = config.RuleSettings{Severity: map[string]string{bundles.RuleGraph: "off", bundles.RuleIndex: "warning"}}
			assert.Error(t, job.Index(t.Context(), index), "no setting lets it through")
		})
	}
}

func TestIndexWarnings(t *testing.T) {
	needs := func(version string) Files {
		return oak("1.0.0").With(bundlestest.In("a/elm", Bundle{Package: "elm", Version: "0.2.0", Fields: []string{}})).With(Files{
			"a/main/1.0.0/metadata/dependencies.yaml": fmt.Sprintf(`dependencies:
  - {type: olm.gvk, value: {group: example.com, version: v1, kind: Widget}}
  - {type: olm.package, value: {packageName: elm, version: %q}}`, version),
		})
	}
	for want, files := range map[string]Files{
		``: needs(">=0.2.0"),
		`dependencies.yaml:3: .* requires the package elm >0.2.0, which nothing in this index provides`: needs(">0.2.0"),
		`dependencies.yaml:2: .* requires the API Wheel of example.com/v1`:                              needs("0.2.0").Edit(t, "a/main/1.0.0/metadata/dependencies.yaml", "Widget", "Wheel"),
		`2.0.0/manifests/widgets.yaml:1: .* drops spec.hue from version v1.*\[crd-compatibility`:        oak("1.0.0 fields=size,hue", "2.0.0 replaces=1.0.0 fields=size,shape"),
		`the CRD widgets.example.com of oak.v1.0.0 is no longer shipped`:                                oak("1.0.0 fields=size", "2.0.0 skips=1.0.0"),
		`a/main/1.0.0 is left out of the index: the bundle has no annotations`:                          oak("1.0.0", "2.0.0 replaces=1.0.0").Without("a/main/1.0.0/metadata/annotations.yaml"),
		`still on the previous version, 1.0.0`:                                                          oak("1.0.0", "2.0.0 skips=1.0.0").Edit(t, "a/main/2.0.0/manifests/csv.yaml", "oak:v2", "oak:v1"),
		`no bundle names the default, so it is fast`:                                                    oak("1.0.0 in=stable,fast").Edit(t, "a/main/1.0.0/metadata/annotations.yaml", "default.v1", "other"),
		`a/package:1: .* without manifest.yaml`:                                                         oak("1.0.0").With(Files{"a/package/x.yaml": ""}),
	} {
		t.Run(want, func(t *testing.T) {
			job := newJob(t)
			require.NoError(t, job.Index(t.Context(), indexOf(t, files, "", "")))
			assert.Len(t, job.Findings, min(len(want), 1), "%s", job.Findings)
			assert.False(t, job.Findings.Failed())
			assert.Regexp(t, want, job.Findings.String())
			assert.NotEmpty(t, catalogOf(t, job).Bundles)
		})
	}
}
