package doctor_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/ci/templates"
	"scoper/internal/testutil/gitlabtest"
)

func TestTheProjectsOwnPipeline(t *testing.T) {
	p := newProject(t)

	p.write(".gitlab-ci.yml", "unit: {script: [make]}\n")
	r := p.doctor()
	r.has("include", failed, "does not include", "\n    - local: ci/scoper.yml")
	r.has("lint of the template", passed)

	p.write(".gitlab-ci.yml", include+"stages: [build]\nunit: {stage: build, script: [make], only: [branches]}\n")
	r = p.doctor()
	r.has("stage", failed, "stage: build")
	r.has("merge request jobs", failed, "unit")

	p.write(".gitlab-ci.yml", include+"default: {tags: [own-runner]}\n")
	p.doctor().has("runner tags", passed, "own-runner")
	assert.Contains(t, strings.Join(p.gitlab.Linted(), ""), "tags: [own-runner]")

	p.write(".gitlab-ci.yml", include+"      colour: red\n")
	p.doctor().has("lint of the template", failed, "no input named colour")

	p.write(".gitlab-ci.yml", "include: ci/scoper.yml\n")
	p.doctor().has("lint of the template", failed, "`image` input: required")
	p.doctor("--offline").has("include", failed, "`image` is required")

	p.write(".gitlab-ci.yml", "include: [")
	p.doctor().has("include", failed, ".gitlab-ci.yml:1")
}

func TestTheCopyOfTheTemplate(t *testing.T) {
	p := newProject(t)

	p.write("ci/scoper.yml", "\ufeff"+strings.ReplaceAll(templates.Scoper+"# Ours.\n", "\n", "\r\n"))
	r := p.doctor()
	r.has("template", passed)
	r.has("lint of the template", passed)

	p.write("ci/scoper.yml", strings.Replace(templates.Scoper, "strategy: depend", "", 1))
	p.doctor().has("template", failed, "ci/scoper.yml is not the template of this release")
}

func TestThePipelineFileIsTheOneThatGitLabReads(t *testing.T) {
	p := newProject(t)
	setFile := func(file string) {
		p.gitlab.Configure(func(s *gitlabtest.Settings) { s.PipelineFile = file })
	}

	setFile("ci/main.yml")
	p.doctor().has("include", failed, "there is no ci/main.yml")

	p.write("ci/main.yml", include)
	p.doctor().has("include", passed, "ci/main.yml")

	setFile("main.yml@fleet/pipelines")
	p.doctor().has("include", unchecked, "outside this repository")

	p.env["CI_CONFIG_PATH"] = "ci/main.yml"
	p.doctor("--offline").has("include", passed, "ci/main.yml")
}

func TestTheIncludeMayNameTheAddonsDirectory(t *testing.T) {
	p := newProject(t)
	p.repo.Git("", "mv", "addons", "operators")
	p.doctor().has("configuration", failed, "no addons in addons/")

	p.write(".gitlab-ci.yml", include+"      args: --all --addons-dir operators/ --environment production\n")
	p.doctor().has("configuration", passed, "2 addons in operators/")
}
