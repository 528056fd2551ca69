package checks

import (
	"scoper/internal/addon"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// RuleUnique is the rule of the unique targets.
const RuleUnique = "unique"

func uniqueRule() Rule {
	return Rule{Name: RuleUnique, Group: Metadata, Severity: finding.Error,
		Summary: "No two addons of an environment share an id, label or name, or the fields in checks.uniqueFields"}
}

// Claim is the values that one addon must have to itself.
type Claim struct {
	Origin yamlfile.Origin `json:"origin"`
	// Values holds the fields that could be read.
	Values       map[string]string   `json:"values"`
	RuleSettings config.RuleSettings `json:"judge,omitzero"`
}

// ClaimOf returns an addon's claim to its values of the fields, which are among
// those that checks.uniqueFields takes.
func ClaimOf(a *addon.Addon, fields []string, judge config.RuleSettings) Claim {
	m := &a.Metadata
	values := map[string]string{
		"id": m.ID, "label": m.Label, "name": m.Name, "ocmQuotaName": m.OCMQuotaName, "operatorName": m.OperatorName,
		"targetNamespace": m.TargetNamespace, "quayRepo": m.QuayRepo, "testHarness": m.TestHarness,
	}
	claim := Claim{a.Origin, map[string]string{}, judge}
	for _, field := range fields {
		if values[field] != "" {
			claim.Values[field] = values[field]
		}
	}
	return claim
}

// Unique reports each addon that shares the value of a field with another. It
// is skipped in part if an addon lacks one of the fields.
func Unique(fields []string, claims []Claim) (finding.List, []finding.Skip) {
	type shared struct{ field, value string }
	holders := map[shared][]string{}
	var incomplete []string
	for _, claim := range claims {
		for field, value := range claim.Values {
			holders[shared{field, value}] = append(holders[shared{field, value}], claim.Origin.Path)
		}
		if len(claim.Values) < len(fields) && !claim.RuleSettings.Off(RuleUnique) {
			incomplete = append(incomplete, claim.Origin.Path)
		}
	}
	var findings finding.List
	for _, claim := range claims {
		var own finding.List
		for field, value := range claim.Values {
			if all := holders[shared{field, value}]; len(all) > 1 {
				own = append(own, claim.Origin.Errorf(RuleUnique, field, "%s %s is also in %s; give each addon its own",
					field, yamlfile.Quote(value), another(all, claim.Origin.Path)))
			}
		}
		findings = append(findings, claim.RuleSettings.Apply(own)...)
	}
	if len(incomplete) > 0 {
		return findings.Sorted(), []finding.Skip{{Check: RuleUnique, Reason: "the fields of " + few(incomplete) + " cannot all be read"}}
	}
	return findings.Sorted(), nil
}

func another(paths []string, own string) string {
	if paths[0] == own {
		return paths[1]
	}
	return paths[0]
}
