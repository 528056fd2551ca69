package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"scoper/internal/affected"
	"scoper/internal/finding"
	"scoper/internal/graph"
	"scoper/internal/snapshot"
)

func init() { commands = append(commands, (*app).whyCommand) }

func (a *app) whyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "why TARGET|ADDON",
		Short: "Show the chain from a changed line to a target, or why it is skipped",
		Example: `  scoper why render/delta/stage
  scoper why ember --base main`,
		Args: takes(1),
	}
	var s selection
	s.flags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		plan, err := a.plan(cmd.Context(), &s)
		if err != nil {
			return err
		}
		targets, err := asked(plan, strings.TrimSuffix(args[0], "/"))
		if err != nil {
			return err
		}
		return a.print(a.style().Why(plan, targets))
	}
	return cmd
}

// asked returns the targets of a name, on head or removed.
func asked(plan *affected.Plan, name string) ([]graph.Target, error) {
	tree := plan.Tree
	var targets []graph.Target
	if slices.Contains(tree.Folders(), name) {
		targets = tree.TargetsOf(name, tree.Finders...)
	}
	var err error
	if len(targets) == 0 {
		targets, err = tree.Named([]string{name})
	}
	for _, s := range plan.Targets {
		if s.After == nil && (s.Addon == name || snapshot.Within(string(s.ID), name)) {
			targets = append(targets, *s.Before)
		}
	}
	if len(targets) > 0 {
		slices.SortFunc(targets, graph.Compare)
		return targets, nil
	}
	if !strings.Contains(name, "/") {
		err = fmt.Errorf("%s has no addon folder named %q with any target%s", tree.Config.AddonsDir, name, finding.DidYouMean(name, tree.Folders()))
	}
	return nil, err
}
