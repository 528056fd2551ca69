package report

import (
	"crypto/sha256"
	"fmt"

	"scoper/internal/finding"
	"scoper/internal/run"
)

// qualityIssue is one entry of a Code Quality report.
type qualityIssue struct {
	Description string          `json:"description"`
	CheckName   string          `json:"check_name"`
	Fingerprint string          `json:"fingerprint"`
	Severity    string          `json:"severity"`
	Location    qualityLocation `json:"location"`
}

type qualityLocation struct {
	Path  string       `json:"path"`
	Lines qualityLines `json:"lines"`
}

type qualityLines struct {
	Begin int `json:"begin"`
}

// CodeQuality returns the findings of results as GitLab's Code Quality report.
func CodeQuality(results []run.Result) ([]byte, error) {
	issues := []qualityIssue{}
	occurrences := map[string]int{}

	for _, f := range FindingsOf(results).Findings {
		identity := f.Identity()
		occurrences[identity]++

		issues = append(issues, qualityIssue{
			Description: finding.Printable(f.Message),
			CheckName:   f.Check,
			Fingerprint: fingerprint(identity, occurrences[identity]),
			Severity:    qualitySeverity(f.Severity),
			Location:    qualityLocation{Path: f.Path, Lines: qualityLines{Begin: f.Line}},
		})
	}

	return run.Marshal(issues)
}

// fingerprint identifies one occurrence of a finding. GitLab compares fingerprints
// with the target branch's, so they hold no line number. It shows equal ones only
// once, so they differ for each occurrence.
func fingerprint(identity string, occurrence int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", identity, occurrence))

	return fmt.Sprintf("%.16x", sum)
}

func qualitySeverity(severity finding.Severity) string {
	if severity == finding.Error {
		return "major"
	}

	return "minor"
}
