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
	tests := []struct {
		name  string
		files Files
		want  map[string][]string
	}{
		{
			name: "edges as declared, to a pruned bundle too",
			files: oak(
				"1.9.0 replaces=1.0.0",
				"1.10.0",
				"2.0.0 replaces=1.9.0 skips=1.10.0 range=>=1.0.0,<2.0.0",
			),
			want: map[string][]string{
				"stable": {
					"1.9.0 replaces=1.0.0",
					"1.10.0",
					"2.0.0 replaces=1.9.0 skips=1.10.0 range=>=1.0.0,<2.0.0",
				},
			},
		},
		{
			name:  "several channels",
			files: oak("1.0.0 in=stable,fast", "2.0.0 replaces=1.0.0 in=fast", "3.0.0 replaces=2.0.0 in=edge"),
			want: map[string][]string{
				"stable": {"1.0.0"},
				"fast":   {"1.0.0", "2.0.0 replaces=1.0.0"},
				"edge":   {"3.0.0 replaces=2.0.0"},
			},
		},
		{
			name:  "a gap is filled",
			files: oak("1.0.0", "1.1.0 replaces=1.0.0 in=fast", "1.2.0 replaces=1.1.0"),
			want: map[string][]string{
				"stable": {"1.0.0", "1.1.0 replaces=1.0.0", "1.2.0 replaces=1.1.0"},
				"fast":   {"1.1.0 replaces=1.0.0"},
			},
		},
		{
			name: "semver",
			files: oak("1.9.0 in=stable,fast", "1.10.0 in=fast", "2.0.0 replaces=0.1.0 in=stable,fast").
				With(Files{"a/ci.yaml": "updateGraph: semver-mode"}),
			want: map[string][]string{
				"stable": {"1.9.0", "2.0.0 replaces=1.9.0"},
				"fast":   {"1.9.0", "1.10.0 replaces=1.9.0", "2.0.0 replaces=1.10.0"},
			},
		},
		{
			name: "semver-skippatch",
			files: oak("1.0.0", "1.0.1", "1.1.0", "1.1.1", "1.1.2", "2.1.0").
				With(Files{"a/ci.yaml": "updateGraph: semver-skippatch"}),
			want: map[string][]string{
				"stable": {
					"1.0.0",
					"1.0.1 skips=1.0.0",
					"1.1.0",
					"1.1.1",
					"1.1.2 replaces=1.0.1 skips=1.1.0,1.1.1",
					"2.1.0 replaces=1.1.2",
				},
			},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			job := newJob(t)

			require.NoError(t, job.Index(t.Context(), indexOf(t, test.files)))

			assert.Empty(t, job.Findings)
			assert.Equal(t, test.want, channelsOf(t, job))
		})
	}
}

func TestCatalogsThatOpmWouldRefuse(t *testing.T) {
	const (
		newerCSV         = "a/main/2.0.0/manifests/csv.yaml"
		newerAnnotations = "a/main/2.0.0/metadata/annotations.yaml"
	)
	valid := oak("1.0.0", "2.0.0 replaces=1.0.0")

	tests := []struct {
		name  string
		files Files
		want  string // a pattern for the only error
	}{
		{
			name:  "two heads",
			files: valid.With(oak("3.0.0 replaces=1.0.0")),
			want: `3.0.0/manifests/csv.yaml:9: .* 2 heads.* ` +
				`oak.v2.0.0 \(a/main/2.0.0/manifests/csv.yaml\) and oak.v3.0.0`,
		},
		{
			name:  "only a skipRange",
			files: oak("1.0.0", "2.0.0 range=<2.0.0"),
			want:  `2 heads.*skipRange alone does not count`,
		},
		{
			name:  "a cycle without a head",
			files: oak("1.0.0 replaces=2.0.0", "2.0.0 replaces=1.0.0"),
			want: `1.0.0/manifests/csv.yaml:9: .* cycle: ` +
				`oak.v2.0.0 \(.*\) supersedes oak.v1.0.0 \(.*\) supersedes oak.v2`,
		},
		{
			name:  "a bundle that skips itself",
			files: oak("1.0.0 skips=1.0.0"),
			want:  `cycle: oak.v1.0.0 \(.*\) supersedes oak.v1.0.0;`,
		},
		{
			name:  "a cycle below the head",
			files: oak("1.0.0 replaces=2.0.0", "2.0.0 replaces=1.0.0", "3.0.0 replaces=2.0.0"),
			want:  `has a cycle: oak.v2.0.0 .* oak.v1.0.0`,
		},
		{
			name:  "a bundle that replaces itself",
			files: oak("1.0.0", "2.0.0 replaces=2.0.0"),
			want:  `2.0.0/manifests/csv.yaml:9: .* cycle: oak.v2.0.0 \(.*\) supersedes oak.v2.0.0;`,
		},
		{
			name:  "a cycle apart from the head",
			files: valid.With(oak("0.1.0 replaces=0.2.0", "0.2.0 replaces=0.1.0")),
			want:  `cycle: oak.v0.2.0 \(.*\) supersedes oak.v0.1.0`,
		},
		{
			name:  "a stranded version",
			files: valid.With(oak("3.0.0 skips=2.0.0")),
			want:  `stranded .*: oak.v1.0.0 \(a/main/1.0.0/manifests/csv.yaml\); have oak.v3.0.0 replace oak.v1.0.0`,
		},
		{
			name:  "a duplicate name",
			files: valid.Edit(t, newerCSV, "name: oak.v2.0.0", "name: oak.v1.0.0"),
			want:  `the name oak.v1.0.0 is also that of a/main/1.0.0`,
		},
		{
			name:  "a duplicate version",
			files: valid.Edit(t, newerCSV, "version: 2.0.0", "version: 1.0.0"),
			want:  `the version 1.0.0 is also that of oak.v1.0.0`,
		},
		{
			name:  "an invalid skipRange",
			files: oak("1.0.0 range=soon"),
			want:  `olm.skipRange is "soon"`,
		},
		{
			name:  "an invalid image",
			files: valid.Edit(t, newerCSV, "images.example", "No Image"),
			want:  `"No Image/oak:v2.0.0" is not the name of an image`,
		},
		{
			name:  "an unknown default channel",
			files: valid.Edit(t, newerAnnotations, "default.v1: stable", "default.v1: stabel"),
			want:  `annotations.yaml:7: no bundle of oak is in the default channel stabel; did you mean stable`,
		},
		{
			name:  "no usable bundle",
			files: oak("2.0.0").Without(newerCSV),
			want:  `the index has no bundle that can be read`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			index := indexOf(t, test.files)

			job := newJob(t)
			require.NoError(t, job.Index(t.Context(), index))
			require.Len(t, job.Findings.Errors(), 1, "%s", job.Findings)
			assert.Regexp(t, test.want, job.Findings.Errors().String())
			assert.NoDirExists(t, filepath.Join(job.Dir, "catalog"))

			lenient := newJob(t)
			lenient.RuleSettings = config.RuleSettings{
				Severity: map[string]string{bundles.RuleGraph: "off", bundles.RuleIndex: "warning"},
			}
			assert.Error(t, lenient.Index(t.Context(), index), "no setting lets it through")
		})
	}
}

