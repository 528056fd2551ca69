package checks

import (
	"cmp"
	"slices"
	"strings"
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
	// Severity is the default. A rule of errors may also warn of lesser faults.
	Severity finding.Severity `json:"severity"`
	// Policy lists the keys under policy that the rule reads.
	Policy []string `json:"policy,omitempty"`

	judge func(*audit)
	// applies is set for a rule that judges nothing until a policy asks for it.
	applies func(config.AddonPolicy) bool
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

// Groups lists them in the order in which they are shown.
func Groups() []Group { return []Group{Files, Metadata, CSV, Remote, Bundles} }

// retired is mtcli's one code without a rule. Settings may name it, to no effect.
const retired = "AM0014"

var addonRules []Rule

// register adds a rule about one addon. Each rule's file calls it from init.
func register(rule Rule) {
	rule.Group, rule.Severity = cmp.Or(rule.Group, Metadata), cmp.Or(rule.Severity, finding.Error)
	addonRules = append(addonRules, rule)
}

func loaderRules() []Rule {
	rule := func(name string, severity finding.Severity, summary string) Rule {
		return Rule{Name: name, Group: Files, Severity: severity, Summary: summary}
	}
	return []Rule{
		rule(addon.RuleUnreadable, finding.Error, "A file has its right name and can be read, and no link leaves the repository"),
		rule(yamlfile.RuleSyntax, finding.Error, "A file is YAML or JSON, with no repeated key"),
		rule(yamlfile.RuleSchema, finding.Error, "Required fields are there, and each value has its type"),
		rule(yamlfile.RuleUnknown, finding.Error, "Every field is a known one"),
		rule(yamlfile.RuleFormat, finding.Error, "Names, versions and addresses have their format"),
		rule(yamlfile.RuleDeprecated, finding.Warning, "No field is one that only older files carry"),
		rule(addon.RuleCatalogSource, finding.Error, "The addon has an index image, imagesets or legacy bundles"),
		rule(addon.RuleImageset, finding.Error, "addonImageSetVersion selects exactly one imageset"),
		rule(addon.RuleExtra, finding.Error, "Each extra resource exists and expands"),
	}
}

// Rules lists the rules of all targets, by group and name.
func Rules() []Rule {
	rules := slices.Concat(loaderRules(), addonRules, []Rule{uniqueRule()})
	for _, b := range bundles.Rules() {
		rules = append(rules, Rule{Name: b.Name, Group: Bundles, Summary: b.Summary, Severity: b.Severity, Policy: strings.Fields(b.Policy)})
	}
	slices.SortFunc(rules, func(a, b Rule) int {
		return cmp.Or(cmp.Compare(slices.Index(Groups(), a.Group), slices.Index(Groups(), b.Group)), cmp.Compare(a.Name, b.Name))
	})
	return rules
}

// Names lists the rules that Run can report. The caller must not change it.
func Names() []string { return names() }

var names = sync.OnceValue(func() []string {
	all := []string{bundles.RuleLayout, bundles.RuleTemplate, bundles.RuleSettings}
	for _, rule := range slices.Concat(loaderRules(), addonRules) {
		all = append(all, rule.Name)
	}
	return all
})

// ResolveRules checks the rules that a configuration names, and puts names in
// the place of aliases. Call it once after config.Load. Its error is a *config.Error.
func ResolveRules(c *config.Config) error {
	known := map[string]string{retired: retired}
	for _, rule := range Rules() {
		known[rule.Name] = rule.Name
		if rule.Alias != "" {
			known[rule.Alias] = rule.Name
		}
	}
	return c.ResolveRules(known)
}
