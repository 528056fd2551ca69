package checks

import (
	"cmp"
	"slices"
	"sync"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// Rule describes one rule for users.
type Rule struct {
	Name string `json:"name"`
	// Alias is the rule's code in mtcli.
	Alias   string `json:"alias,omitempty"`
	Group   Group  `json:"group"`
	Summary string `json:"summary"`
	// Severity is the default. A rule of errors may also warn of lesser problems.
	Severity finding.Severity `json:"severity"`
	// Policy lists the keys under policy that the rule reads.
	Policy []string `json:"policy,omitempty"`

	// check is set for the rules that Run runs.
	check func(*checker)
	// enabledBy is set for a rule that checks nothing until the policy asks for it.
	enabledBy func(config.AddonPolicy) bool
	// stopsDeploy is set for a rule that a deploy checks again, without waivers or a baseline.
	stopsDeploy bool
}

// isOn reports whether the rule is to run under a policy and settings.
func (r Rule) isOn(policy config.AddonPolicy, settings config.RuleSettings) bool {
	if settings.Off(r.Name) {
		return false
	}
	return r.enabledBy == nil || r.enabledBy(policy)
}

// Group says what a rule reads.
type Group string

// The groups of rules.
const (
	Files    Group = "files"
	Metadata Group = "metadata"
	CSV      Group = "csv"
	Remote   Group = "network"
	Bundles  Group = "bundles"
)

// Groups lists the groups in the order in which they are shown.
func Groups() []Group {
	return []Group{Files, Metadata, CSV, Remote, Bundles}
}

// retiredAlias is mtcli's one code without a rule. Settings may name it, to no effect.
const retiredAlias = "AM0014"

// addonRules are the rules that Run runs. They are in the order of their files'
// names, which is also the order in which skips are reported.
var addonRules []Rule

// register adds a rule about one addon. Each rule's file calls it from init. The
// group defaults to Metadata, and the severity to an error.
func register(rule Rule) {
	rule.Group = cmp.Or(rule.Group, Metadata)
	rule.Severity = cmp.Or(rule.Severity, finding.Error)
	addonRules = append(addonRules, rule)
}

// loaderRules describes the rules that are checked while an addon's files are loaded.
func loaderRules() []Rule {
	errorRule := func(name, summary string) Rule {
		return Rule{Name: name, Group: Files, Severity: finding.Error, Summary: summary}
	}
	warningRule := func(name, summary string) Rule {
		return Rule{Name: name, Group: Files, Severity: finding.Warning, Summary: summary}
	}

	return []Rule{
		errorRule(addon.RuleUnreadable,
			"A file has its right name and can be read, and no link leaves the repository"),
		errorRule(yamlfile.RuleSyntax, "A file is YAML or JSON, with no repeated key"),
		errorRule(yamlfile.RuleSchema, "Required fields are there, and each value has its type"),
		errorRule(yamlfile.RuleUnknown, "Every field is a known one"),
		errorRule(yamlfile.RuleFormat, "Names, versions and addresses have their format"),
		warningRule(yamlfile.RuleDeprecated, "No field is one that only older files carry"),
		errorRule(addon.RuleCatalogSource, "The addon has an index image, imagesets or flat bundles"),
		errorRule(addon.RuleImageset, "addonImageSetVersion selects exactly one imageset"),
		errorRule(addon.RuleExtra, "Each extra resource exists and expands"),
	}
}

// Rules lists the rules of all targets, by group and name.
func Rules() []Rule {
	rules := slices.Concat(loaderRules(), addonRules)
	rules = append(rules, uniqueRule())
	for _, bundleRule := range bundles.Rules() {
		rule := Rule{
			Name:     bundleRule.Name,
			Group:    Bundles,
			Summary:  bundleRule.Summary,
			Severity: bundleRule.Severity,
		}
		if bundleRule.Policy != "" {
			rule.Policy = []string{bundleRule.Policy}
		}

		rules = append(rules, rule)
	}

	groups := Groups()
	slices.SortFunc(rules, func(a, b Rule) int {
		return cmp.Or(
			cmp.Compare(slices.Index(groups, a.Group), slices.Index(groups, b.Group)),
			cmp.Compare(a.Name, b.Name),
		)
	})
	return rules
}

// StopsDeploy reports whether a rule's error can stop a deploy even where it is excused.
func StopsDeploy(name string) bool {
	return slices.ContainsFunc(addonRules, func(r Rule) bool { return r.Name == name && r.stopsDeploy })
}

// Names lists the rules that Run can report. The caller must not change the list.
func Names() []string { return reportedNames() }

var reportedNames = sync.OnceValue(func() []string {
	// Run passes on what loading found in flat bundles and in main/config.yaml.
	names := []string{bundles.RuleLayout, bundles.RuleTemplate, bundles.RuleSettings}
	for _, rule := range slices.Concat(loaderRules(), addonRules) {
		names = append(names, rule.Name)
	}
	return names
})

// ResolveRules checks that the rules in a configuration exist, and replaces their
// aliases by names. Call it once after config.Load. Its error is a *config.Error.
func ResolveRules(settings *config.Config) error {
	names := map[string]string{retiredAlias: retiredAlias}
	for _, rule := range Rules() {
		names[rule.Name] = rule.Name
		if rule.Alias != "" {
			names[rule.Alias] = rule.Name
		}
	}
	return settings.ResolveRules(names)
}
