package images_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"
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

// site is a registry with a base image, which has Docker's media types as opm's has.
type site struct {
	*ocitest.Registry
	base string
}

func newSite(t *testing.T) site {
	base, err := random.Image(64, 2)
	require.NoError(t, err)
	registry := ocitest.Start(t)
	s := site{registry, registry.Push(t, "opm:1", base).String()}
	s.Reset()
	return s
}

func (s site) index(t *testing.T, files Files) bundles.Index {
	return indexOf(t, files, s.Host+"/org", s.base)
}

func applying(t *testing.T) *images.Job {
	job := newJob(t)
	job.Apply = true
	return job
}

func pull(t *testing.T, reference string) v1.Image {
	ref, err := name.ParseReference(reference)
	require.NoError(t, err)
	image, err := remote.Image(ref)
	require.NoError(t, err)
	require.NoError(t, validate.Image(image))
	return image
}

func last(job *images.Job) images.Image { return job.Images[len(job.Images)-1] }

func TestPublishedImages(t *testing.T) {
	files := oak("1.0.0").With(Files{"a/package/manifest.yaml": "kind: PackageManifest", "a/package/README.md": "Hello"})
	s, job := newSite(t), applying(t)
	csv := files["a/main/1.0.0/manifests/csv.yaml"]
	index := s.index(t, files.With(Files{"a/main/1.0.0/manifests/csv.yaml": "# Licence\n\n---\n" + csv}))
	require.NoError(t, job.Index(t.Context(), index))

	bundle := catalogOf(t, job).Bundles[0].Image
	assert.Contains(t, bundle, "/org/a-bundle@sha256:")
	assert.Equal(t, map[string]string{"manifests/csv.yaml": "---\n" + csv, "metadata/annotations.yaml": files["a/main/1.0.0/metadata/annotations.yaml"]},
		ocitest.Files(t, pull(t, bundle)))
	assert.Equal(t, map[string]string{"package/manifest.yaml": "kind: PackageManifest"}, ocitest.Files(t, pull(t, index.PackageImage())))

	image := pull(t, index.Image())
	assert.Contains(t, ocitest.Files(t, image)["configs/oak/catalog.json"], bundle)
	file, err := image.ConfigFile()
	require.NoError(t, err)
	assert.Equal(t, []string{"/bin/opm", "serve", "/configs"}, append(file.Config.Entrypoint, file.Config.Cmd...))
	assert.Equal(t, "/configs", file.Config.Labels[oci.ConfigsLabel])
	manifest, err := image.Manifest()
	require.NoError(t, err)
	require.Len(t, manifest.Layers, 3)
	assert.Equal(t, types.DockerLayer, manifest.Layers[2].MediaType)

	saved, err := layout.ImageIndexFromPath(filepath.Join(job.Dir, "image"))
	require.NoError(t, err)
	assert.NoError(t, validate.Index(saved))
}

func TestAnInterruptedReleaseIsFinishedByTheNext(t *testing.T) {
	s := newSite(t)
	index := s.index(t, oak("1.0.0", "2.0.0 replaces=1.0.0"))
	s.Refuse(func(r *http.Request) int {
		if r.Method == http.MethodPut && strings.Contains(r.URL.Path, "/manifests/2.0.0") {
			return http.StatusForbidden
		}
		return 0
	})
	assert.ErrorContains(t, applying(t).Index(t.Context(), index), "does not allow pushing")
	assert.Empty(t, s.Requests("a-index"))

	s.Refuse(nil)
	s.Reset()
	require.NoError(t, applying(t).Index(t.Context(), index))
	assert.Regexp(t, `^\S+ /v2/org/a-bundle/manifests/2.0.0-\w+,\S+ /v2/org/a-index/\S+$`, strings.Join(s.Requests("PUT", "manifests"), ","))

	s.Reset()
	job := applying(t)
	require.NoError(t, job.Index(t.Context(), index))
	assert.Equal(t, images.Present, last(job).State)
	assert.Len(t, s.Requests("/org/"), 3)
	assert.Len(t, s.Requests("/org/", "HEAD"), 3)
}

