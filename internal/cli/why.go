package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"scoper/internal/affected"
	"scoper/internal/finding"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/snapshot"
)

func (a *app) whyCommand() *cobra.Command {
	var s selection

	cmd := &cobra.Command{
		Use:   "why TARGET|ADDON",
		Short: "Explain why a target is affected or skipped",
		Long: `Show how a changed line leads to a target. For a target that is skipped, show the
files that it reads. Name a target, the start of several ids, or an addon's folder.`,
		Example: `  scoper why render/delta/stage
  scoper why ember --base main`,
		Args: exactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.why(cmd.Context(), s, args[0])
		},
	}

	addSelectionFlags(cmd, &s)

	return cmd
}

func (a *app) why(ctx context.Context, s selection, name string) error {
	plan, err := a.makePlan(ctx, s)
	if err != nil {
		return err
	}

	targets, err := targetsToExplain(plan, strings.TrimSuffix(name, "/"))
	if err != nil {
		return err
	}

	return a.print(a.style().Why(plan, targets))
}

// targetsToExplain returns the targets that a name stands for, on head or removed.
// The name is an addon's folder, a target's id, or the start of several ids.
func targetsToExplain(plan *affected.Plan, name string) ([]graph.Target, error) {
	tree := plan.Tree

	// It is no error that head lacks the name, if the change removes it.
	onHead, notOnHead := targetsOnHead(tree, name)

	targets := slices.Concat(onHead, removedTargets(plan, name))
	if len(targets) > 0 {
		slices.SortFunc(targets, graph.Compare)

		return slices.CompactFunc(targets, func(a, b graph.Target) bool { return a.ID == b.ID }), nil
	}

	looksLikeID := strings.Contains(name, "/")
	if looksLikeID {
		return nil, notOnHead
	}

	return nil, fmt.Errorf("%s has no addon folder named %q with any target%s",
		tree.Config.AddonsDir, name, finding.DidYouMean(name, tree.Folders()))
}

// targetsOnHead takes a name for an addon's folder if that has targets, and else for an id.
func targetsOnHead(head *load.Tree, name string) ([]graph.Target, error) {
	if head.HasFolder(name) {
		if targets := head.TargetsOf(name, head.Finders...); len(targets) > 0 {
			return targets, nil
		}
	}

	return head.Named([]string{name})
}

// removedTargets returns the targets of a name that only the base has, and those about a removed addon.
func removedTargets(plan *affected.Plan, name string) []graph.Target {
	var removed []graph.Target

	for _, s := range plan.Targets {
		if s.After != nil && !s.After.AboutRemoved {
			continue
		}

		if s.Addon == name || snapshot.Within(string(s.ID), name) {
			removed = append(removed, s.Target())
		}
	}

	return removed
}
