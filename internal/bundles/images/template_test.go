package images_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/bundles"
	"scoper/internal/bundles/images"
	"scoper/internal/bundles/shipping"
	"scoper/internal/finding"
	"scoper/internal/testutil/bundlestest"
)

// templated returns the operator in a/oak, whose template for v4.18 lists some images.
func (r registryWithBase) templated(t *testing.T, files Files, listed ...string) *shipping.Operator {
	template := "schema: olm.semver\ngenerateMajorChannels: true\nstable:\n  bundles:\n"
	for _, image := range listed {
		template += fmt.Sprintf("    - image: %s\n", image)
	}

	snap := files.With(Files{
		"a/oak/ci.yaml":                  "fbc: {enabled: true, catalog_mapping: [{template_name: t.yaml, type: olm.semver, catalog_names: [v4.18]}]}",
		"a/oak/catalog-templates/t.yaml": template,
	}).Snapshot(t)
	layout := bundles.Discover(snap, "a/oak")

	return shipping.Open(snap, "a", nil).Operator("oak", layout, func() bundles.Index {
		return bundles.LoadIndex(snap, "a/oak", layout, r.Host+"/org", r.base)
	})
}

// publishBundle has a bundle's own target publish it, and returns its image.
func (r registryWithBase) publishBundle(t *testing.T, version string) string {
	job := newApplyJob(t)
	job.PublishesBundle = true

	require.NoError(t, job.Bundle(t.Context(), r.indexOf(t, oak(version)).Bundles[0]))
	require.Equal(t, images.Pushed, lastImage(job).State)

	return lastImage(job).Reference
}

func TestAnImageThatTheRepositoryLacksIsPulled(t *testing.T) {
	registry := startRegistry(t)
	published := registry.publishBundle(t, "1.0.0")
	local := bundlestest.In("a/oak", Bundle{Package: "oak", Version: "1.1.0"})
	operator := registry.templated(t, local, published, "images.example/oak-bundle:1.1.0")
	job := newJob(t)

	require.NoError(t, job.Catalog(t.Context(), operator.Catalog(operator.Versions()[0])))

	assert.Empty(t, job.Findings)
	assert.Equal(t, []string{"1.0.0", "1.1.0 replaces=1.0.0"}, channelsOf(t, job)["stable-v1"])
	assert.Equal(t, published, catalogOf(t, job).Bundles[0].Image)
}

func TestAnImageThatIsNoBundleIsAnErrorAtItsLine(t *testing.T) {
	registry := startRegistry(t)
	other, err := random.Image(64, 1)
	require.NoError(t, err)
	operator := registry.templated(t, Files{}, registry.Host+"/absent:1", registry.Push(t, "other:1", other).String())
	job := newJob(t)

	require.NoError(t, job.Catalog(t.Context(), operator.Catalog(operator.Versions()[0])))

	problems := job.Findings.Errors().Sorted()
	require.Len(t, problems, 2)
	assert.Equal(t, 5, problems[0].Line)
	assert.Equal(t, finding.NotFound, problems[0].Answer)
	assert.Equal(t, 6, problems[1].Line)
	assert.Contains(t, problems[1].Message, "it is no bundle that can be read")
}

func TestAnIndexPublishesOnlyTheImagesThatScoperNames(t *testing.T) {
	registry := startRegistry(t)
	files := bundlestest.In("a/oak", Bundle{Package: "oak", Version: "1.0.0"}, Bundle{Package: "oak", Version: "1.1.0"})
	onlyNewest, _ := registry.templated(t, files, "images.example/oak-bundle:1.1.0").Index()
	ownImage := onlyNewest.Bundles[0].Image()
	index, _ := registry.templated(t, files, "images.example/oak-bundle:1.0.0", ownImage).Index()
	job := newApplyJob(t)

	require.NoError(t, job.Index(t.Context(), index))

	require.Len(t, job.Images, 2)
	assert.True(t, strings.HasPrefix(ownImage, registry.Host+"/org/oak-bundle:1.1.0-"), ownImage)
	assert.Equal(t, ownImage, job.Images[0].Reference)
	pull(t, ownImage)
	pull(t, index.Image())
}

func TestATagCoversTheTemplate(t *testing.T) {
	registry := startRegistry(t)
	files := bundlestest.In("a/oak", Bundle{Package: "oak", Version: "1.0.0"})

	one, _ := registry.templated(t, files, "images.example/one:1.0.0").Index()
	other, _ := registry.templated(t, files, "images.example/other:1.0.0").Index()

	assert.NotEqual(t, one.Image(), other.Image())
}

func TestAFailingBundleIsNotPublishedByItsOwnTarget(t *testing.T) {
	registry := startRegistry(t)
	job := newApplyJob(t)
	job.PublishesBundle = true

	require.NoError(t, job.Bundle(t.Context(), registry.indexOf(t, oak("1.0.0 range=<v1")).Bundles[0]))

	assert.True(t, job.Findings.Failed())
	assert.Equal(t, images.Built, lastImage(job).State)
}

func TestATemplateMayNotShipARemovedAPI(t *testing.T) {
	files := bundlestest.In("a/oak", Bundle{Package: "oak", Version: "1.0.0"}).
		Edit(t, "a/oak/1.0.0/metadata/annotations.yaml", "annotations:", "annotations:\n  com.redhat.openshift.versions: v4.8-v4.11").
		With(Files{"a/oak/1.0.0/manifests/budget.yaml": "kind: PodDisruptionBudget\napiVersion: policy/v1beta1\nmetadata: {name: oak}"})
	operator := startRegistry(t).templated(t, files, "images.example/oak-bundle:1.0.0")
	job := newJob(t)

	require.NoError(t, job.Catalog(t.Context(), operator.Catalog(operator.Versions()[0])))

	assert.Regexp(t, `^a/oak/1.0.0/manifests/budget.yaml:2: .*policy/v1beta1 is gone from OpenShift v4.12.*a template ships`,
		job.Findings.Errors().String())
}
