package checks

import (
	"slices"
	"strings"

	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{Name: "namespaces", Alias: "AM0008", Policy: []string{"namespacePrefix", "namespaceExceptions"}, judge: namespaces,
		Summary: "targetNamespace is among namespaces, and each of those has the site's prefix"})
}

// loggingNamespace is on every cluster already, so an addon may use it without creating it.
const loggingNamespace = "openshift-logging"

func namespaces(a *audit) {
	target, prefix := a.meta.TargetNamespace, a.Policy.NamespacePrefix
	if a.has("targetNamespace", "namespaces") && target != loggingNamespace && !slices.Contains(a.meta.Namespaces, target) {
		a.fault(a.Addon.Origin, "targetNamespace", "targetNamespace %s is not in namespaces, so nothing creates it; add it there, or name one that is", target)
	}
	for i, name := range a.meta.Namespaces {
		if strings.HasPrefix(name, prefix) || slices.Contains(a.Policy.NamespaceExceptions, name) {
			continue
		}
		if field := yamlfile.Item("namespaces", i); a.has(field) {
			a.fault(a.Addon.Origin, field, "the namespace %s does not begin with %s; rename it, or list it in policy.namespaceExceptions", name, prefix)
		}
	}
}
