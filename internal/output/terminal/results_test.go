package terminal_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoper/internal/finding"
	"scoper/internal/graph"
	"scoper/internal/output/terminal"
	"scoper/internal/run"
)

func result(id string, status run.Status, findings ...finding.Finding) run.Result {
	r := run.NewResult(graph.Target{ID: graph.ID(id), Addon: strings.Split(id, "/")[1]}, status)
	r.Findings = findings

	return r
}

// advised returns results that pass, each with the same warning about its own file.
func advised(count int) []run.Result {
	var results []run.Result
	for i := range count {
		warning := finding.Warnf("advice", fmt.Sprintf("a/%d.yaml", i), 3, "it has no icon")
		results = append(results, result(fmt.Sprintf("part/a/%d", i), run.Passed, warning))
	}

	return results
}

func TestAFindingOfSeveralTargetsIsPrintedOnce(t *testing.T) {
	fault := finding.Errorf("graph", "a.yaml", 7, "it has a cycle")
	advice := finding.Warnf("advice", "a.yaml", 3, "it has no icon")

	text := terminal.Style{}.Results([]run.Result{
		result("part/a/1", run.Failed, advice, fault),
		result("part/a/2", run.Failed, advice, fault),
		result("part/a/3", run.Passed, advice),
	})

	assert.Equal(t, `failed  part/a/1
    a.yaml:3: warning: it has no icon [advice]
    a.yaml:7: it has a cycle [graph]
failed  part/a/2
    1 error shown above, under part/a/1
passed  part/a/3

1 passed, 2 failed.
`, text)
}

func TestARunOfNamedTargetsListsEveryWarning(t *testing.T) {
	assert.Equal(t, 600, strings.Count(terminal.Style{}.Results(advised(600)), "it has no icon"))
}

func TestASmallWholeRunListsTargetsButNotRepeatedWarnings(t *testing.T) {
	assert.Equal(t, `passed  part/a/0
    a/0.yaml:3: warning: it has no icon [advice]
passed  part/a/1
    a/1.yaml:3: warning: it has no icon [advice]
passed  part/a/2
    a/2.yaml:3: warning: it has no icon [advice]
passed  part/a/3
passed  part/a/4

Findings by rule:
  advice  5 warnings in 1 addon

Not shown: 2 warnings. All are in out/<target>/result.json.
To list them, name targets in place of --all, such as part/a.
5 passed.
`, terminal.Style{}.WholeRun(advised(5), "out"))

	assert.NotContains(t, terminal.Style{}.WholeRun(advised(3), "out"), "Not shown")
}

func TestAWholeRunLeavesOutNoError(t *testing.T) {
	for _, count := range []int{10, 1000} {
		results := advised(count)
		for i := range results {
			results[i].Status = run.Failed
			results[i].Findings[0].Severity = finding.Error
		}

		text := terminal.Style{}.WholeRun(results, "out")

		assert.Equal(t, count, strings.Count(text, "failed  part/a/"))
		assert.Equal(t, count, strings.Count(text, ".yaml:3: it has no icon [advice]"))
	}
}

func TestALargeWholeRunIsSummedUp(t *testing.T) {
	results := advised(1200)

	for _, addon := range []string{"b1", "b2"} {
		stale := finding.Warnf("advice", addon+".yaml", 1, "%q is old", addon)
		skipped := result("whole/"+addon, run.Skipped, stale)
		skipped.NotDone = "cannot ask for r.example/" + addon
		skipped.Skipped = []finding.Skip{{Check: "images", Reason: "no r.example/" + addon}}
		results = append(results, skipped)
	}

	blocked := result("last/c", run.Blocked)
	blocked.Error = "whole/c did not pass"
	dryRun := result("last/d", run.Passed)
	dryRun.Output = "+ a line"
	results = append(results, result("whole/c", run.Failed, finding.Errorf("graph", "c.yaml", 7, "it has a cycle")), blocked, dryRun)

	assert.Equal(t, `passed  1,200 part targets
skipped whole/b1 (and 1 more like it)  cannot ask for r.example/b1
failed  whole/c
    c.yaml:7: it has a cycle [graph]
blocked last/c  whole/c did not pass
passed  last/d
    + a line

Findings by rule:
  advice  1,202 warnings in 3 addons
      a/0.yaml:3: warning: it has no icon [advice] (and 1,199 more like it)
      b1.yaml:1: warning: "b1" is old [advice] (and 1 more like it)
  graph   1 error in 1 addon

Not shown: 1,200 warnings. All are in out/<target>/result.json.
To list them, name targets in place of --all, such as part/a.
Skipped images in 2 targets: no r.example/b1 (and 1 more like it)
1,201 passed, 1 failed, 1 blocked, 2 skipped.
`, terminal.Style{}.WholeRun(results, "out"))
}
