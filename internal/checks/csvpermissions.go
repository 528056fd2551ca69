package checks

import (
	"slices"
	"strings"

	"scoper/internal/bundles"
)

func init() {
	register(Rule{
		Name:  "csv-permissions",
		Alias: "AM0012",
		Group: CSV,
		Summary: "The newest CSV asks for no wildcard API group, for wildcard resources only in its own groups, " +
			"and for cluster-wide Secrets and ConfigMaps only by name",
		check: checkCSVPermissions,
	})
}

// Special values in an RBAC rule.
const (
	rbacWildcard = "*"
	coreAPIGroup = ""
)

// checkCSVPermissions gives at most one finding for each RBAC rule.
func checkCSVPermissions(c *checker) {
	newest, ok := c.newestBundleWithWorkload()
	if !ok {
		return
	}

	for _, permission := range newest.Workload.Permissions {
		unowned := unownedGroups(permission, newest.Workload.OwnedGroups)
		confidential := exposedConfidentialResources(permission)

		switch {
		case slices.Contains(permission.APIGroups, rbacWildcard):
			// The reach is a value, so that a baseline of a narrower grant does not excuse this one.
			c.reportInBundle(newest, newest.CSV, permission.Field,
				"an RBAC rule grants %s in %s; name the groups",
				shortList(permission.Resources), "every API group")
		case slices.Contains(permission.Resources, rbacWildcard) && len(unowned) > 0:
			c.reportInBundle(newest, newest.CSV, permission.Field,
				"an RBAC rule grants every resource of the API groups %s, which the operator does not own; "+
					"name the resources",
				quotedList(unowned))
		case len(confidential) > 0:
			c.reportInBundle(newest, newest.CSV, permission.Field,
				"an RBAC rule grants all %s of the cluster; add resourceNames, or move it to permissions",
				strings.Join(confidential, " and "))
		}
	}
}

// unownedGroups lists the API groups of an RBAC rule that are not among the owned ones.
func unownedGroups(permission bundles.Permission, owned []string) []string {
	var unowned []string
	for _, group := range permission.APIGroups {
		if !slices.Contains(owned, group) {
			unowned = append(unowned, group)
		}
	}
	return unowned
}

// exposedConfidentialResources lists which of secrets and configmaps an RBAC rule
// grants throughout the cluster, without resourceNames.
func exposedConfidentialResources(permission bundles.Permission) []string {
	isUnrestricted := permission.ClusterWide && !permission.Named
	if !isUnrestricted || !slices.Contains(permission.APIGroups, coreAPIGroup) {
		return nil
	}

	var confidential []string
	for _, resource := range permission.Resources {
		if resource == "secrets" || resource == "configmaps" {
			confidential = append(confidential, resource)
		}
	}
	return confidential
}

// quotedList quotes each name, since that of the core API group is empty.
func quotedList(names []string) string {
	return `"` + strings.Join(names, `", "`) + `"`
}
