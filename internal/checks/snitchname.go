package checks

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/finding"
)

func init() {
	register(Rule{Name: "snitch-name", Alias: "AM0006", judge: snitchName,
		Summary: "Every snitch, also in extra resources, has a snitchNamePostFix that does not begin with hive-"})
}

// reservedPostFix begins the snitches of the clusters themselves.
const reservedPostFix = "hive-"

func snitchName(a *audit) {
	const field = "deadmanssnitch.snitchNamePostFix"
	if snitch := a.meta.DeadMansSnitch; snitch != nil && a.has(field) {
		if strings.HasPrefix(snitch.SnitchNamePostFix, reservedPostFix) {
			a.fault(a.Addon.Origin, field, "snitchNamePostFix is %s, and %s is kept for the clusters' own snitches; choose another", snitch.SnitchNamePostFix, reservedPostFix)
		} else if snitch.SnitchNamePostFix == "" && a.has("id") && strings.HasPrefix(a.meta.ID, reservedPostFix) {
			a.fault(a.Addon.Origin, field, "snitchNamePostFix defaults to the id, and %s is kept for the clusters' own snitches; set another", reservedPostFix)
		}
	}
	for _, extra := range a.Addon.Extras {
		if !a.sound(extra.File) {
			continue
		}
		for _, resource := range extra.Objects {
			postFix, _, _ := unstructured.NestedString(resource.Object, "spec", "snitchNamePostFix")
			if resource.Object["kind"] == "DeadmansSnitchIntegration" && (postFix == "" || strings.HasPrefix(postFix, reservedPostFix)) {
				a.findings = append(a.findings, finding.Errorf(a.rule.Name, extra.Path, resource.Line,
					"spec.snitchNamePostFix is %q, which is kept for the clusters' own snitches; set one that does not begin with %s", postFix, reservedPostFix))
			}
		}
	}
}
