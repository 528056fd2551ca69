package released_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/testutil/repotest"
)

func TestConfigurationGivesTheSameTargets(t *testing.T) {
	t.Parallel()
	p := projectAt(t, everything)

	today := parse[plan](t, p.scoper("plan", "--all", "-o", "json").succeeded(t))

	assert.Subset(t, today.work(), everything.plan(t).work())
}

func TestConfigurationStillAddsToTheJobs(t *testing.T) {
	t.Parallel()
	released := parse[map[string]any](t, failed.file(t, "child.yml"))

	additions := map[string]any{"include": released["include"]}
	for name, value := range released {
		job, _ := value.(map[string]any)
		if job["script"] != nil {
			additions[name] = map[string]any{"extends": job["extends"], "tags": job["tags"], "variables": job["variables"]}
		}
	}
	require.Contains(t, additions, "scoper-report")

	child, _ := planAgain(t, failed)

	assertKeeps(t, additions, parse[any](t, child))
}

// finding is an entry of the baseline, or a finding of a result.
type finding struct {
	Check, Path, Field string
	Severity           string
}

// findingsIn validates and builds every addon, and returns what that finds.
func findingsIn(t *testing.T, files repotest.Files) []finding {
	t.Helper()
	repo := repotest.New(t)
	repo.Commit(files)
	out := t.TempDir()

	// The run may fail, because a later release may have a rule that these addons break.
	ran := scoper(t, repo.Dir, nil, "run", "--head", "HEAD", "--offline", "--out", out, "check", "unique", "bundle")
	require.Less(t, ran.status, 2, ran.stderr)

	var findings []finding
	for name, text := range repotest.Read(t, out) {
		if filepath.Base(name) == "result.json" {
			result := parse[struct{ Findings []finding }](t, text)
			findings = append(findings, result.Findings...)
		}
	}
	return findings
}

// This test also fails when a rule is reworded so that its released entries no longer match.
func TestBaselineStillTurnsItsErrorsIntoWarnings(t *testing.T) {
	t.Parallel()
	files := pinnedFolder(t, "commits/1")
	baseline := parse[struct{ Findings []finding }](t, files[baselineFile])
	require.NotEmpty(t, baseline.Findings)

	with := findingsIn(t, files)
	without := findingsIn(t, files.Without(baselineFile))

	for _, entry := range baseline.Findings {
		asError := entry
		asError.Severity = "error"
		asWarning := entry
		asWarning.Severity = "warning"

		assert.Contains(t, without, asError)
		assert.Contains(t, with, asWarning)
		assert.NotContains(t, with, asError)
	}
}
