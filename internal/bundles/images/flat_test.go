package images_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/bundles"
	"scoper/internal/bundles/images"
	"scoper/internal/format/yamlfile"
)

const alertsTemplate = "a/bundles/2.0.0/alerts.yaml.j2"

// flatFiles returns three flat bundles, each of which replaces the one before.
func flatFiles() Files {
	const alerts = `apiVersion: v1
kind: ConfigMap
metadata: {name: alerts}
data:
  to: {{ address }}
`
	return Files{
		"a/bundles/1.0.0/csv.yaml": Bundle{Package: "oak", Version: "1.0.0"}.CSV(),
		"a/bundles/1.0.0/OWNERS":   "approvers: []",
		"a/bundles/2.0.0/csv.yaml": Bundle{Package: "oak", Version: "2.0.0", Replaces: "1.0.0"}.CSV(),
		"a/bundles/3.0.0/csv.yaml": Bundle{Package: "oak", Version: "3.0.0", Replaces: "2.0.0"}.CSV(),
		alertsTemplate:             alerts,
	}
}

// flatOf loads the flat bundles of the addon a. Each channel is given with the
// version of its currentCSV, such as "stable=1.0.0".
func flatOf(t *testing.T, files Files, channels ...string) bundles.Flat {
	flat := bundles.Flat{
		Environment:    "stage",
		Metadata:       yamlfile.Origin{Path: "addon.yaml"},
		Repository:     "images.example/oak",
		Package:        "oak",
		DefaultChannel: "stable",
	}
	for _, channel := range channels {
		name, version, _ := strings.Cut(channel, "=")
		flat.Channels = append(flat.Channels, bundles.Channel{Name: name, CurrentCSV: "oak.v" + version})
	}

	snap := files.Snapshot(t)
	expand := bundles.Templates(t.Context(), snap, map[string]string{"address": "team@example.com"})
	flat.Load(snap, bundles.Discover(snap, "a").Flat, expand)
	return flat
}

func TestAFlatCatalogEmbedsWhatItsChannelsReach(t *testing.T) {
	registry := startRegistry(t)
	flat := flatOf(t, flatFiles(), "stable=1.0.0", "fast=2.0.0")
	flat.Repository = registry.Host + "/oak"
	flat.Base = registry.base
	job := newApplyJob(t)

	require.NoError(t, job.FlatIndex(t.Context(), flat))

	assert.Empty(t, job.Findings)
	wantChannels := map[string][]string{
		"stable": {"1.0.0"},
		"fast":   {"1.0.0", "2.0.0 replaces=1.0.0"},
	}
	assert.Equal(t, wantChannels, channelsOf(t, job))

	embedded := catalogOf(t, job).Bundles
	require.Len(t, embedded, 2)
	assert.Empty(t, embedded[1].Image)
	assert.Contains(t, strings.Join(embedded[1].Objects, ""), `"to":"team@example.com"`)

	assert.Equal(t, images.Pushed, lastImage(job).State)
	pull(t, flat.Image())
}

func TestAFlatIndexThatCannotBePublishedFailsARelease(t *testing.T) {
	flat := flatOf(t, flatFiles(), "stable=1.0.0")

	err := newApplyJob(t).FlatIndex(t.Context(), flat)

	assert.ErrorContains(t, err, "set indexBaseImage")
}

func TestASkipRangeLeavesNoFlatBundleStranded(t *testing.T) {
	newest := Bundle{Package: "oak", Version: "3.0.0", SkipRange: "<3.0.0"}
	files := flatFiles().With(Files{"a/bundles/3.0.0/csv.yaml": newest.CSV()})
	job := newJob(t)

	require.NoError(t, job.FlatIndex(t.Context(), flatOf(t, files, "stable=3.0.0")))

	assert.Empty(t, job.Findings)
	assert.Len(t, catalogOf(t, job).Bundles, 1)
}

