package report_test

import (
	"encoding/json"
	"encoding/xml"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/finding"
	"scoper/internal/graph"
	"scoper/internal/output/report"
	"scoper/internal/run"
)

// judged returns results whose findings start at a line.
func judged(line int) []run.Result {
	result := func(id graph.ID, status run.Status, cause string, outcome graph.Outcome) run.Result {
		r := run.NewResult(graph.Target{ID: id, Addon: "oak"}, status)
		r.Error, r.Outcome = cause, outcome
		return r
	}
	twice := finding.Errorf("icon", "oak.yaml", line, "bad <icon> & \x1b")
	again, shared := twice, finding.Warnf("bundle-advice", "csv.yaml", line, "advice")
	again.Line++
	offline := []finding.Skip{{Check: "sku", Reason: "offline"}, {Check: "test-harness", Reason: "offline"}}
	return []run.Result{
		result("check/oak/stage", run.Failed, "", graph.Outcome{Findings: finding.List{twice, again, shared}, Skipped: offline}),
		result("check/oak/production", run.Passed, "", graph.Outcome{Findings: finding.List{shared}, Skipped: offline[:1]}),
		result("index/oak", run.Failed, "no space", graph.Outcome{}),
		result("promote/oak", run.Blocked, "index/oak did not pass", graph.Outcome{}),
	}
}

func TestFindingsAsText(t *testing.T) {
	assert.Equal(t, `csv.yaml:4: warning: advice [bundle-advice]
oak.yaml:4: bad <icon> & \x1b [icon]
oak.yaml:5: bad <icon> & \x1b [icon]
index/oak: no space
promote/oak: index/oak did not pass

Skipped sku, test-harness in 2 targets: offline
2 errors and 1 warning; 3 of 4 targets failed.
`, report.Style{}.Findings(report.FindingsOf(judged(4))))
}

func TestNoFindingsAreEmptyLists(t *testing.T) {
	data, err := json.Marshal(report.FindingsOf(nil))
	require.NoError(t, err)
	assert.JSONEq(t, `{"version": 1, "findings": [], "skipped": [], "targets": []}`, string(data))
	data, err = report.CodeQuality(nil)
	require.NoError(t, err)
	assert.JSONEq(t, `[]`, string(data))
}

func TestJUnit(t *testing.T) {
	data, err := report.JUnit(judged(4))
	require.NoError(t, err)
	var parsed struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Skipped  int `xml:"skipped,attr"`
		Cases    []struct {
			Name    string    `xml:"name,attr"`
			Failure string    `xml:"failure"`
			Skipped *struct{} `xml:"skipped"`
		} `xml:"testsuite>testcase"`
	}
	require.NoError(t, xml.Unmarshal(data, &parsed))
	assert.Equal(t, []int{7, 2, 4}, []int{parsed.Tests, parsed.Failures, parsed.Skipped})
	assert.Contains(t, parsed.Cases[0].Failure, "oak.yaml:5: bad <icon> &")
	assert.Equal(t, "check/oak/stage: sku", parsed.Cases[1].Name)
	assert.NotNil(t, parsed.Cases[1].Skipped)
	assert.Equal(t, "no space", parsed.Cases[5].Failure)
}

func TestCodeQualityFingerprintsAreDistinctAndOutlastMovedLines(t *testing.T) {
	fingerprints := func(line int) map[string]string {
		data, err := report.CodeQuality(judged(line))
		require.NoError(t, err)
		var issues []struct {
			Fingerprint, Severity string
			Location              struct {
				Path  string
				Lines struct{ Begin int }
			}
		}
		require.NoError(t, json.Unmarshal(data, &issues))
		assert.Equal(t, line, issues[0].Location.Lines.Begin)
		seen := map[string]string{}
		for _, issue := range issues {
			seen[issue.Fingerprint] = issue.Location.Path + " " + issue.Severity
		}
		return seen
	}
	assert.ElementsMatch(t, []string{"csv.yaml minor", "oak.yaml major", "oak.yaml major"}, slices.Collect(maps.Values(fingerprints(4))))
	assert.Equal(t, fingerprints(4), fingerprints(40))
}