func TestIndexWarnings(t *testing.T) {
	const dependenciesFile = "a/main/1.0.0/metadata/dependencies.yaml"
	const dependenciesFormat = `dependencies:
  - {type: olm.gvk, value: {group: example.com, version: v1, kind: Widget}}
  - {type: olm.package, value: {packageName: elm, version: %q}}`

	// elm 0.2.0 is in the index, and owns the API Widget.
	elm := bundlestest.In("a/elm", Bundle{Package: "elm", Version: "0.2.0", Fields: []string{}})
	oakRequiringElm := func(versionRange string) Files {
		dependencies := fmt.Sprintf(dependenciesFormat, versionRange)
		return oak("1.0.0").With(elm).With(Files{dependenciesFile: dependencies})
	}

	tests := []struct {
		name  string
		files Files
		want  string // a pattern for the only warning, or "" for none
	}{
		{
			name:  "dependencies that are met",
			files: oakRequiringElm(">=0.2.0"),
		},
		{
			name:  "an unmet package",
			files: oakRequiringElm(">0.2.0"),
			want:  `dependencies.yaml:3: .* requires the package elm >0.2.0, which nothing in this index provides`,
		},
		{
			name:  "an unmet API",
			files: oakRequiringElm("0.2.0").Edit(t, dependenciesFile, "Widget", "Wheel"),
			want:  `dependencies.yaml:2: .* requires the API Wheel of example.com/v1`,
		},
		{
			name:  "a dropped field",
			files: oak("1.0.0 fields=size,hue", "2.0.0 replaces=1.0.0 fields=size,shape"),
			want:  `2.0.0/manifests/widgets.yaml:1: .* drops spec.hue from version v1.*\[crd-compatibility`,
		},
		{
			name:  "a dropped CRD",
			files: oak("1.0.0 fields=size", "2.0.0 skips=1.0.0"),
			want:  `the CRD widgets.example.com of oak.v1.0.0 is no longer shipped`,
		},
		{
			name:  "an unusable bundle",
			files: oak("1.0.0", "2.0.0 replaces=1.0.0").Without("a/main/1.0.0/metadata/annotations.yaml"),
			want:  `a/main/1.0.0 is left out of the index: the bundle has no annotations`,
		},
		{
			name: "a stale image",
			files: oak("1.0.0", "2.0.0 skips=1.0.0").
				Edit(t, "a/main/2.0.0/manifests/csv.yaml", "oak:v2", "oak:v1"),
			want: `still on the previous version, 1.0.0`,
		},
		{
			name: "no default channel",
			files: oak("1.0.0 in=stable,fast").
				Edit(t, "a/main/1.0.0/metadata/annotations.yaml", "default.v1", "other"),
			want: `no bundle names the default, so it is fast`,
		},
		{
			name:  "a package without a manifest",
			files: oak("1.0.0").With(Files{"a/package/x.yaml": ""}),
			want:  `a/package:1: .* without manifest.yaml`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			job := newJob(t)

			require.NoError(t, job.Index(t.Context(), indexOf(t, test.files)))

			if test.want == "" {
				assert.Empty(t, job.Findings)
			} else {
				assert.Len(t, job.Findings, 1, "%s", job.Findings)
				assert.Regexp(t, test.want, job.Findings.String())
			}
			assert.False(t, job.Findings.Failed())
			assert.NotEmpty(t, catalogOf(t, job).Bundles)
		})
	}
}

func TestOpmsReasonsComeInOneOrder(t *testing.T) {
	index := indexOf(t, oak("1.0.0 in=a,b,c,d", "2.0.0 in=a,b,c,d"))
	job := newJob(t)
	job.RuleSettings.Waived = []string{bundles.RuleGraph}

	err := job.Index(t.Context(), index)

	require.Error(t, err)
	assert.Regexp(t, `^opm would not serve this catalog: .*"a".*heads.*"b".*heads.*"c".*heads.*"d".*heads[^\n]*$`, err.Error())
}
