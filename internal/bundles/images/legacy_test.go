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

const alerts = "a/bundles/2.0.0/alerts.yaml.j2"

func legacyFiles() Files {
	return Files{
		"a/bundles/1.0.0/csv.yaml": Bundle{Package: "oak", Version: "1.0.0"}.CSV(),
		"a/bundles/1.0.0/OWNERS":   "approvers: []",
		"a/bundles/2.0.0/csv.yaml": Bundle{Package: "oak", Version: "2.0.0", Replaces: "1.0.0"}.CSV(),
		"a/bundles/3.0.0/csv.yaml": Bundle{Package: "oak", Version: "3.0.0", Replaces: "2.0.0"}.CSV(),
		alerts:                     "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: alerts}\ndata:\n  to: {{ address }}\n",
	}
}

// legacyOf takes channels such as "stable=1.0.0".
func legacyOf(t *testing.T, files Files, channels ...string) bundles.Legacy {
	legacy := bundles.Legacy{Environment: "stage", Metadata: yamlfile.Origin{Path: "addon.yaml"}, Repository: "images.example/oak", Package: "oak", DefaultChannel: "stable"}
	for _, channel := range channels {
		name, version, _ := strings.Cut(channel, "=")
		legacy.Channels = append(legacy.Channels, bundles.Channel{Name: name, CurrentCSV: "oak.v" + version})
	}
	snap := files.Snapshot(t)
	legacy.Load(snap, bundles.Discover(snap, "a").Legacy, bundles.Templates(snap, map[string]string{"address": "team@example.com"}))
	return legacy
}

func TestALegacyCatalogEmbedsWhatItsChannelsReach(t *testing.T) {
	s, job := newSite(t), applying(t)
	legacy := legacyOf(t, legacyFiles(), "stable=1.0.0", "fast=2.0.0")
	legacy.Repository, legacy.Base = s.Host+"/oak", s.base
	require.NoError(t, job.LegacyIndex(t.Context(), legacy))
	assert.Empty(t, job.Findings)
	assert.Equal(t, map[string][]string{"stable": {"1.0.0"}, "fast": {"1.0.0", "2.0.0 replaces=1.0.0"}}, channelsOf(t, job))

	embedded := catalogOf(t, job).Bundles
	require.Len(t, embedded, 2)
	assert.Empty(t, embedded[1].Image)
	assert.Contains(t, strings.Join(embedded[1].Objects, ""), `"to":"team@example.com"`)
	assert.Equal(t, images.Pushed, last(job).State)
	pull(t, legacy.Image())
}

func TestALegacyIndexThatCannotBePublishedFailsARelease(t *testing.T) {
	assert.ErrorContains(t, applying(t).LegacyIndex(t.Context(), legacyOf(t, legacyFiles(), "stable=1.0.0")), "set indexBaseImage")
}

func TestASkipRangeLeavesNoLegacyBundleStranded(t *testing.T) {
	files := legacyFiles().With(Files{"a/bundles/3.0.0/csv.yaml": Bundle{Package: "oak", Version: "3.0.0", SkipRange: "<3.0.0"}.CSV()})
	job := newJob(t)
	require.NoError(t, job.LegacyIndex(t.Context(), legacyOf(t, files, "stable=3.0.0")))
	assert.Empty(t, job.Findings)
	assert.Len(t, catalogOf(t, job).Bundles, 1)
}

func TestLegacyFaults(t *testing.T) {
	files := legacyFiles()
	invalid := files.Edit(t, "a/bundles/2.0.0/csv.yaml", "supported: true", "supported: false")
	for want, legacy := range map[string]bundles.Legacy{
		`^addon.yaml:1: .* needs channels`:                           legacyOf(t, files),
		`^addon.yaml:1: no bundle is named oak.v4.0.0`:               legacyOf(t, files, "stable=4.0.0"),
		`^addon.yaml:1: the default channel stable is not among`:     legacyOf(t, files, "fast=1.0.0"),
		`^addon.yaml:1: the channel stable is listed twice`:          legacyOf(t, files, "stable=1.0.0", "stable=2.0.0"),
		`alerts.yaml.j2:5: .*sender.*\[bundle-template`:              legacyOf(t, files.Edit(t, alerts, "address", "sender"), "stable=3.0.0"),
		`alerts.yaml.j2:\d: not valid YAML`:                          legacyOf(t, files.Edit(t, alerts, "to: ", "to: ["), "stable=3.0.0"),
		`alerts.yaml.j2:1: the file is not a Kubernetes object`:      legacyOf(t, files.Edit(t, alerts, "kind:", "sort:"), "stable=2.0.0"),
		`notes.txt:1: a legacy bundle holds only`:                    legacyOf(t, files.With(Files{"a/bundles/1.0.0/notes.txt": ""}), "stable=3.0.0"),
		`2.0.0/csv.yaml:\d+: none of InstallModeTypes`:               legacyOf(t, invalid, "stable=2.0.0"),
		`2.0.0/csv.yaml:\d+: warning: none of InstallModeTypes`:      legacyOf(t, invalid, "stable=3.0.0"),
		`next/csv.yaml:1: the folder next is not named as a version`: legacyOf(t, files.With(Files{"a/bundles/next/csv.yaml": Bundle{Package: "oak", Version: "4.0.0"}.CSV()}), "stable=3.0.0"),
		`1.0.0/csv.yaml:4: oak.v1.0.0 is stranded: .* oak.v3.0.0`:    legacyOf(t, files.Edit(t, "a/bundles/2.0.0/csv.yaml", "oak.v1.0.0", "oak.v1.5.0"), "stable=3.0.0"),
	} {
		job := newJob(t)
		require.NoError(t, job.LegacyIndex(t.Context(), legacy), want)
		if assert.Len(t, job.Findings, 1, "%s: %s", want, job.Findings) {
			assert.Regexp(t, want, job.Findings.String())
			assert.Equal(t, !strings.Contains(want, "warning"), job.Findings.Failed(), want)
		}
	}
}
