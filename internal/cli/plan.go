package cli

import (
	"github.com/spf13/cobra"

	"scoper/internal/affected"
	"scoper/internal/output/report"
)

func init() { commands = append(commands, (*app).planCommand) }

func (a *app) planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan",
		Short: "Show what a change affects, why, and how much is skipped",
		Long: `Show the targets whose inputs differ between the base and head, each with the changed
file and fields. + is added, ~ modified and - removed. Nothing is run.`,
		Example: `  scoper plan                                  # uncommitted work against the default branch
  scoper plan --base v1.4 --head HEAD -o json`,
		Args: takes(0),
	}
	var s selection
	s.flags(cmd)
	format := outputFlag(cmd, "text", "json", "mermaid", "dot")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		plan, err := a.plan(cmd.Context(), &s)
		switch {
		case err != nil:
			return err
		case *format == "text":
			return a.print(a.style().Plan(plan))
		case *format == "json":
			return a.printJSON(plan)
		}
		a.warnOfFallback(plan)
		return a.printDiagram(*format, report.PlanDiagram(plan))
	}
	return cmd
}

// warnOfFallback is for commands whose output does not say it.
func (a *app) warnOfFallback(plan *affected.Plan) {
	if plan.Fallback != "" {
		a.warnf("everything is selected: %s", plan.Fallback)
	}
}
