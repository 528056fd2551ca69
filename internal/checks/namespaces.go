package checks

import (
	"slices"
	"strings"

	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{
		Name:    "namespaces",
		Alias:   "AM0008",
		Summary: "targetNamespace is among namespaces, and each of those has the site's prefix",
		Policy:  []string{"namespacePrefix", "namespaceExceptions"},
		check:   checkNamespaces,
	})
}

// loggingNamespace is on every cluster already, so an addon may use it without creating it.
const loggingNamespace = "openshift-logging"

func checkNamespaces(c *checker) {
	checkTargetNamespaceExists(c)
	checkNamespacePrefixes(c)
}

func checkTargetNamespaceExists(c *checker) {
	const field = "targetNamespace"
	if c.skipIfInvalid(c.Addon.File, field, "namespaces") {
		return
	}

	target := c.metadata.TargetNamespace
	exists := target == loggingNamespace || slices.Contains(c.metadata.Namespaces, target)
	if !exists {
		c.report(c.Addon.Origin, field,
			"targetNamespace %s is not in namespaces, so nothing creates it; add it there, or name one that is. "+
				"Changing it in a released addon would uninstall the operator from the old namespace",
			target)
	}
}

func checkNamespacePrefixes(c *checker) {
	prefix := c.Policy.NamespacePrefix
	for i, namespace := range c.metadata.Namespaces {
		if strings.HasPrefix(namespace, prefix) || slices.Contains(c.Policy.NamespaceExceptions, namespace) {
			continue
		}

		field := yamlfile.Item("namespaces", i)
		if c.skipIfInvalid(c.Addon.File, field) {
			continue
		}
		c.report(c.Addon.Origin, field,
			"the namespace %s does not begin with %s; list it in policy.namespaceExceptions, or rename it "+
				"if it is not released yet. Renaming a released one deletes it from every cluster, with all that is in it",
			namespace, prefix)
	}
}
