package checks

import (
	"context"
	"slices"

	"scoper/internal/addon"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// Run checks one addon against every rule that is on. It returns what the rules
// and loading found, and the rules that were skipped. A skipped rule has not
// passed, though it may have findings about the part that it could check.
func Run(ctx context.Context, subject Subject, network Network) (finding.List, []finding.Skip) {
	c := &checker{
		Subject:  subject,
		ctx:      ctx,
		network:  network,
		metadata: &subject.Addon.Metadata,
	}

	for _, rule := range addonRules {
		if !rule.isOn(subject.Policy, subject.RuleSettings) {
			continue
		}

		c.rule = rule
		if subject.Addon.Unparsed != "" {
			c.skipAfterError(subject.Addon.Path + " cannot be read")
			continue
		}
		rule.check(c)
	}

	findings := c.loadFindings().Where(func(f finding.Finding) bool {
		return !c.isSuperseded(f)
	})
	for i, f := range findings {
		findings[i].Blocks = c.blocksRender(f)
	}

	findings = append(findings, c.findings...)
	return subject.RuleSettings.Apply(findings.Sorted()), c.skips
}

// loadFindings returns what was found while the addon's files were loaded. That
// includes flat bundles, which have no targets of their own.
func (c *checker) loadFindings() finding.List {
	findings := append(c.Addon.AllFindings(), c.Feed...)
	if !c.Addon.HasFlatBundles {
		return findings
	}

	// Flat bundles are expanded with bundleParameters. If those are not valid,
	// the problems of the bundles may only follow from that.
	if c.Addon.Unparsed != "" || c.hasInvalidValue(c.Addon.File, "bundleParameters") {
		return findings
	}

	findings = append(findings, c.Templates...)
	for _, bundle := range c.Bundles {
		findings = append(findings, bundle.Problems...)
	}
	return findings
}

// blocksRender reports whether a finding from loading is why the addon cannot be rendered.
func (c *checker) blocksRender(loaded finding.Finding) bool {
	return slices.ContainsFunc(c.RenderBlockers, func(blocker finding.Finding) bool {
		// An imageset without a version is reported by the error that hides its name.
		hidesName := blocker.Check == addon.RuleImageset && (loaded.Field == "" || loaded.Field == "name")
		isSame := blocker.Check == loaded.Check && blocker.Field == loaded.Field

		// The render takes a baseline's word that an unknown field is harmless.
		return blocker.Path == loaded.Path && (isSame || hidesName) && loaded.Check != yamlfile.RuleUnknown
	})
}

// isSuperseded reports whether a finding from loading is a format error in a field
// that a rule has reported too. The rule's finding is the better one, since the
// rule knows the right value.
func (c *checker) isSuperseded(loaded finding.Finding) bool {
	// A format error that the settings excuse stays, or it would drop out of the
	// baseline that excuses it.
	if loaded.Check != yamlfile.RuleFormat || c.isExcused(loaded) {
		return false
	}

	for _, reported := range c.findings {
		if reported.Path == loaded.Path && reported.Field == loaded.Field {
			return true
		}
	}
	return false
}
