package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/fleet/deploy"
	"scoper/internal/fleet/rollout"
	"scoper/internal/kinds"
)

func init() { commands = append(commands, (*app).removeCommand) }

type removeOptions struct {
	selection
	environment     string
	shards, confirm []string
	apply           bool
}

func (a *app) removeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "remove ID --environment ENV",
		Short: "Uninstall an addon that git no longer has",
		Long: `Delete from the shards what scoper has applied for the addon with this id. Hive then
uninstalls it from every cluster, with its namespaces and all that is in them.

An id that head still renders is refused. Shards go in the order of their waves,
and the first failure stops the rest. Without --apply this is a dry run.`,
		Example: `  scoper remove ember --environment stage
  scoper remove ember --environment stage --shard hive-a --apply`,
		Args: takes(1),
	}
	var o removeOptions
	o.headFlag(cmd)
	flags := cmd.Flags()
	flags.StringVar(&o.environment, "environment", "", "the environment `ENV`")
	flags.StringSliceVar(&o.shards, "shard", nil, "only the shard `NAME`; may be repeated")
	flags.BoolVar(&o.apply, "apply", false, "really delete")
	flags.StringSliceVar(&o.confirm, "confirm", nil, "accept that head does not descend from the deployed `COMMIT`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return a.remove(cmd.Context(), &o, args[0]) }
	return cmd
}

func (a *app) remove(ctx context.Context, o *removeOptions, id string) error {
	if o.environment == "" {
		return errors.New("remove needs --environment")
	}
	tree, err := a.fleetTree(ctx, o.head, []string{o.environment})
	if err != nil {
		return err
	}
	environment := tree.Config.Environments[o.environment]
	shards, err := o.choose(environment.Shards)
	if err != nil {
		return err
	}
	options := a.runOptions(tree)
	options.Apply = o.apply
	options.Confirm.Commits = o.confirm
	repository := kinds.DeployRepository(tree, options, o.environment)
	for _, shard := range shards {
		job := kinds.ShardJob(options, rollout.SiteOf(o.environment, environment, shard, nil), id)
		job.Progress = func(format string, args ...any) {
			a.warnf("%s: %s", shard.Name, fmt.Sprintf(format, args...))
		}
		job.Timeout, job.LeaseWait = environment.Timeouts.ForDeploy(), environment.Timeouts.ForLease()
		if err := a.removeFrom(ctx, repository, job); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) removeFrom(ctx context.Context, repository deploy.Repository, job rollout.Job) error {
	if job.Shard.Paused {
		return a.print(job.Shard.Name + ": skipped, as the shard is paused\n")
	}
	report, failure := deploy.Remove(ctx, job, repository)
	verdict := report.Summary
	if failure != nil {
		verdict = "failed: " + failure.Error()
	}
	if err := a.print(report.Text(failure) + job.Shard.Name + ": " + finding.Printable(verdict) + "\n"); err != nil || failure == nil {
		return err
	}
	return errFailed
}

// choose returns the shards that --shard names, or all, in the order of their waves.
func (o *removeOptions) choose(all []config.Shard) ([]config.Shard, error) {
	var names []string
	var chosen []config.Shard
	for _, shard := range all {
		if names = append(names, shard.Name); len(o.shards) == 0 || slices.Contains(o.shards, shard.Name) {
			chosen = append(chosen, shard)
		}
	}
	for _, name := range o.shards {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%s has no shard %q%s", o.environment, name, finding.DidYouMean(name, names))
		}
	}
	slices.SortStableFunc(chosen, func(a, b config.Shard) int { return cmp.Compare(a.WaveNumber(), b.WaveNumber()) })
	return chosen, nil
}
