package terminal

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"scoper/internal/checks"
)

// Rules shows a table with a row for each rule.
func Rules(rules []checks.Rule) string {
	const padding = 2

	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, padding, ' ', 0)
	fmt.Fprintln(table, "RULE\tALIAS\tREADS\tSEVERITY\tREQUIRES")

	for _, rule := range rules {
		alias := cmp.Or(rule.Alias, "-")

		summary := rule.Summary
		if len(rule.Policy) > 0 {
			summary += " (policy: " + strings.Join(rule.Policy, ", ") + ")"
		}

		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", rule.Name, alias, rule.Group, rule.Severity, summary)
	}

	_ = table.Flush() // writing to a Builder cannot fail

	return out.String()
}
