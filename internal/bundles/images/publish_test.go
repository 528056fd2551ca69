package images_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/bundles"
	"scoper/internal/bundles/images"
	"scoper/internal/client/oci"
	"scoper/internal/config"
	"scoper/internal/testutil/ocitest"
)

func TestPublishedImages(t *testing.T) {
	files := oak("1.0.0")
	csv := files["a/main/1.0.0/manifests/csv.yaml"]
	annotations := files["a/main/1.0.0/metadata/annotations.yaml"]
	registry := startRegistry(t)
	index := registry.indexOf(t, files.With(Files{
		"a/main/1.0.0/manifests/csv.yaml": "# Licence\n\n---\n" + csv,
		"a/package/manifest.yaml":         "kind: PackageManifest",
		"a/package/README.md":             "Hello",
	}))
	job := newApplyJob(t)

	require.NoError(t, job.Index(t.Context(), index))

	// The bundle's image lacks the comment that opens the CSV.
	bundleReference := catalogOf(t, job).Bundles[0].Image
	assert.Contains(t, bundleReference, "/org/a-bundle@sha256:")
	assert.Equal(t,
		map[string]string{"manifests/csv.yaml": "---\n" + csv, "metadata/annotations.yaml": annotations},
		ocitest.Files(t, pull(t, bundleReference)))

	// The package's image lacks the README.
	assert.Equal(t,
		map[string]string{"package/manifest.yaml": "kind: PackageManifest"},
		ocitest.Files(t, pull(t, index.PackageImage())))

	// The index's image adds the catalog to the base, and serves it.
	indexImage := pull(t, index.Image())
	assert.Contains(t, ocitest.Files(t, indexImage)["configs/oak/catalog.json"], bundleReference)

	configFile, err := indexImage.ConfigFile()
	require.NoError(t, err)
	assert.Equal(t,
		[]string{"/bin/opm", "serve", "/configs"},
		append(configFile.Config.Entrypoint, configFile.Config.Cmd...))
	assert.Equal(t, "/configs", configFile.Config.Labels[oci.ConfigsLabel])

	manifest, err := indexImage.Manifest()
	require.NoError(t, err)
	require.Len(t, manifest.Layers, 3)
	assert.Equal(t, types.DockerLayer, manifest.Layers[2].MediaType)

	// It is saved in the output folder too.
	saved, err := layout.ImageIndexFromPath(filepath.Join(job.Dir, "image"))
	require.NoError(t, err)
	assert.NoError(t, validate.Index(saved))
}

func TestAnInterruptedReleaseIsFinishedByTheNext(t *testing.T) {
	registry := startRegistry(t)
	index := registry.indexOf(t, oak("1.0.0", "2.0.0 replaces=1.0.0"))

	// The first run cannot push the newer bundle, and so leaves the index alone.
	registry.Refuse(func(r *http.Request) int {
		if r.Method == http.MethodPut && strings.Contains(r.URL.Path, "/manifests/2.0.0") {
			return http.StatusForbidden
		}
		return 0
	})
	assert.ErrorContains(t, newApplyJob(t).Index(t.Context(), index), "does not allow pushing")
	assert.Empty(t, registry.Requests("a-index"))

	// The second pushes that bundle, and then the index.
	registry.Refuse(nil)
	registry.Reset()
	require.NoError(t, newApplyJob(t).Index(t.Context(), index))
	pushes := strings.Join(registry.Requests("PUT", "manifests"), ",")
	assert.Regexp(t, `^\S+ /v2/org/a-bundle/manifests/2.0.0-\w+,\S+ /v2/org/a-index/\S+$`, pushes)

	// The third only asks whether each image exists.
	registry.Reset()
	job := newApplyJob(t)
	require.NoError(t, job.Index(t.Context(), index))
	assert.Equal(t, images.AlreadyPublished, lastImage(job).State)
	assert.Len(t, registry.Requests("/org/"), 3)
	assert.Len(t, registry.Requests("/org/", "HEAD"), 3)
}

func TestACatalogUsesTheDigestsThatTheRegistryHas(t *testing.T) {
	registry := startRegistry(t)
	index := registry.indexOf(t, oak("1.0.0"))
	job := newApplyJob(t)

	// The tag has other bytes, as if another release of scoper had compressed the
	// same files differently.
	bundleTag := strings.TrimPrefix(index.Bundles[0].Image(), registry.Host+"/")
	earlier := registry.Push(t, bundleTag, ocitest.Image(t, nil, nil, map[string]string{"a": ""}))

	require.NoError(t, job.Index(t.Context(), index))

	assert.Equal(t, earlier.String(), catalogOf(t, job).Bundles[0].Image)
}

