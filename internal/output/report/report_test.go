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

func resultOf(id graph.ID, status run.Status) run.Result {
	return run.NewResult(graph.Target{ID: id, Addon: "oak"}, status)
}

// sampleResults returns results whose findings start at a line. One error occurs on
// two lines, and two targets give the same warning.
func sampleResults(line int) []run.Result {
	const badIcon = "bad <icon> & \x1b"

	advice := finding.Warnf("bundle-advice", "csv.yaml", line, "advice")
	skuSkipped := finding.Skip{Check: "sku", Reason: "offline"}

	stage := resultOf("check/oak/stage", run.Failed)
	stage.Findings = finding.List{
		finding.Errorf("icon", "oak.yaml", line, badIcon),
		finding.Errorf("icon", "oak.yaml", line+1, badIcon),
		advice,
	}
	stage.Skipped = []finding.Skip{skuSkipped, {Check: "test-harness", Reason: "offline"}}

	production := resultOf("check/oak/production", run.Passed)
	production.Findings = finding.List{advice}
	production.Skipped = []finding.Skip{skuSkipped}

	index := resultOf("index/oak", run.Failed)
	index.Error = "no space"

	promote := resultOf("promote/oak", run.Blocked)
	promote.Error = "index/oak did not pass"

	return []run.Result{stage, production, index, promote}
}

func TestNoFindingsAreEmptyLists(t *testing.T) {
	findings, err := json.Marshal(report.FindingsOf(nil))
	require.NoError(t, err)
	assert.JSONEq(t, `{"version": 1, "findings": [], "skipped": [], "targets": []}`, string(findings))

	codeQuality, err := report.CodeQuality(nil)
	require.NoError(t, err)
	assert.JSONEq(t, `[]`, string(codeQuality))
}

func TestJUnit(t *testing.T) {
	type testCase struct {
		Name    string    `xml:"name,attr"`
		Failure string    `xml:"failure"`
		Skipped *struct{} `xml:"skipped"`
	}
	var parsed struct {
		Tests    int        `xml:"tests,attr"`
		Failures int        `xml:"failures,attr"`
		Skipped  int        `xml:"skipped,attr"`
		Cases    []testCase `xml:"testsuite>testcase"`
	}

	data, err := report.JUnit(sampleResults(4))
	require.NoError(t, err)
	require.NoError(t, xml.Unmarshal(data, &parsed))

	assert.Equal(t, 7, parsed.Tests)
	assert.Equal(t, 2, parsed.Failures)
	assert.Equal(t, 4, parsed.Skipped)
	assert.Contains(t, parsed.Cases[0].Failure, "oak.yaml:5: bad <icon> &")
	assert.Equal(t, "check/oak/stage: sku", parsed.Cases[1].Name)
	assert.NotNil(t, parsed.Cases[1].Skipped)
	assert.Equal(t, "no space", parsed.Cases[5].Failure)
}

// issuesByFingerprint gives the path and severity of each Code Quality issue of the sample results.
func issuesByFingerprint(t *testing.T, line int) map[string]string {
	t.Helper()

	var issues []struct {
		Fingerprint string
		Severity    string
		Location    struct {
			Path  string
			Lines struct{ Begin int }
		}
	}

	data, err := report.CodeQuality(sampleResults(line))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &issues))
	assert.Equal(t, line, issues[0].Location.Lines.Begin)

	byFingerprint := map[string]string{}
	for _, issue := range issues {
		byFingerprint[issue.Fingerprint] = issue.Location.Path + " " + issue.Severity
	}

	return byFingerprint
}

func TestCodeQualityFingerprintsAreDistinctAndSurviveMovedLines(t *testing.T) {
	issues := issuesByFingerprint(t, 4)
	moved := issuesByFingerprint(t, 40)

	want := []string{"csv.yaml minor", "oak.yaml major", "oak.yaml major"}
	assert.ElementsMatch(t, want, slices.Collect(maps.Values(issues)))
	assert.Equal(t, issues, moved)
}

func TestAFindingIsOneIssueWhetherOrNotItBlocks(t *testing.T) {
	fault := finding.Errorf("syntax", "csv.yaml", 3, "not valid YAML")
	blocking := fault
	blocking.Blocks = true

	bundle := resultOf("bundle/oak/1.0.0", run.Failed)
	bundle.Findings = finding.List{fault}
	index := resultOf("index/oak", run.Failed)
	index.Findings = finding.List{blocking}

	codeQuality, err := report.CodeQuality([]run.Result{bundle, index})
	require.NoError(t, err)

	var issues []json.RawMessage
	require.NoError(t, json.Unmarshal(codeQuality, &issues))
	assert.Len(t, issues, 1)
}
