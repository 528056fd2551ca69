//go:build e2e

package gitlab

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/testutil/repotest"
)

// everyFeature is the configuration that makes scoper generate a job of every role.
const everyFeature = `registry: registry.example.com/addons
promote: {}
environments:
  stage:
    shards: [{name: hive-a}, {name: hive-b, wave: 2}]
    ocm: {url: "https://ocm.example.com"}
    metrics: {url: "https://metrics.example.com"}
  production:
    manual: true
    shards: [{name: hive-c}]
    ocm: {url: "https://ocm.example.com"}
migrations: [{addon: ember, environment: stage}, {addon: atlas, environment: stage}]
tasks:
  - {name: lint, image: lint, script: [lint]}
  - {name: announce, scope: environment, after: [deploy, publish], when: default-branch, script: [announce]}
  - {name: publish, image: ocm, timeout: 5m, after: [deploy], when: default-branch, script: [publish]}
`

// generateChild returns the child pipeline for all targets of the last commit, as scoper
// generates it in a pipeline with this source.
func (p *project) generateChild(source, base string) string {
	return p.mustRun(onDefaultBranch(source), requireEnv(p.t, "SCOPER_BIN"),
		"pipeline", "--head", "HEAD", "--base", base, "--all", "--image", "scoper")
}

// validateChild has gitlab-ci-local check a child pipeline's `needs`, and its shape
// against GitLab's JSON schema. It returns the output: the list of jobs, or the problems.
func (p *project) validateChild(child string) (string, error) {
	require.NoError(p.t, os.WriteFile(filepath.Join(p.repo.Dir, "child.yml"), []byte(child), 0o644))

	stdout, stderr, err := p.run(nil, gitlabCILocal(p.t),
		"--file", "child.yml", "--list-all", "--json-schema-validation")
	return stdout + stderr, err
}

func TestChildrenFitGitLabsSchema(t *testing.T) {
	p := newProject(t, everyFeature)
	base := p.head

	small := p.files.Without("addons/beacon")
	repositories := map[string]repotest.Files{
		"a job each": small,
		"packed":     small.With(repotest.Fleet(t, 150, "stage", "production")),
	}
	rolesBySource := map[string][]string{
		"merge_request_event": {"index", "check", "task"},
		"push":                {"promote", "deploy", "confirm", "remove", "migrate", "tip", "publish", "confirm-publish", "disable"},
		"schedule":            {"status"},
	}

	for name, files := range repositories {
		p.commit(files)

		for source, roles := range rolesBySource {
			jobs, err := p.validateChild(p.generateChild(source, base))

			require.NoError(t, err, "%s, %s: %s", name, source, jobs)
			for _, role := range roles {
				assert.Contains(t, jobs, "\n"+role+": ", "%s, %s", name, source)
			}
		}
	}

	// As a control, the validation must reject a mistake in each of these places.
	p.commit(small)
	child := p.generateChild("push", base)

	mistakes := []struct{ right, wrong, named string }{
		{right: "resource_group:", wrong: "resource_grope:", named: "resource_grope"},
		{right: "deployment_tier:", wrong: "deployment_tear:", named: "environment"},
		{right: `entrypoint: [""]`, wrong: "entrypoint: 1", named: "image"},
	}

	for _, mistake := range mistakes {
		require.Contains(t, child, mistake.right)
		output, err := p.validateChild(strings.Replace(child, mistake.right, mistake.wrong, 1))

		assert.Error(t, err, "the schema lets %s pass", mistake.wrong)
		assert.Contains(t, output, mistake.named)
	}
}
