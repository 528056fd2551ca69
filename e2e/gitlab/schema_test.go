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

// everyFeature gives a job of every role.
const everyFeature = `registry: registry.example.com/addons
promote: {}
environments:
  stage:
    shards: [{name: hive-a}, {name: hive-b, wave: 2}]
    metrics: {url: "https://metrics.example.com"}
  production:
    manual: true
    shards: [{name: hive-c}]
migrations: [{addon: ember, environment: stage}, {addon: atlas, environment: stage}]
tasks:
  - {name: lint, image: lint, script: [lint]}
  - {name: announce, scope: environment, after: [deploy], when: default-branch, script: [announce]}
`

// validate has gitlab-ci-local check a child's needs, and its shape against
// GitLab's JSON schema. It returns the list of jobs.
func (p *project) validate(child string) (string, error) {
	require.NoError(p.t, os.WriteFile(filepath.Join(p.repo.Dir, "child.yml"), []byte(child), 0o644))
	stdout, stderr, err := p.run(nil, p.local(), "--file", "child.yml", "--list-all", "--json-schema-validation")
	return stdout + stderr, err
}

func TestChildrenFitGitLabsSchema(t *testing.T) {
	p := newProject(t, everyFeature)
	base := p.head
	generate := func(source string) string {
		env := []string{"CI_PIPELINE_SOURCE=" + source, "CI_COMMIT_BRANCH=main", "CI_DEFAULT_BRANCH=main"}
		return p.mustRun(env, setting(t, "SCOPER_BIN"), "pipeline", "--head", "HEAD", "--base", base, "--all", "--image", "scoper")
	}
	small := p.files.Without("addons/beacon")
	for name, files := range map[string]repotest.Files{"a job each": small, "packed": small.With(repotest.Fleet(t, 150, "stage", "production"))} {
		p.commit(files)
		for source, roles := range map[string][]string{
			"merge_request_event": {"index", "check", "task"},
			"push":                {"promote", "deploy", "confirm", "remove", "migrate"},
			"schedule":            {"status"},
		} {
			jobs, err := p.validate(generate(source))
			require.NoError(t, err, "%s, %s: %s", name, source, jobs)
			for _, role := range roles {
				assert.Contains(t, jobs, "\n"+role+": ", "%s, %s", name, source)
			}
		}
	}

	said, err := p.validate(strings.Replace(generate("push"), "resource_group:", "resource_grope:", 1))
	assert.Error(t, err, "the schema is not applied")
	assert.Contains(t, said, "resource_grope")
}
