package config

import (
	"slices"

	"scoper/internal/finding"
)

const off = "off"

// RuleSettings decides what the findings of some rules count for. It is an input of
// the target that it was made for, and holds only what concerns that target.
type RuleSettings struct {
	Severity map[string]string `json:"severity,omitempty"`
	// Waived names the rules that a waiver turns off, sorted.
	Waived []string `json:"waivers,omitempty"`
	// Baseline holds the identities of the errors that only warn, sorted, once
	// for each time that one may occur.
	Baseline []string `json:"baseline,omitempty"`
}

// RuleSettings returns the judge of the named rules for an addon's folder in an
// environment. For work that serves all environments, environment is empty, and
// a waiver counts only if it is for all of them.
func (c *Config) RuleSettings(folder, environment string, rules []string) RuleSettings {
	var j RuleSettings
	for name, level := range c.Checks.Severity {
		if slices.Contains(rules, name) {
			if j.Severity == nil {
				j.Severity = map[string]string{}
			}
			j.Severity[name] = level
		}
	}
	for _, w := range c.Checks.Waivers {
		if w.Addon == folder && slices.Contains(rules, w.Rule) && !j.Off(w.Rule) && (w.Environments == nil || slices.Contains(w.Environments, environment)) {
			j.Waived = append(j.Waived, w.Rule)
		}
	}
	for _, f := range c.Baseline[Place{folder, environment}] {
		if slices.Contains(rules, f.Check) {
			j.Baseline = append(j.Baseline, f.Identity())
		}
	}
	slices.Sort(j.Waived)
	slices.Sort(j.Baseline)
	return j
}

// Off reports whether a rule need not run at all.
func (j RuleSettings) Off(rule string) bool {
	return j.Severity[rule] == off || slices.Contains(j.Waived, rule)
}

// Apply returns the findings that count, each with the severity it counts for.
func (j RuleSettings) Apply(findings finding.List) finding.List {
	kept := findings.Where(func(f finding.Finding) bool { return !j.Off(f.Check) })
	unspent := slices.Clone(j.Baseline)
	for i := range kept {
		f := &kept[i]
		if level, set := j.Severity[f.Check]; set {
			f.Severity = finding.Severity(level)
		}
		if f.Severity != finding.Error || len(unspent) == 0 {
			continue
		}
		if at, known := slices.BinarySearch(unspent, f.Identity()); known {
			f.Severity, f.Baselined = finding.Warning, true
			unspent = slices.Delete(unspent, at, at+1)
		}
	}
	return kept
}