func TestOfflineBuildsHaveTheSameTagAndNoBase(t *testing.T) {
	registry := startRegistry(t)
	index := registry.indexOf(t, oak("1.0.0"))

	offline := newJob(t)
	offline.Offline = true
	require.NoError(t, offline.Index(t.Context(), index))
	assert.Empty(t, registry.Requests())

	online := newJob(t)
	require.NoError(t, online.Index(t.Context(), index))
	assert.Empty(t, registry.Requests("/org/"))

	assert.Equal(t, images.Unpublishable, lastImage(offline).State)
	assert.Equal(t, images.Built, lastImage(online).State)
	assert.Equal(t, lastImage(online).Reference, lastImage(offline).Reference)
	assert.NotEqual(t, lastImage(online).Digest, lastImage(offline).Digest)

	// Without a base, nothing is published.
	index.Base = ""
	assert.ErrorContains(t, newApplyJob(t).Index(t.Context(), index), "set indexBaseImage")
	assert.Empty(t, registry.Requests("/org/"))
}

func TestGate(t *testing.T) {
	only := func(version string) func(bundles.Bundle) bool {
		return func(bundle bundles.Bundle) bool { return strings.HasSuffix(bundle.Folder(), version) }
	}

	tests := []struct {
		name            string
		broken          string // the version whose CSV is invalid, 1.0.0 or 2.0.0
		enforced        func(bundles.Bundle) bool
		apply           bool
		settings        config.RuleSettings
		wantBundleFails bool
		wantHeldBack    bool
	}{
		{
			name:            "a local build",
			broken:          "2.0.0",
			wantBundleFails: true,
		},
		{
			name:            "a local release",
			broken:          "2.0.0",
			apply:           true,
			wantBundleFails: true,
			wantHeldBack:    true,
		},
		{
			name:            "a local release, with an older bundle broken",
			broken:          "1.0.0",
			apply:           true,
			wantBundleFails: true,
		},
		{
			name:            "enforced",
			broken:          "1.0.0",
			enforced:        only("1.0.0"),
			wantBundleFails: true,
			wantHeldBack:    true,
		},
		{
			name:            "enforced, with apply",
			broken:          "1.0.0",
			enforced:        only("1.0.0"),
			apply:           true,
			wantBundleFails: true,
			wantHeldBack:    true,
		},
		{
			name:     "not enforced",
			broken:   "2.0.0",
			enforced: only("1.0.0"),
			apply:    true,
		},
		{
			name:     "enforced, and the rule warns",
			broken:   "2.0.0",
			enforced: only("2.0.0"),
			apply:    true,
			settings: config.RuleSettings{Severity: map[string]string{bundles.RuleManifest: "warning"}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			brokenFolder := "a/main/" + test.broken
			files := oak("1.0.0", "2.0.0 replaces=1.0.0").
				Edit(t, brokenFolder+"/manifests/csv.yaml", "supported: true", "supported: false")
			registry := startRegistry(t)
			index := registry.indexOf(t, files)
			newConfiguredJob := func() *images.Job {
				job := newJob(t)
				job.Enforced = test.enforced
				job.Apply = test.apply
				job.RuleSettings = test.settings
				return job
			}

			bundleJob := newConfiguredJob()
			require.NoError(t, bundleJob.Bundle(t.Context(), bundleIn(t, index, brokenFolder)))
			assert.Len(t, bundleJob.Findings, 1)
			assert.Equal(t, test.wantBundleFails, bundleJob.Findings.Failed())

			indexJob := newConfiguredJob()
			err := indexJob.Index(t.Context(), index)
			if test.wantHeldBack {
				assert.ErrorContains(t, err, "held back: "+brokenFolder+" fails")
			} else {
				assert.NoError(t, err)
			}
			assert.Len(t, catalogOf(t, indexJob).Bundles, 2)

			wantPublished := test.apply && !test.wantHeldBack
			assert.Equal(t, wantPublished, len(registry.Requests("PUT")) > 0)
		})
	}
}

// bundleIn returns the index's bundle in folder, which must exist.
func bundleIn(t *testing.T, index bundles.Index, folder string) bundles.Bundle {
	for _, bundle := range index.Bundles {
		if bundle.Folder() == folder {
			return bundle
		}
	}

	t.Fatalf("the index has no bundle in %s", folder)
	return bundles.Bundle{}
}
