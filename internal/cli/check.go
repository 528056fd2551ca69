package cli

import (
	"github.com/spf13/cobra"

	"scoper/internal/run"
	"scoper/internal/target"
)

func init() { commands = append(commands, (*app).checkCommand) }

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "check",
		Short:   "Judge the affected addons by every rule",
		Example: "  scoper check --offline",
		Args:    takes(0),
	}
	var s selection
	s.flags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx := cmd.Context()
		plan, err := a.plan(ctx, &s)
		if err != nil {
			return err
		}
		a.warnOfFallback(plan)
		results, err := a.perform(ctx, run.Runner{Run: a.newRun(ctx, plan.Tree)}, plan.Tree, plan.Runnable(target.Check, target.Unique))
		if err != nil {
			return err
		}
		if err := a.print(a.style().Results(results)); err != nil || !run.AnyBad(results) {
			return err
		}
		return errFailed
	}
	return cmd
}
