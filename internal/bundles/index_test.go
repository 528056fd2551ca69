package bundles_test

import (
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/bundles"
	"scoper/internal/testutil/bundlestest"
)

func indexOf(t *testing.T, files bundlestest.Files, base string) bundles.Index {
	snap := files.Snapshot(t)
	return bundles.LoadIndex(snap, "a", bundles.Discover(snap, "a"), "images.example/org", base)
}

func TestImageNames(t *testing.T) {
	index := indexOf(t, twoReleases().With(bundlestest.In("a/My_Helper", oak("0.1.0+x", ""))).With(bundlestest.Files{"a/package/manifest.yaml": "{}"}), "")
	for image, want := range map[string]string{
		index.Bundles[0].Image(): `a-my-helper-bundle:0\.1\.0-x-`,
		index.Bundles[1].Image(): `a-bundle:1\.10\.0-`,
		index.Image():            `a-index:`,
		index.PackageImage():     `a-package:`,
	} {
		assert.Regexp(t, `^images\.example/org/`+want+`[0-9a-f]{32}$`, image)
		_, err := name.NewTag(image, name.StrictValidation)
		assert.NoError(t, err)
	}
}

func TestIndexTagFollowsWhatIsInTheImage(t *testing.T) {
	files := twoReleases()
	tag := indexOf(t, files, "base").Image()
	for _, file := range []string{"a/main/1.9.0/OWNERS", "a/main/1.9.0/manifests/README.md", "a/main/1.9.0/tests/x.yaml", "a/main/config.yaml", "a/package/x"} {
		assert.Equal(t, tag, indexOf(t, files.With(bundlestest.Files{file: "x"}), "base").Image(), file)
	}
	assert.NotEqual(t, tag, indexOf(t, files, "other base").Image())
	assert.NotEqual(t, tag, indexOf(t, files.Edit(t, headCSV, "widgets", "gadgets"), "base").Image())
	assert.NotEqual(t, tag, indexOf(t, files.With(bundlestest.Files{"a/ci.yaml": "updateGraph: semver-mode"}), "base").Image())
}

func TestIndexSettings(t *testing.T) {
	assert.Equal(t, "1.10.0", indexOf(t, twoReleases(), "").Release())

	index := indexOf(t, twoReleases().With(bundlestest.Files{"a/VERSION": "\uFEFFv2.0.0\r\n", "a/ci.yaml": "---\nreviewers: [me]\nupdateGraph: semver-skippatch\n"}), "")
	assert.Empty(t, index.Problems)
	assert.Equal(t, "2.0.0", index.Release())
	assert.Equal(t, bundles.SkipPatch, index.Graph)

	problems := indexOf(t, twoReleases().With(bundlestest.Files{"a/VERSION": "two", "a/ci.yaml": "\nupdateGraph: newest"}), "").Problems
	require.Len(t, problems, 2)
	assert.Contains(t, problems[0].String(), `a/ci.yaml:2: updateGraph is "newest"`)
	assert.Contains(t, problems[1].String(), `a/VERSION:1: "two" is not a version`)
}

func TestLegacyTagFollowsExpandedText(t *testing.T) {
	snap := bundlestest.Files{"a/bundles/1.0.0/csv.yaml.j2": strings.Replace(oak("1.0.0", "").CSV(), "widgets", "{{ what }}", 1)}.Snapshot(t)
	image := func(current string, parameters map[string]string) string {
		legacy := bundles.Legacy{Environment: "stage", Repository: "images.example/oak", Channels: []bundles.Channel{{Name: "stable", CurrentCSV: current}}}
		legacy.Load(snap, bundles.Discover(snap, "a").Legacy, bundles.Templates(snap, parameters))
		return legacy.Image()
	}
	first := image("one", map[string]string{"what": "x"})
	assert.Regexp(t, `^images\.example/oak:stage-[0-9a-f]{32}$`, first)
	assert.Equal(t, first, image("one", map[string]string{"what": "x", "unread": "y"}))
	assert.NotEqual(t, first, image("one", map[string]string{"what": "y"}))
	assert.NotEqual(t, first, image("two", map[string]string{"what": "x"}))
}

func TestHazards(t *testing.T) {
	withCRD := func(version string, fields ...string) bundlestest.Files {
		return bundlestest.In("a/main", bundlestest.Bundle{Package: "oak", Version: version, Fields: fields})
	}
	only := func(versions ...string) bundlestest.Files {
		files := bundlestest.Files{}
		for _, version := range versions {
			files = files.With(bundlestest.In("a/main", oak(version, "")))
		}
		return files
	}
	for title, c := range map[string]struct {
		base, head bundlestest.Files
		want       []string
	}{
		"a new release":       {only("1.0.0"), only("1.0.0", "2.0.0"), nil},
		"pruning the oldest":  {only("1.0.0", "2.0.0", "3.0.0"), only("2.0.0", "3.0.0"), nil},
		"a file outside":      {only("1.0.0"), only("1.0.0").With(bundlestest.Files{"a/main/1.0.0/tests/x": ""}), nil},
		"a respelled folder":  {only("1.0.0"), bundlestest.Files{"a/main/v1.0.0/manifests/csv.yaml": oak("1.0.0", "").CSV(), "a/main/v1.0.0/metadata/annotations.yaml": only("1.0.0")["a/main/1.0.0/metadata/annotations.yaml"]}, nil},
		"an edit":             {twoReleases(), twoReleases().Edit(t, headCSV, "widgets", "gadgets"), []string{"edits a/main/1.10.0, which is already released"}},
		"the one before":      {only("1.0.0", "2.0.0", "3.0.0"), only("1.0.0", "3.0.0"), []string{"removes a/main/2.0.0, which a rollback from 3.0.0"}},
		"the latest":          {only("1.0.0", "2.0.0"), only("1.0.0"), []string{"removes a/main/2.0.0, the latest release"}},
		"a release, in place": {withCRD("1.0.0", "size", "hue"), withCRD("2.0.0", "size"), []string{"removes a/main/1.0.0", "widgets.example.com drops spec.hue from version v1"}},
	} {
		t.Run(title, func(t *testing.T) {
			hazards := bundles.Hazards(indexOf(t, c.base, "").Folders(), indexOf(t, c.head, "").Folders())
			require.Len(t, hazards, len(c.want))
			for i, want := range c.want {
				assert.Contains(t, hazards[i], want)
			}
		})
	}
}
