package config

import (
	"maps"
	"slices"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// Checks tunes the rules.
type Checks struct {
	Severity     map[string]string `json:"severity" enum:"error|warning|off" doc:"Gives a rule another severity, or turns it off."`
	Waivers      []Waiver          `json:"waivers" doc:"Rules that do not apply to one addon."`
	UniqueFields []string          `json:"uniqueFields" enum:"id|label|name|ocmQuotaName|operatorName|targetNamespace|quayRepo|testHarness" doc:"No two addons of an environment share a value of these fields. Default: id, label and name."`
	FailOnSkip   SkipPolicy        `json:"failOnSkip" enum:"never|online|always" doc:"Whether a network rule that is not asked fails: never (the default), online (unless --offline is given) or always."`
	OCM          OCM               `json:"ocm" doc:"Where the sku rule asks, and where to sign in to OCM."`
}

// FieldsToKeepUnique lists the fields whose values no two addons may share, sorted, each once.
func (c Checks) FieldsToKeepUnique() []string {
	if c.UniqueFields == nil {
		return []string{"id", "label", "name"}
	}

	sorted := slices.Sorted(slices.Values(c.UniqueFields))
	return slices.Compact(sorted)
}

// Waiver turns one rule off for one addon.
type Waiver struct {
	Rule         string   `json:"rule" must:"fill" example:"icon" doc:"The rule's name or alias."`
	Addon        string   `json:"addon" must:"fill" example:"ember" doc:"The name of the addon's folder."`
	Environments []string `json:"environments" doc:"Default: all."`
	Reason       string   `json:"reason" must:"fill" example:"The icon is being redrawn." doc:"Why the rule does not apply."`
}

// covers reports whether the waiver is for an addon's folder in an environment.
func (w Waiver) covers(folder, environment string) bool {
	inEnvironment := w.Environments == nil || slices.Contains(w.Environments, environment)
	return w.Addon == folder && inEnvironment
}

// SkipPolicy says when it is a failure that a network rule did not ask its server.
type SkipPolicy string

// Fails reports whether a network rule that did not ask its server fails. The
// argument says whether the run was given --offline.
func (p SkipPolicy) Fails(offline bool) bool {
	switch p {
	case "always":
		return true
	case "online":
		return !offline
	default:
		return false
	}
}

// checkWaivers refuses an empty list of environments, which could be read as
// "none" or as "all".
func (v *validator) checkWaivers(waivers []Waiver) {
	for i, waiver := range waivers {
		if waiver.Environments != nil && len(waiver.Environments) == 0 {
			field := yamlfile.Item("checks.waivers", i) + ".environments"
			v.errorf(field, "%s is empty; name some, or leave the key out for all", field)
		}
	}
}

// ResolveRules replaces the aliases in severities and waivers by the names of
// their rules. The argument maps each alias and each name to the rule's name.
// A rule that it lacks, or one that is given two severities, gives an *Error.
func (c *Config) ResolveRules(names map[string]string) error {
	v := &validator{origin: c.Origin}

	severities := map[string]string{}
	writtenAs := map[string]string{}
	for _, written := range slices.Sorted(maps.Keys(c.Checks.Severity)) {
		field := yamlfile.Child("checks.severity", written)
		name := v.resolveRule(field, written, names)
		if earlier, seen := writtenAs[name]; seen {
			v.errorf(field, "%s and %s are the same rule; keep one of the two", earlier, written)
		}
		writtenAs[name] = written
		severities[name] = c.Checks.Severity[written]
	}
	c.Checks.Severity = severities

	for i := range c.Checks.Waivers {
		waiver := &c.Checks.Waivers[i]
		field := yamlfile.Item("checks.waivers", i) + ".rule"
		waiver.Rule = v.resolveRule(field, waiver.Rule, names)
	}

	if len(v.findings) > 0 {
		return &Error{Findings: v.findings}
	}
	return nil
}

// resolveRule returns the name of the rule that is written in a field. If there
// is no such rule, it reports that, and returns what is written.
func (v *validator) resolveRule(field, written string, names map[string]string) string {
	if name, known := names[written]; known {
		return name
	}

	hint := finding.DidYouMean(written, slices.Sorted(maps.Keys(names)))
	if hint == "" {
		hint = "; scoper check --list shows the rules"
	}
	v.errorf(field, "there is no rule %s%s", yamlfile.Quote(written), hint)
	return written
}
