package report

import (
	"slices"

	"scoper/internal/finding"
	"scoper/internal/graph"
	"scoper/internal/run"
)

// findingsVersion is the format of the JSON of Findings.
const findingsVersion = 1

// Findings is what the targets of a run found, as `check -o json` prints it.
type Findings struct {
	Version int `json:"version"`
	// Findings are in file order. One that several targets make is listed once.
	Findings finding.List   `json:"findings"`
	Skipped  []SkippedRule  `json:"skipped"`
	Targets  []TargetStatus `json:"targets"`
}

// SkippedRule is a rule that a target could not check.
type SkippedRule struct {
	Target graph.ID `json:"target"`
	finding.Skip
}

// TargetStatus is how a target ended.
type TargetStatus struct {
	ID     graph.ID   `json:"id"`
	Status run.Status `json:"status"`
	Error  string     `json:"error,omitempty"`
}

// FindingsOf gathers the findings of results. Empty lists marshal as [], not as null.
func FindingsOf(results []run.Result) Findings {
	all := Findings{
		Version:  findingsVersion,
		Findings: finding.List{},
		Skipped:  []SkippedRule{},
		Targets:  []TargetStatus{},
	}

	for _, r := range results {
		all.Findings = append(all.Findings, r.Findings...)
		all.Targets = append(all.Targets, TargetStatus{ID: r.ID, Status: r.Status, Error: r.Error})

		for _, skip := range r.Skipped {
			all.Skipped = append(all.Skipped, SkippedRule{Target: r.ID, Skip: skip})
		}
	}

	// Targets may differ in what no report shows, such as whether the finding blocks them.
	all.Findings = slices.CompactFunc(all.Findings.Sorted(), func(a, b finding.Finding) bool {
		return a.String() == b.String() && a.Field == b.Field && a.Answer == b.Answer
	})

	return all
}
