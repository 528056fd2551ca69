package images_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/bundles"
	"scoper/internal/bundles/images"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/testutil/ocitest"
)

func newJobWithPolicy(t *testing.T, policy config.BundlePolicy) *images.Job {
	job := newJob(t)
	job.Policy = policy
	return job
}

func TestSingleBundle(t *testing.T) {
	policy := config.BundlePolicy{SingleBundle: true}
	index := indexOf(t, oak("1.0.0 range=>=0.0.1,<1.0.0", "2.0.0 replaces=1.0.0 skips=1.5.0"))

	// A bundle with only a skipRange passes, but the index may not keep it beside a newer one.
	job := newJobWithPolicy(t, policy)
	require.NoError(t, job.Bundle(t.Context(), index.Bundles[0]))
	assert.Empty(t, job.Findings)

	require.NoError(t, job.Index(t.Context(), index))
	assert.Contains(t, job.Findings.Errors().String(), "remove a/main/1.0.0")

	// A bundle with replaces and skips fails.
	job = newJobWithPolicy(t, policy)
	require.NoError(t, job.Bundle(t.Context(), index.Bundles[1]))
	assert.Regexp(t, `(?s)must be ">=0.0.1 <2.0.0".*remove spec.replaces.*remove spec.skips`,
		job.Findings.Errors().String())
}

func TestRelatedImagesExist(t *testing.T) {
	policy := config.BundlePolicy{RelatedImagesExist: true}
	registry := ocitest.Start(t)
	files := oak("1.0.0").Edit(t, "a/main/1.0.0/manifests/csv.yaml", "images.example", registry.Host)
	bundle := indexOf(t, files).Bundles[0]

	// Offline, the check is skipped.
	offline := newJobWithPolicy(t, policy)
	offline.Offline = true
	require.NoError(t, offline.Bundle(t.Context(), bundle))
	assert.Equal(t, bundles.RuleRelatedImages, offline.Skips[0].Check)
	assert.Empty(t, offline.Findings)

	// failOnSkip makes that an error, and still asks no registry.
	strict := newJobWithPolicy(t, policy)
	strict.Offline = true
	strict.FailOnSkip = "always"
	require.NoError(t, strict.Bundle(t.Context(), bundle))
	assert.True(t, strict.Findings.Failed())
	assert.Empty(t, registry.Requests())

	// Online, the check fails until the image is pushed.
	beforePush := newJobWithPolicy(t, policy)
	require.NoError(t, beforePush.Bundle(t.Context(), bundle))
	assert.Regexp(t, `csv.yaml:33: the image .*/oak:v1.0.0 does not exist`,
		beforePush.Findings.Errors().String())

	registry.Push(t, "oak:v1.0.0", ocitest.Image(t, nil, nil, nil))
	afterPush := newJobWithPolicy(t, policy)
	require.NoError(t, afterPush.Bundle(t.Context(), bundle))
	assert.Empty(t, afterPush.Findings)
}

func TestForbiddenCRDChangesFailOnlyTheNewRelease(t *testing.T) {
	findingsOf := func(files Files) finding.List {
		job := newJobWithPolicy(t, config.BundlePolicy{ForbidCRDChanges: true})
		require.NoError(t, job.Index(t.Context(), indexOf(t, files)))
		return job.Findings
	}

	changed := oak("1.0.0 fields=size", "2.0.0 replaces=1.0.0 fields=size,hue")
	assert.Contains(t, findingsOf(changed).Errors().String(),
		"2.0.0/manifests/widgets.yaml:1: the CRD widgets.example.com differs from that of oak.v1.0.0")

	// The next release changes only the CRD's metadata and the order of its fields.
	withNextRelease := changed.
		With(oak("3.0.0 replaces=2.0.0 fields=hue,size")).
		Edit(t, "a/main/3.0.0/manifests/widgets.yaml", "metadata:", "metadata:\n  labels: {a: b}")
	findings := findingsOf(withNextRelease)
	assert.Len(t, findings, 1)
	assert.False(t, findings.Failed())
}
