package checks

import (
	"slices"
	"strings"

	"scoper/internal/bundles"
)

func init() {
	register(Rule{Name: "csv-permissions", Alias: "AM0012", Group: CSV, judge: csvPermissions,
		Summary: "The newest CSV asks for no wildcard API group, for wildcard resources only in its own groups, and for cluster-wide Secrets and ConfigMaps only by name"})
}

func csvPermissions(a *audit) {
	head, ok := a.headWorkload()
	if !ok {
		return
	}
	for _, p := range head.Workload.Permissions {
		foreign := slices.DeleteFunc(slices.Clone(p.APIGroups), func(group string) bool { return slices.Contains(head.Workload.OwnedGroups, group) })
		switch confidential := confidentialResources(p); {
		case slices.Contains(p.APIGroups, "*"):
			a.bundleFault(head, head.CSV, p.Field, "an RBAC rule grants %s in every API group; name the groups", few(p.Resources))
		case slices.Contains(p.Resources, "*") && len(foreign) > 0:
			a.bundleFault(head, head.CSV, p.Field, "an RBAC rule grants every resource of the API groups %q, which the operator does not own; name the resources", foreign)
		case len(confidential) > 0:
			a.bundleFault(head, head.CSV, p.Field, "an RBAC rule grants all %s of the cluster; add resourceNames, or move it to permissions", strings.Join(confidential, " and "))
		}
	}
}

func confidentialResources(p bundles.Permission) []string {
	if !p.ClusterWide || p.Named || !slices.Contains(p.APIGroups, "") {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Resources), func(r string) bool { return r != "secrets" && r != "configmaps" })
}
