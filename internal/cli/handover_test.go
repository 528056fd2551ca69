package cli_test

import (
	"os"
	"path/filepath"
	"sort"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/cli"
	"scoper/internal/run/artifact"
	"scoper/internal/testutil/repotest"
)

// Runner tags and after_script both take room. Just past the size limit, a report
// that left either out would name jobs that the pipeline does not have.
func TestReportNamesThePipelinesJobsAtTheSizeLimit(t *testing.T) {
	t.Parallel()

	const packedJob = "deploy: 10 addons production"

	repo := repotest.New(t)
	repo.Commit(repotest.Fleet(t, 10, "production").With(repotest.Files{".scoper.yaml": `
environments: {production: {manual: true, shards: [{name: a, context: a}]}}
pipeline: {maxJobs: 40, jobs: {deploy: {tags: [shards]}}}
`}))

	scoper := func(env map[string]string, args ...string) string {
		env["CI_COMMIT_BRANCH"] = "main"
		env["CI_DEFAULT_BRANCH"] = "main"
		getenv := func(name string) string { return env[name] }

		var stdout, stderr strings.Builder
		args = append(args, "-C", repo.Dir, "--head", "HEAD")
		require.Zero(t, cli.Main(t.Context(), args, &stdout, &stderr, getenv), stderr.String())

		return stdout.String()
	}

	// Only GitLab itself, which sets GITLAB_CI to true, gets an after_script.
	isPacked := func(gitLabCI string, tagLength int) bool {
		env := map[string]string{"GITLAB_CI": gitLabCI}
		child := scoper(env, "pipeline", "--all", "--out", artifact.Dir, "--tags", strings.Repeat("x", tagLength+1))

		return strings.Contains(child, packedJob)
	}

	tagLength := sort.Search(1<<16, func(length int) bool { return isPacked("true", length) })
	require.False(t, isPacked("false", tagLength), "the after_script no longer tips the balance")
	require.True(t, isPacked("true", tagLength))

	origin, err := os.ReadFile(filepath.Join(repo.Dir, artifact.Dir, artifact.OriginFile))
	require.NoError(t, err)

	report := scoper(map[string]string{"GITLAB_CI": "true"}, "report", "--final", "--dry-run", "--origin", string(origin))

	assert.Contains(t, report, "Start the job `"+packedJob+"`")
}
