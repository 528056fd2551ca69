package terminal_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/finding"
	"scoper/internal/graph"
	"scoper/internal/output/terminal"
	"scoper/internal/run"
)

func TestFindingsAsText(t *testing.T) {
	const badIcon = "bad <icon> & \x1b"

	advice := finding.Warnf("bundle-advice", "csv.yaml", 4, "advice")
	skuSkipped := finding.Skip{Check: "sku", Reason: "offline"}

	stage := graph.Outcome{
		Findings: finding.List{
			finding.Errorf("icon", "oak.yaml", 4, badIcon),
			finding.Errorf("icon", "oak.yaml", 5, badIcon),
			advice,
		},
		Skipped: []finding.Skip{skuSkipped, {Check: "test-harness", Reason: "offline"}},
	}
	production := graph.Outcome{
		Findings: finding.List{advice},
		Skipped:  []finding.Skip{skuSkipped},
	}
	results := []run.Result{
		{ID: "check/oak/stage", Status: run.Failed, Outcome: stage},
		{ID: "check/oak/production", Status: run.Passed, Outcome: production},
		{ID: "index/oak", Status: run.Failed, Error: "no space"},
		{ID: "promote/oak", Status: run.Blocked, Error: "index/oak did not pass"},
	}

	text := terminal.Style{}.Findings(results, false)

	assert.Equal(t, `csv.yaml:4: warning: advice [bundle-advice]
oak.yaml:4: bad <icon> & \x1b [icon]
oak.yaml:5: bad <icon> & \x1b [icon]

index/oak: no space
promote/oak: index/oak did not pass

Skipped sku, test-harness in 2 targets: offline
2 errors and 1 warning; 3 of 4 targets failed.
`, text)
}
