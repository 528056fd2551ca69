package config

import (
	"slices"

	"scoper/internal/finding"
)

// severityOff is the value in checks.severity that turns a rule off.
const severityOff = "off"

// RuleSettings decides what the findings of some rules count for. It is an input
// of the target that it was made for, and so holds only what concerns that
// target: a change to other settings must not affect it.
type RuleSettings struct {
	// Severity maps the name of a rule to error, warning or off.
	Severity map[string]string `json:"severity,omitempty"`
	// Waived names the rules that a waiver turns off, sorted.
	Waived []string `json:"waivers,omitempty"`
	// Baseline holds the errors that only warn, sorted, once for each time that one
	// may occur in its file.
	Baseline []finding.Known `json:"baseline,omitempty"`
}

// RuleSettings returns the settings of the named rules for an addon's folder in an
// environment. For work that serves all environments, environment is empty, and
// a waiver counts only if it is for all of them.
func (c *Config) RuleSettings(folder, environment string, rules []string) RuleSettings {
	var settings RuleSettings

	for rule, severity := range c.Checks.Severity {
		if !slices.Contains(rules, rule) {
			continue
		}
		if settings.Severity == nil {
			settings.Severity = map[string]string{}
		}
		settings.Severity[rule] = severity
	}

	for _, waiver := range c.Checks.Waivers {
		applies := waiver.covers(folder, environment) && slices.Contains(rules, waiver.Rule)
		// To waive a rule that is off already changes nothing, so it is left out.
		if applies && !settings.Off(waiver.Rule) {
			settings.Waived = append(settings.Waived, waiver.Rule)
		}
	}
	slices.Sort(settings.Waived)

	place := Place{Addon: folder, Environment: environment}
	for _, known := range c.Baseline[place] {
		if slices.Contains(rules, known.Check) {
			settings.Baseline = append(settings.Baseline, known.AsKnown())
		}
	}
	slices.SortFunc(settings.Baseline, compareKnown)

	return settings
}

// Off reports whether a rule is turned off or waived, and so need not run at all.
func (s RuleSettings) Off(rule string) bool {
	return s.Severity[rule] == severityOff || slices.Contains(s.Waived, rule)
}

// Apply returns a copy of the findings without those of rules that are off, and
// with the configured severities. The errors in the baseline become warnings.
func (s RuleSettings) Apply(findings finding.List) finding.List {
	kept := findings.Where(func(f finding.Finding) bool { return !s.Off(f.Check) })

	for i, f := range kept {
		if severity, ok := s.Severity[f.Check]; ok {
			kept[i].Severity = finding.Severity(severity)
		}
	}

	for _, i := range kept.Recognize(s.Baseline) {
		kept[i].Severity = finding.Warning
		kept[i].Baselined = true
	}
	return kept
}
