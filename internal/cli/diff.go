package cli

import (
	"context"

	"github.com/spf13/cobra"

	"scoper/internal/output/diff"
)

func (a *app) diffCommand() *cobra.Command {
	var s selection

	cmd := &cobra.Command{
		Use:   "diff",
		Short: "Show what a change does to clusters, OCM and upgrade graphs",
		Long: `Show how a change alters the SelectorSyncSets, what OCM gets, and the upgrade
graphs, as a unified diff. Secrets are hidden. Both sides come from git: no
registry, OCM or shard is contacted.

The diff is coloured on a terminal, unless NO_COLOR is set.`,
		Example: `  scoper diff                    # my work against the default branch
  scoper diff --base v1.4 --head HEAD --environment production`,
		Args: exactArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.diff(cmd.Context(), s)
		},
	}

	addSelectionFlags(cmd, &s)

	return cmd
}

func (a *app) diff(ctx context.Context, s selection) error {
	plan, err := a.makePlan(ctx, s)
	if err != nil {
		return err
	}
	a.warnOfFallback(plan)

	// An interruption, or a file that git could not read, would look like a mistake in an addon.
	diffs := diff.OfPlan(ctx, plan)
	if err := plan.Tree.Err(); err != nil {
		return err
	}

	if len(diffs) == 0 {
		a.warnf("%s", diff.WhyNone(plan))
	}

	return a.print(a.style().Diffs(diffs))
}
