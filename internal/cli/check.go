package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"scoper/internal/checks"
	"scoper/internal/kinds"
	"scoper/internal/output/report"
	"scoper/internal/run"
)

type checkOptions struct {
	selection
	format string
	list   bool
}

func (a *app) checkCommand() *cobra.Command {
	var o checkOptions

	cmd := &cobra.Command{
		Use:   "check",
		Short: "Validate the affected addons",
		Long: `Validate the affected addons, and print every error and warning. Only errors
fail. A rule that cannot run, as when it needs the network, is listed as skipped.
To validate bundles and indexes too, use ` + "`scoper run`" + `.

The sku rule signs in to OCM with OCM_CLIENT_ID and OCM_CLIENT_SECRET, or with
OCM_TOKEN. Registries get the credentials of docker login or podman login.`,
		Example: `  scoper check --offline         # the addons that my change affects
  scoper check --all --addon-name ember -o json
  scoper check --list`,
		Args: exactArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.check(cmd.Context(), o)
		},
	}

	addSelectionFlags(cmd, &o.selection)
	addFormatFlag(cmd, &o.format, formatText, formatJSON, formatJUnit, formatCodeQuality)
	cmd.Flags().BoolVar(&o.list, "list", false, "only list the rules")

	return cmd
}

func (a *app) check(ctx context.Context, o checkOptions) error {
	if o.list {
		return a.printRules(o.format)
	}

	plan, err := a.makePlan(ctx, o.selection)
	if err != nil {
		return err
	}
	a.warnOfFallback(plan)

	results, err := a.perform(ctx, a.newRunner(plan.Tree), plan.Runnable(kinds.Check, kinds.Unique))
	if err != nil {
		return err
	}

	if err := a.printFindings(results, o.format, plan.IsWhole()); err != nil {
		return err
	}
	if run.AnyFailsRun(results) {
		return errFailed
	}

	return nil
}

func (a *app) printFindings(results []run.Result, format string, isWhole bool) error {
	switch format {
	case formatJSON:
		return a.printJSON(report.FindingsOf(results))
	case formatJUnit:
		return a.printEncoded(report.JUnit(results))
	case formatCodeQuality:
		return a.printEncoded(report.CodeQuality(results))
	default:
		return a.print(a.style().Findings(results, isWhole))
	}
}

// ruleList is what `check --list -o json` prints.
type ruleList struct {
	Version int           `json:"version"`
	Rules   []checks.Rule `json:"rules"`
}

func (a *app) printRules(format string) error {
	switch format {
	case formatText:
		return a.print(a.style().Rules(checks.Rules()))
	case formatJSON:
		return a.printJSON(ruleList{Version: 1, Rules: checks.Rules()})
	default:
		return fmt.Errorf("--list prints text or json, and not %s", format)
	}
}
