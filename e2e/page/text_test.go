//go:build e2e

package page

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/fleet/rollout"
)

func TestTheGridFitsAJobsLog(t *testing.T) {
	f := busyFleet(t)

	text := f.status()
	t.Log("\n" + text)

	_, grid, _ := strings.Cut(text, "\n\n")
	grid, _, _ = strings.Cut(grid, "PROBLEMS")
	for line := range strings.Lines(grid) {
		assert.LessOrEqual(t, len([]rune(strings.TrimSuffix(line, "\n"))), 120, line)
	}
	assert.Regexp(t, `\nproduction +canary( +hive-\w+){7}\n`, text, "the shards are side by side")
}

func TestTheSuggestedTargetsExist(t *testing.T) {
	f := busyFleet(t)

	var targets []string
	for _, match := range regexp.MustCompile(`scoper run (\S+)`).FindAllStringSubmatch(f.status(), -1) {
		targets = append(targets, match[1])
	}
	require.NotEmpty(t, targets)

	for _, target := range targets {
		_, stderr, code := f.scoper("run", target, "--offline", "--out", t.TempDir())
		assert.Zero(t, code, stderr)
	}
}

func TestRequireAll(t *testing.T) {
	f := newFleet(t, 2)
	for _, s := range f.shards {
		for _, i := range s.installs {
			i.migrateTo(rollout.Verified)
		}
	}
	assert.Contains(t, f.status("--require-all"), "320 of 320 cells; 40 of 40 addons on every shard")

	eu1 := f.shard("hive-eu1")
	eu1.find("cedar-mesh").unhealthy[eu1.clusters[0]] = true
	f.status("--require-switched")
	f.status("--require-all", "--shard", "canary")

	_, stderr, code := f.scoper("status", "--require-all")
	assert.Equal(t, 1, code)
	assert.Contains(t, stderr, "1 cell not known to be healthy: cedar-mesh on hive-eu1")
}
