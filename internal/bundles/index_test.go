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

func TestImageNames(t *testing.T) {
	files := twoReleases().
		With(bundlestest.In("a/My_Helper", oak("0.1.0+x", ""))).
		With(Files{"a/package/manifest.yaml": "{}"})

	index := indexOf(t, files, "")

	patternByImage := map[string]string{
		index.Bundles[0].Image(): `a-my-helper-bundle:0\.1\.0-x-`,
		index.Bundles[1].Image(): `a-bundle:1\.10\.0-`,
		index.Image():            `a-index:`,
		index.PackageImage():     `a-package:`,
	}
	for image, pattern := range patternByImage {
		assert.Regexp(t, `^images\.example/org/`+pattern+`[0-9a-f]{32}$`, image)

		_, err := name.NewTag(image, name.StrictValidation)
		assert.NoError(t, err)
	}
}

func TestIndexTagFollowsWhatIsInTheImage(t *testing.T) {
	files := twoReleases()
	original := indexOf(t, files, "base").Image()

	notInTheImage := []string{
		"a/main/1.9.0/OWNERS",
		"a/main/1.9.0/manifests/README.md",
		"a/main/1.9.0/tests/x.yaml",
		"a/main/config.yaml",
		"a/package/x",
	}
	for _, file := range notInTheImage {
		withFile := files.With(Files{file: "x"})
		assert.Equal(t, original, indexOf(t, withFile, "base").Image(), file)
	}

	assert.NotEqual(t, original, indexOf(t, files, "other base").Image())

	editedCSV := files.Edit(t, headCSV, "widgets", "gadgets")
	assert.NotEqual(t, original, indexOf(t, editedCSV, "base").Image())

	otherGraphMode := files.With(Files{"a/ci.yaml": "updateGraph: semver-mode"})
	assert.NotEqual(t, original, indexOf(t, otherGraphMode, "base").Image())
}

func TestIndexSettings(t *testing.T) {
	t.Run("absent", func(t *testing.T) {
		assert.Equal(t, "1.10.0", indexOf(t, twoReleases(), "").Release())
	})

	t.Run("valid", func(t *testing.T) {
		files := twoReleases().With(Files{
			"a/VERSION": "\uFEFFv2.0.0\r\n",
			"a/ci.yaml": "---\nreviewers: [me]\nupdateGraph: semver-skippatch\n",
		})

		index := indexOf(t, files, "")

		assert.Empty(t, index.Problems)
		assert.Equal(t, "2.0.0", index.Release())
		assert.Equal(t, bundles.SkipPatch, index.Graph)
	})

	t.Run("invalid", func(t *testing.T) {
		files := twoReleases().With(Files{
			"a/VERSION": "two",
			"a/ci.yaml": "\nupdateGraph: newest",
		})

		problems := indexOf(t, files, "").Problems

		require.Len(t, problems, 2)
		assert.Contains(t, problems[0].String(), `a/ci.yaml:2: updateGraph is "newest"`)
		assert.Contains(t, problems[1].String(), `a/VERSION:1: "two" is not a version`)
	})
}

func TestFlatTagFollowsExpandedText(t *testing.T) {
	template := strings.Replace(oak("1.0.0", "").CSV(), "widgets", "{{ what }}", 1)
	snap := Files{"a/bundles/1.0.0/csv.yaml.j2": template}.Snapshot(t)
	image := func(currentCSV string, parameters map[string]string) string {
		flat := bundles.Flat{
			Environment: "stage",
			Repository:  "images.example/oak",
			Channels:    []bundles.Channel{{Name: "stable", CurrentCSV: currentCSV}},
		}
		flat.Load(snap, bundles.Discover(snap, "a").Flat, bundles.Templates(t.Context(), snap, parameters))
		return flat.Image()
	}

	original := image("one", map[string]string{"what": "x"})

	assert.Regexp(t, `^images\.example/oak:stage-[0-9a-f]{32}$`, original)
	assert.Equal(t, original, image("one", map[string]string{"what": "x", "unread": "y"}))
	assert.NotEqual(t, original, image("one", map[string]string{"what": "y"}))
	assert.NotEqual(t, original, image("two", map[string]string{"what": "x"}))
}
