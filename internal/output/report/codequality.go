package report

import (
	"crypto/sha256"
	"fmt"

	"scoper/internal/finding"
	"scoper/internal/run"
)

type qualityIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

// CodeQuality returns the findings of results as GitLab's Code Quality report.
// GitLab compares fingerprints with the target branch's and shows equal ones
// once, so they hold no line and differ for each occurrence of a fault.
func CodeQuality(results []run.Result) ([]byte, error) {
	issues, occurrences := []qualityIssue{}, map[string]int{}
	for _, f := range FindingsOf(results).Findings {
		identity := f.Identity()
		occurrences[identity]++
		issue := qualityIssue{
			Description: finding.Printable(f.Message), CheckName: f.Check, Severity: "minor",
			Fingerprint: fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(nil, identity, "\x00", occurrences[identity]))),
		}
		if f.Severity == finding.Error {
			issue.Severity = "major"
		}
		issue.Location.Path, issue.Location.Lines.Begin = f.Path, f.Line
		issues = append(issues, issue)
	}
	return run.Marshal(issues)
}