func TestFlatFindings(t *testing.T) {
	const middleCSV = "a/bundles/2.0.0/csv.yaml"
	valid := flatFiles()
	invalidMiddleCSV := valid.Edit(t, middleCSV, "supported: true", "supported: false")

	tests := []struct {
		name      string
		files     Files
		channels  []string
		want      string // a pattern for the only finding
		onlyWarns bool
	}{
		{
			name:  "no channels",
			files: valid,
			want:  `^addon.yaml:1: .* needs channels`,
		},
		{
			name:     "an unknown currentCSV",
			files:    valid,
			channels: []string{"stable=4.0.0"},
			want:     `^addon.yaml:1: no bundle is named oak.v4.0.0`,
		},
		{
			name:     "an unknown default channel",
			files:    valid,
			channels: []string{"fast=1.0.0"},
			want:     `^addon.yaml:1: the default channel stable is not among`,
		},
		{
			name:     "a duplicate channel",
			files:    valid,
			channels: []string{"stable=1.0.0", "stable=2.0.0"},
			want:     `^addon.yaml:1: the channel stable is listed twice`,
		},
		{
			name:     "an undefined variable",
			files:    valid.Edit(t, alertsTemplate, "address", "sender"),
			channels: []string{"stable=3.0.0"},
			want:     `alerts.yaml.j2:5: .*sender.*\[bundle-template`,
		},
		{
			name:     "a template that is not YAML",
			files:    valid.Edit(t, alertsTemplate, "to: ", "to: ["),
			channels: []string{"stable=3.0.0"},
			want:     `alerts.yaml.j2:\d: not valid YAML`,
		},
		{
			name:     "a template without a kind",
			files:    valid.Edit(t, alertsTemplate, "kind:", "sort:"),
			channels: []string{"stable=2.0.0"},
			want:     `alerts.yaml.j2:1: the file is not a Kubernetes object`,
		},
		{
			name:     "a stray file",
			files:    valid.With(Files{"a/bundles/1.0.0/notes.txt": ""}),
			channels: []string{"stable=3.0.0"},
			want:     `notes.txt:1: a flat bundle holds only`,
		},
		{
			name:     "an invalid currentCSV",
			files:    invalidMiddleCSV,
			channels: []string{"stable=2.0.0"},
			want:     `2.0.0/csv.yaml:\d+: none of InstallModeTypes`,
		},
		{
			name:      "an invalid older CSV",
			files:     invalidMiddleCSV,
			channels:  []string{"stable=3.0.0"},
			want:      `2.0.0/csv.yaml:\d+: warning: none of InstallModeTypes`,
			onlyWarns: true,
		},
		{
			name:     "a misnamed folder",
			files:    valid.With(Files{"a/bundles/next/csv.yaml": Bundle{Package: "oak", Version: "4.0.0"}.CSV()}),
			channels: []string{"stable=3.0.0"},
			want:     `next/csv.yaml:1: the folder next is not named as a version`,
		},
		{
			name:     "a stranded bundle",
			files:    valid.Edit(t, middleCSV, "oak.v1.0.0", "oak.v1.5.0"),
			channels: []string{"stable=3.0.0"},
			want:     `1.0.0/csv.yaml:4: oak.v1.0.0 is stranded: .* oak.v3.0.0`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			flat := flatOf(t, test.files, test.channels...)
			job := newJob(t)

			require.NoError(t, job.FlatIndex(t.Context(), flat))

			require.Len(t, job.Findings, 1, "%s", job.Findings)
			assert.Regexp(t, test.want, job.Findings.String())
			assert.Equal(t, !test.onlyWarns, job.Findings.Failed())
		})
	}
}

func TestAFaultyFlatReleaseIsLeftOutUnlessItIsCurrent(t *testing.T) {
	faulty := Bundle{Package: "oak", Version: "1.0.0", SkipRange: "<v1"}
	files := flatFiles().With(Files{"a/bundles/1.0.0/csv.yaml": faulty.CSV()})

	job := newJob(t)
	require.NoError(t, job.FlatIndex(t.Context(), flatOf(t, files, "stable=2.0.0")))

	assert.False(t, job.Findings.Failed(), "%s", job.Findings)
	assert.Contains(t, job.Findings.String(), "a/bundles/1.0.0 is left out of the index")
	assert.Equal(t, []string{"2.0.0 replaces=1.0.0"}, channelsOf(t, job)["stable"])

	job = newJob(t)
	require.NoError(t, job.FlatIndex(t.Context(), flatOf(t, files, "stable=1.0.0")))

	assert.True(t, job.Findings.Failed())
	assert.Empty(t, job.Images)
}

func TestAFlatUpgradeBySkipRangeIsChecked(t *testing.T) {
	newest := Bundle{Package: "oak", Version: "3.0.0", SkipRange: "<3.0.0"}
	files := flatFiles().With(Files{"a/bundles/3.0.0/csv.yaml": newest.CSV()}).
		Edit(t, "a/bundles/3.0.0/csv.yaml", "\n                name: oak\n", "\n                app: oak\n")
	job := newJob(t)

	require.NoError(t, job.FlatIndex(t.Context(), flatOf(t, files, "stable=3.0.0")))

	assert.Contains(t, job.Findings.Errors().String(), "since oak.v2.0.0, the Deployment oak changes its selector")
}
