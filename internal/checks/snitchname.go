package checks

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/addon"
)

func init() {
	register(Rule{
		Name:    "snitch-name",
		Alias:   "AM0006",
		Summary: "Every snitch, also in extra resources, has a snitchNamePostFix that does not begin with hive-",
		check:   checkSnitchNames,
	})
}

// snitchKind is the kind of object that sets up a snitch: an alert of Dead Man's
// Snitch, which fires when a cluster stops reporting.
const snitchKind = "DeadmansSnitchIntegration"

// reservedPostFix begins the snitchNamePostFix of the clusters' own snitches.
const reservedPostFix = "hive-"

func checkSnitchNames(c *checker) {
	checkMetadataSnitch(c)

	for _, extra := range c.Addon.Extras {
		if c.skipIfInvalid(extra.File) {
			continue
		}
		for _, resource := range extra.Objects {
			if resource.Object["kind"] == snitchKind {
				checkExtraSnitch(c, extra.Path, resource)
			}
		}
	}
}

// checkMetadataSnitch checks the snitch in addon.yaml, if there is one.
func checkMetadataSnitch(c *checker) {
	const field = "deadmanssnitch.snitchNamePostFix"
	snitch := c.metadata.DeadMansSnitch
	if snitch == nil {
		return
	}
	if c.skipIfInvalid(c.Addon.File, field) {
		return
	}

	if postFix := snitch.SnitchNamePostFix; postFix != "" {
		if strings.HasPrefix(postFix, reservedPostFix) {
			c.report(c.Addon.Origin, field,
				"snitchNamePostFix is %s, and %s is kept for the clusters' own snitches; choose another",
				postFix, reservedPostFix)
		}
		return
	}

	if c.skipIfInvalid(c.Addon.File, "id") {
		return
	}
	if strings.HasPrefix(c.metadata.ID, reservedPostFix) {
		c.report(c.Addon.Origin, field,
			"snitchNamePostFix defaults to the id, and %s is kept for the clusters' own snitches; set another",
			reservedPostFix)
	}
}

// checkExtraSnitch checks a snitch in the extra resource at path. There the
// postfix has no default, and an empty one is reserved too.
func checkExtraSnitch(c *checker, path string, resource addon.Resource) {
	postFix, _, _ := unstructured.NestedString(resource.Object, "spec", "snitchNamePostFix")
	if postFix == "" || strings.HasPrefix(postFix, reservedPostFix) {
		c.reportLine(path, resource.Line,
			"spec.snitchNamePostFix is %q, which is kept for the clusters' own snitches; "+
				"set one that does not begin with %s",
			postFix, reservedPostFix)
	}
}
