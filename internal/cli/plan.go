package cli

import (
	"context"

	"github.com/spf13/cobra"

	"scoper/internal/output/diagram"
)

type planOptions struct {
	selection
	format string
}

func (a *app) planCommand() *cobra.Command {
	var o planOptions

	cmd := &cobra.Command{
		Use:   "plan",
		Short: "Show the targets that a change affects, and why",
		Long: `Show the targets that a change affects, each with the changed file and fields,
and count those that are skipped. Nothing is run.

A target is marked + if it is added, ~ if modified, > if renamed and - if removed.`,
		Example: `  scoper plan                    # my work against the default branch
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
