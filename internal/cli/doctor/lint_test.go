package doctor_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheLintedChildrenHaveEveryKindOfJob(t *testing.T) {
	p := newProject(t)
	p.write(".scoper.yaml", "pipeline: {tags: [from-settings], maxJobs: 5}\n")

	p.doctor().has("lint of the child", passed)

	linted := strings.Join(p.gitlab.Linted(), "\n")
	for _, job := range []string{
		"check: sample", "index: sample", "promote: sample",
		"deploy: sample stage first", "deploy: sample production", "confirm: sample stage",
		"remove: retired production", "status: stage",
		"migrate: sample production first 0-preflight", "migrate: sample production second rollback",
		"task: scoper-doctor-1 sample stage", "task: scoper-doctor-4 sample production",
		"check: addon-00001",
	} {
		assert.Contains(t, linted, "\n'"+job+"':\n")
	}
	for _, text := range []string{"from-settings", "registry.example.com/sample:1", "registry.example.com/tools/scoper:1.0.0"} {
		assert.Contains(t, linted, text)
	}
}

func TestGitLabValidatesThePipelineSettings(t *testing.T) {
	p := newProject(t)

	// This repository has no migrations, so only the sample can show the mistake.
	p.write(".scoper.yaml", "pipeline: {include: [ci/jobs.yml], jobs: {migrate: {extends: [.vpn]}}}\n")
	r := p.doctor()
	r.has("child pipeline", failed, "ci/jobs.yml", "not in the repository")
	r.has("lint of the child", unchecked)

	p.write("ci/jobs.yml", ".proxy: {tags: [a]}\n")
	p.doctor().has("lint of the child", unchecked, "once that file is merged")

	p.gitlab.Push("main", map[string]string{"ci/jobs.yml": ".proxy: {tags: [a]}\n"})
	p.doctor().has("lint of the child", failed, "for the default branch", "unknown keys in `extends` (.vpn)")

	p.gitlab.Push("main", map[string]string{"ci/jobs.yml": ".vpn: {tags: [a]}\n"})
	p.doctor().has("lint of the child", passed)
}

func TestTooFewJobsForTheRepositoryFail(t *testing.T) {
	p := newProject(t)
	p.write(".scoper.yaml", withShards+"pipeline: {maxJobs: 2}\n")

	p.doctor("--offline").has("child pipeline", failed, "pipeline.maxJobs is 2")
}

func TestTheTemplateIsLintedWithTheProjectsInputs(t *testing.T) {
	p := newProject(t)
	p.write(".gitlab-ci.yml", "stages: [verify]\n"+include+"      stage: verify\n      tags: [linux]\n")

	p.doctor().has("lint of the template", passed)

	var template string
	for _, content := range p.gitlab.Linted() {
		if strings.Contains(content, "scoper-plan:") {
			template = content
		}
	}
	require.Contains(t, template, "default: registry.example.com/tools/scoper:1.0.0")
	require.Contains(t, template, "default: verify")
	require.Contains(t, template, "default: [linux]")

	p.write(".gitlab-ci.yml", include+"      tags: linux\n")
	p.doctor().has("lint of the template", failed, "`tags` input", "not an array")
}
