package cli

import (
	"context"

	"github.com/spf13/cobra"

	"scoper/internal/output/diagram"
)

func init() { commands = append(commands, (*app).planCommand) }

type planOptions struct {
	selection
	format string
}

func (a *app) planCommand() *cobra.Command {
	var o planOptions

	cmd := &cobra.Command{
		Use:   "plan",
		Short: "Show what a change affects, why, and how much is skipped",
		Long: `Show the targets whose inputs differ between the base and head, each with the changed
file and fields. + is added, ~ modified and - removed. Nothing is run.`,
		Example: `  scoper plan                                  # uncommitted work against the default branch
  scoper plan --base v1.4 --head HEAD -o json`,
		Args: exactArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.plan(cmd.Context(), o)
		},
	}

	addSelectionFlags(cmd, &o.selection)
	addFormatFlag(cmd, &o.format, formatText, formatJSON, formatMermaid, formatDOT)

	return cmd
}

func (a *app) plan(ctx context.Context, o planOptions) error {
	plan, err := a.makePlan(ctx, o.selection)
	if err != nil {
		return err
	}

	switch o.format {
	case formatText:
		return a.print(a.style().Plan(plan))
	case formatJSON:
		return a.printJSON(plan)
	default:
		a.warnOfFallback(plan)

		return a.printDiagram(diagram.OfPlan(plan), o.format)
	}
}
