package checks

import (
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{Name: "label", Alias: "AM0002", judge: label,
		Summary: "label is api.openshift.com/addon- and then the id"})
}

func label(a *audit) {
	const field = "label"
	// A label in the wrong format is judged too, since this rule knows the right one.
	isText := !slices.ContainsFunc(a.Addon.Errors(field), func(f finding.Finding) bool { return f.Check != yamlfile.RuleFormat })
	if !a.has("id") || !isText && !a.has(field) {
		return
	}
	// An id with capitals is for kubernetes-names to report.
	if want := "api.openshift.com/addon-" + strings.ToLower(a.meta.ID); a.meta.Label != want {
		a.fault(a.Addon.Origin, field, "label is %s, and must follow the id; write %s", yamlfile.Quote(a.meta.Label), want)
	}
}
