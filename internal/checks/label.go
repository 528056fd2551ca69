package checks

import (
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(Rule{
		Name:    "label",
		Alias:   "AM0002",
		Summary: "label is api.openshift.com/addon- and then the id",
		check:   checkLabel,
	})
}

func checkLabel(c *checker) {
	const field = "label"
	if c.skipIfInvalid(c.Addon.File, "id") {
		return
	}

	// A label whose only problem is its format is still checked, since this rule
	// can say what the right one is.
	hasOtherErrors := slices.ContainsFunc(c.Addon.Errors(field), func(f finding.Finding) bool {
		return f.Check != yamlfile.RuleFormat
	})
	if hasOtherErrors && c.skipIfInvalid(c.Addon.File, field) {
		return
	}

	// An id with capitals is for kubernetes-names to report.
	want := "api.openshift.com/addon-" + strings.ToLower(c.metadata.ID)
	if c.metadata.Label != want {
		c.report(c.Addon.Origin, field, "label is %s, and must follow the id; for a new addon, write %s. "+
			"If it is released, that change would uninstall it from every cluster, so waive this rule instead",
			yamlfile.Quote(c.metadata.Label), want)
	}
}