func TestACatalogUsesTheDigestsThatTheRegistryHas(t *testing.T) {
	s, job := newSite(t), applying(t)
	index := s.index(t, oak("1.0.0"))
	// Another release of scoper may compress the same files otherwise.
	earlier := s.Push(t, strings.TrimPrefix(index.Bundles[0].Image(), s.Host+"/"), ocitest.Image(t, nil, nil, map[string]string{"a": ""}))
	require.NoError(t, job.Index(t.Context(), index))
	assert.Equal(t, earlier.String(), catalogOf(t, job).Bundles[0].Image)
}

func TestOfflineBuildsHaveTheSameTagAndNoBase(t *testing.T) {
	s, offline, online := newSite(t), newJob(t), newJob(t)
	index := s.index(t, oak("1.0.0"))
	offline.Offline = true
	require.NoError(t, offline.Index(t.Context(), index))
	assert.Empty(t, s.Requests())
	require.NoError(t, online.Index(t.Context(), index))
	assert.Empty(t, s.Requests("/org/"))

	assert.Equal(t, images.Unpublishable, last(offline).State)
	assert.Equal(t, images.Built, last(online).State)
	assert.Equal(t, last(online).Reference, last(offline).Reference)
	assert.NotEqual(t, last(online).Digest, last(offline).Digest)

	index.Base = ""
	assert.ErrorContains(t, applying(t).Index(t.Context(), index), "set indexBaseImage")
	assert.Empty(t, s.Requests("/org/"))
}

func TestGate(t *testing.T) {
	only := func(version string) func(bundles.Bundle) bool {
		return func(b bundles.Bundle) bool { return strings.HasSuffix(b.Folder(), version) }
	}
	for title, c := range map[string]struct {
		broken            string
		gate              func(bundles.Bundle) bool
		apply             bool
		judge             config.RuleSettings
		bundleFails, held bool
	}{
		"a local build":              {broken: "2.0.0", bundleFails: true},
		"a local release":            {broken: "2.0.0", apply: true, bundleFails: true, held: true},
		"a local release, long past": {broken: "1.0.0", apply: true, bundleFails: true},
		"gated":                      {broken: "1.0.0", gate: only("1.0.0"), bundleFails: true, held: true},
		"gated, with apply":          {broken: "1.0.0", gate: only("1.0.0"), apply: true, bundleFails: true, held: true},
		"not gated":                  {broken: "2.0.0", gate: only("1.0.0"), apply: true},
		"gated, and the rule warns":  {broken: "2.0.0", gate: only("2.0.0"), apply: true, judge: config.RuleSettings{Severity: map[string]string{bundles.RuleManifest: "warning"}}},
	} {
		t.Run(title, func(t *testing.T) {
			s := newSite(t)
			index := s.index(t, oak("1.0.0", "2.0.0 replaces=1.0.0").Edit(t, "a/main/"+c.broken+"/manifests/csv.yaml", "supported: true", "supported: false"))
			start := func() *images.Job {
				job := newJob(t)
				job.Gate, job.Apply, job.RuleSettings = c.gate, c.apply, c.judge
				return job
			}
			job := start()
			require.NoError(t, job.Bundle(t.Context(), index.Bundles[c.broken[0]-'1']))
			assert.Len(t, job.Findings, 1)
			assert.Equal(t, c.bundleFails, job.Findings.Failed())

			job = start()
			if err := job.Index(t.Context(), index); c.held {
				assert.ErrorContains(t, err, "held back: a/main/"+c.broken+" fails")
			} else {
				assert.NoError(t, err)
			}
			assert.Len(t, catalogOf(t, job).Bundles, 2)
			assert.Equal(t, c.apply && !c.held, len(s.Requests("PUT")) > 0)
		})
	}
}
