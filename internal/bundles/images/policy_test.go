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

func underPolicy(t *testing.T, policy config.BundlePolicy) *images.Job {
	job := newJob(t)
	job.Policy = policy
	return job
}

func TestSingleBundle(t *testing.T) {
	policy := config.BundlePolicy{SingleBundle: true}
	index := indexOf(t, oak("1.0.0 range=>=0.0.1,<1.0.0", "2.0.0 replaces=1.0.0 skips=1.5.0"), "", "")

	job := underPolicy(t, policy)
	require.NoError(t, job.Bundle(t.Context(), index.Bundles[0]))
	assert.Empty(t, job.Findings)

	require.NoError(t, job.Index(t.Context(), index))
	assert.Contains(t, job.Findings.Errors().String(), "remove a/main/1.0.0")

	job = underPolicy(t, policy)
	require.NoError(t, job.Bundle(t.Context(), index.Bundles[1]))
	assert.Regexp(t, `(?s)must be ">=0.0.1 <2.0.0".*remove spec.replaces.*remove spec.skips`, job.Findings.Errors().String())
}

func TestRelatedImagesExist(t *testing.T) {
	registry := ocitest.Start(t)
	bundle := indexOf(t, oak("1.0.0").Edit(t, "a/main/1.0.0/manifests/csv.yaml", "images.example", registry.Host), "", "").Bundles[0]
	check := func(offline bool) *images.Job {
		job := underPolicy(t, config.BundlePolicy{RelatedImagesExist: true})
		job.Offline = offline
		require.NoError(t, job.Bundle(t.Context(), bundle))
		return job
	}
	assert.Equal(t, bundles.RuleRelatedImages, check(true).Skips[0].Check)
	assert.Empty(t, check(true).Findings)
	strict := underPolicy(t, config.BundlePolicy{RelatedImagesExist: true})
	strict.Offline, strict.FailOnSkip = true, "always"
	require.NoError(t, strict.Bundle(t.Context(), bundle))
	assert.True(t, strict.Findings.Failed())
	assert.Empty(t, registry.Requests())
	assert.Regexp(t, `csv.yaml:33: the image .*/oak:v1.0.0 does not exist`, check(false).Findings.Errors().String())

	registry.Push(t, "oak:v1.0.0", ocitest.Image(t, nil, nil, nil))
	assert.Empty(t, check(false).Findings)
}

func TestForbiddenCRDChangesFailOnlyTheNewRelease(t *testing.T) {
	judge := func(files Files) finding.List {
		job := underPolicy(t, config.BundlePolicy{ForbidCRDChanges: true})
		require.NoError(t, job.Index(t.Context(), indexOf(t, files, "", "")))
		return job.Findings
	}
	changed := oak("1.0.0 fields=size", "2.0.0 replaces=1.0.0 fields=size,hue")
	assert.Contains(t, judge(changed).Errors().String(), "2.0.0/manifests/widgets.yaml:1: the CRD widgets.example.com differs from that of oak.v1.0.0")

	later := judge(changed.With(oak("3.0.0 replaces=2.0.0 fields=hue,size")).Edit(t, "a/main/3.0.0/manifests/widgets.yaml", "metadata:", "metadata:\n  labels: {a: b}"))
	assert.Len(t, later, 1)
	assert.False(t, later.Failed())
}
