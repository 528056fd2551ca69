package checks

import (
	"slices"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// RuleSharedNamespace is the rule that reads Subject.SharedNamespaces.
const RuleSharedNamespace = "shared-namespace"

func init() {
	register(Rule{
		Name:     RuleSharedNamespace,
		Severity: finding.Warning,
		Summary:  "No other addon of the environment lists one of the namespaces",
		check:    checkSharedNamespaces,
	})
}

func checkSharedNamespaces(c *checker) {
	c.skipIfInvalid(c.Addon.File, "namespaces")

	for _, shared := range c.SharedNamespaces {
		field := yamlfile.Item("namespaces", slices.Index(c.metadata.Namespaces, shared.Name))
		c.report(c.Addon.Origin, field,
			"the namespace %s is also in %s, and on a cluster with both addons, "+
				"uninstalling one deletes it with all that is in it; "+
				"give the addon that is not released yet another, or waive this rule if no cluster has both",
			shared.Name, shared.Other.Path)
	}
}
