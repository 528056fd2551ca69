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
	return Rule{
		Name:     RuleUnique,
		Group:    Metadata,
		Severity: finding.Error,
		Summary:  "No two addons of an environment share an id, label or name, or the fields in checks.uniqueFields",
	}
}

// Claim holds the values of one addon that no other addon may have.
type Claim struct {
	Origin yamlfile.Origin `json:"origin"`
	// Values maps the name of each field that could be read to its value.
	Values       map[string]string   `json:"values"`
	RuleSettings config.RuleSettings `json:"judge,omitzero"`
}

// ClaimOf returns an addon's claim to its values of the fields, which are among
// those that checks.uniqueFields takes.
func ClaimOf(a *addon.Addon, fields []string, settings config.RuleSettings) Claim {
	values := map[string]string{}
	for _, field := range fields {
		if value := uniqueFieldValue(&a.Metadata, field); value != "" {
			values[field] = value
		}
	}
	return Claim{Origin: a.Origin, Values: values, RuleSettings: settings}
}

// uniqueFieldValue returns the value of a field that checks.uniqueFields takes.
func uniqueFieldValue(metadata *addon.Metadata, field string) string {
	switch field {
	case "id":
		return metadata.ID
	case "label":
		return metadata.Label
	case "name":
		return metadata.Name
	case "ocmQuotaName":
		return metadata.OCMQuotaName
	case "operatorName":
		return metadata.OperatorName
	case "targetNamespace":
		return metadata.TargetNamespace
	case "quayRepo":
		return metadata.QuayRepo
	case "testHarness":
		return metadata.TestHarness
	default:
		return ""
	}
}

// fieldValue is one value of one field.
type fieldValue struct {
	field string
	value string
}

// Unique reports each addon that shares the value of a field with another. If an
// addon lacks one of the fields, the rule is also reported as skipped.
func Unique(fields []string, claims []Claim) (finding.List, []finding.Skip) {
	pathsByValue := map[fieldValue][]string{}
	for _, claim := range claims {
		for field, value := range claim.Values {
			key := fieldValue{field: field, value: value}
			pathsByValue[key] = append(pathsByValue[key], claim.Origin.Path)
		}
	}

	var findings finding.List
	var incomplete []string
	for _, claim := range claims {
		shared := sharedValues(claim, pathsByValue)
		findings = append(findings, claim.RuleSettings.Apply(shared)...)

		lacksField := len(claim.Values) < len(fields)
		if lacksField && !claim.RuleSettings.Off(RuleUnique) {
			incomplete = append(incomplete, claim.Origin.Path)
		}
	}

	var skips []finding.Skip
	if len(incomplete) > 0 {
		reason := "the fields of " + shortList(incomplete) + " cannot all be read"
		skips = append(skips, finding.Skip{Check: RuleUnique, Reason: reason, AfterError: true})
	}
	return findings.Sorted(), skips
}

// sharedValues returns an error for each value of a claim that more than one file
// has. The error names the first of the other files.
func sharedValues(claim Claim, pathsByValue map[fieldValue][]string) finding.List {
	var findings finding.List
	for field, value := range claim.Values {
		paths := pathsByValue[fieldValue{field: field, value: value}]
		if len(paths) < 2 {
			continue
		}

		other := paths[0]
		if other == claim.Origin.Path {
			other = paths[1]
		}
		findings = append(findings, claim.Origin.Errorf(RuleUnique, field,
			"%s %s is also in %s; %s", field, yamlfile.Quote(value), other, adviceOnSharing(field)))
	}
	return findings
}

func adviceOnSharing(field string) string {
	switch field {
	case "id", "label", "targetNamespace":
		return "change it in the addon that is not released yet. " +
			"Changing the " + field + " of a released addon would uninstall it from clusters"
	default:
		return "give each addon its own"
	}
}
