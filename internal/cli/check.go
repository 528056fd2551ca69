package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"scoper/internal/checks"
	"scoper/internal/kinds"
	"scoper/internal/output/report"
	"scoper/internal/run"
)

func init() { commands = append(commands, (*app).checkCommand) }

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Judge the affected addons by every rule",
		Long: `Perform the affected check and unique targets, and print all their findings. Only errors
fail. A rule that cannot be judged is listed as skipped. Bundles and indexes are judged
by their own targets, in scoper run.

The sku rule signs in with OCM_CLIENT_ID and OCM_CLIENT_SECRET, or with OCM_TOKEN.
Registries get the credentials of docker login or podman login.`,
		Example: `  scoper check --offline
  scoper check --all --addon-name ember -o json
  scoper check --list`,
		Args: takes(0),
	}
	var s selection
	s.flags(cmd)
	format := outputFlag(cmd, "text", "json", "junit", "codequality")
	list := cmd.Flags().Bool("list", false, "show the rules, and judge nothing")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *list {
			return a.listRules(*format)
		}
		return a.check(cmd.Context(), &s, *format)
	}
	return cmd
}

func (a *app) check(ctx context.Context, s *selection, format string) error {
	plan, err := a.plan(ctx, s)
	if err != nil {
		return err
	}
	a.warnOfFallback(plan)
	results, err := a.perform(ctx, run.Runner{Run: a.newRun(plan.Tree)}, plan.Tree, plan.Runnable(kinds.Check, kinds.Unique))
	if err != nil {
		return err
	}
	if err := a.printFindings(format, results); err != nil || !run.AnyBad(results) {
		return err
	}
	return errFailed
}

func (a *app) printFindings(format string, results []run.Result) error {
	encode := report.CodeQuality
	switch format {
	case "text":
		return a.print(a.style().Findings(report.FindingsOf(results)))
	case "json":
		return a.printJSON(report.FindingsOf(results))
	case "junit":
		encode = report.JUnit
	}
	data, err := encode(results)
	if err != nil {
		return err
	}
	return a.print(string(data))
}

func (a *app) listRules(format string) error {
	if format == "json" {
		return a.printJSON(struct {
			Version int           `json:"version"`
			Rules   []checks.Rule `json:"rules"`
		}{1, checks.Rules()})
	} else if format != "text" {
		return fmt.Errorf("--list prints text or json, and not %s", format)
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RULE\tALIAS\tREADS\tSEVERITY\tREQUIRES")
	for _, rule := range checks.Rules() {
		summary := rule.Summary
		if len(rule.Policy) > 0 {
			summary += " (policy: " + strings.Join(rule.Policy, ", ") + ")"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", rule.Name, cmp.Or(rule.Alias, "-"), rule.Group, rule.Severity, summary)
	}
	return table.Flush()
}
