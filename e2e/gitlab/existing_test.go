//go:build e2e

package gitlab

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"scoper/internal/testutil/gitlabtest"
	"scoper/internal/testutil/repotest"
)

// ownPipeline has no workflow, no stage named test, and defaults that suit only its own
// jobs: scoper's have no TOOLCHAIN.
const ownPipeline = `stages: [verify, ship]

variables:
  GIT_STRATEGY: none

default:
  tags: [docker]
  before_script:
    - test "$TOOLCHAIN" = node
  after_script:
    - echo "cleaning up after $CI_JOB_NAME"

unit:
  stage: verify
  variables: {TOOLCHAIN: node}
  script: [test -z "$BROKEN"]
`

// advisedInclude matches the include that `scoper init` prints, with its indent.
var advisedInclude = regexp.MustCompile(`(?m)^( +)include:\n(?: .*\n)+`)

// newExistingProject returns a project that had ownPipeline, and has added the include
// that `scoper init` printed. It has taken no other advice.
func newExistingProject(t *testing.T) *project {
	p := newProjectWith(t, repotest.Files{".gitlab-ci.yml": ownPipeline}, "")

	match := advisedInclude.FindStringSubmatch(p.advice)
	require.NotNil(t, match, p.advice)
	include := strings.ReplaceAll("\n"+match[0], "\n"+match[1], "\n")

	p.files[".gitlab-ci.yml"] = ownPipeline + include
	p.commit(p.files)
	return p
}

func TestAProjectKeepsItsOwnPipeline(t *testing.T) {
	p := newExistingProject(t)
	base := p.head
	iid := p.SetMergeRequest(gitlabtest.MergeRequest{})
	p.commit(addEmberNamespace(t, p.files))
	p.variables["BROKEN"] = "true"

	result := p.runMergeRequest(iid, base)

	result.requireJobs(t, map[string]string{"unit": "failed", "check: ember": "success"})
	assert.Contains(t, result.log, "cleaning up after unit")
	assert.NotContains(t, result.log, "cleaning up after scoper-plan")
	assert.Contains(t, p.artifacts("scoper-plan")["scoper-child.yml"], "tags: [docker]")
	assert.Contains(t, p.comment(iid), "2 targets passed")

	// gitlab-ci-local runs a job without rules in any pipeline. GitLab leaves it out of a
	// merge request's unless there are workflow rules, so those are looked at too.
	var merged struct {
		Workflow struct{ Rules []map[string]string }
	}
	require.NoError(t, yaml.Unmarshal([]byte(p.mustRun(nil, gitlabCILocal(t), "--preview")), &merged))
	assert.Contains(t, merged.Workflow.Rules, map[string]string{"when": "always"})
}

func TestThePlanJobGetsTheDefaultTagsAndACheckout(t *testing.T) {
	p := newExistingProject(t)

	// gitlab-ci-local ignores GIT_STRATEGY, so the image's name shows what the job has.
	files := p.files.
		Edited(t, ".gitlab-ci.yml", "      tags:\n        - docker\n", "").
		Edited(t, ".gitlab-ci.yml", "image: scoper\n", "image: scoper-$GIT_STRATEGY\n")
	base := p.commit(files)
	iid := p.SetMergeRequest(gitlabtest.MergeRequest{})
	p.commit(files.With(repotest.Files{"README.md": "More.\n"}))

	result := p.runMergeRequest(iid, base)

	result.requireJobs(t, map[string]string{"unit": "success"})
	child := p.artifacts("scoper-plan")["scoper-child.yml"]
	assert.Contains(t, child, "tags: [docker]")
	assert.Contains(t, child, "image: scoper-fetch")
}

func TestASupersededTaskDoesNotStartInItsOwnImage(t *testing.T) {
	p := newProject(t, "tasks: [{name: publish, when: default-branch, image: ocm, script: ['true']}]\n")
	changed := addEmberNamespace(t, p.files).Edited(t, beaconMetadata, "namespaces:\n", "namespaces:\n  - redhat-extra\n")

	// The remote is ahead of the pipeline's commit, and has changed beacon again.
	remote := repotest.New(t)
	remote.Commit(changed.Edited(t, beaconMetadata, "redhat-extra", "redhat-other"))
	origin := p.variables["GIT_CONFIG_KEY_0"]
	p.variables["GIT_CONFIG_KEY_0"] = strings.Replace(origin, p.repo.Dir, remote.Dir, 1)

	iid, result := p.merge(changed)

	result.requireJobs(t, map[string]string{
		"check: beacon":       "success",
		"tip: publish beacon": "failed",
		"check: ember":        "success",
		"tip: publish ember":  "success",
		"task: publish ember": "success",
	})
	assert.Contains(t, p.comment(iid), "superseded by a newer commit")
}
