package checks

import (
	"maps"
	"slices"

	"scoper/internal/addon"
	"scoper/internal/finding"
	"scoper/internal/yamlfile"
)

// RuleUnique is the rule of the unique targets.
const RuleUnique = "unique"

// Claim is the values that one addon must have to itself, by field.
type Claim struct {
	Origin yamlfile.Origin   `json:"origin"`
	Values map[string]string `json:"values"`
}

// ClaimOf returns an addon's claim.
func ClaimOf(a *addon.Addon) Claim {
	return Claim{a.Origin, map[string]string{"id": a.Metadata.ID, "label": a.Metadata.Label, "name": a.Metadata.Name}}
}

// Unique reports each addon that shares a value with another.
func Unique(claims []Claim) finding.List {
	holders := map[[2]string][]yamlfile.Origin{}
	for _, claim := range claims {
		for field, value := range claim.Values {
			if value != "" {
				holders[[2]string{field, value}] = append(holders[[2]string{field, value}], claim.Origin)
			}
		}
	}
	var findings finding.List
	for _, shared := range slices.Collect(maps.Keys(holders)) {
		for i, origin := range holders[shared] {
			if all := holders[shared]; len(all) > 1 {
				findings = append(findings, origin.Errorf(RuleUnique, shared[0], "%s %s is also in %s; give each addon its own",
					shared[0], yamlfile.Quote(shared[1]), all[(i+1)%len(all)].Path))
			}
		}
	}
	return findings.Sorted()
}
