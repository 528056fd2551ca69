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
	"scoper/internal/fleet/status"
	"scoper/internal/kinds"
	"scoper/internal/output/explain"
)

type removeOptions struct {
	head        string
	environment string
	shards      []string
	confirm     []string
	apply       bool
}

func (a *app) removeCommand() *cobra.Command {
	var o removeOptions

	cmd := &cobra.Command{
		Use:   "remove ID --environment ENV",
		Short: "Uninstall an addon that was deleted from git",
		Long: `Delete from the shards what scoper has deployed for the addon with this id. Hive
then uninstalls it from every cluster, with its namespaces and everything in them.
Without --apply, this only shows what it would do.

It refuses an addon that is still in git. It takes the shards in the order of
their waves, and stops at the first failure.`,
		Example: `  scoper remove ember --environment stage
  scoper remove ember --environment stage --shard hive-a --apply`,
		Args: exactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.remove(cmd.Context(), o, args[0])
		},
	}

	addHeadFlag(cmd, &o.head)

	flags := cmd.Flags()
	flags.StringVar(&o.environment, "environment", "", "remove it from the environment `ENV` (required)")
	flags.StringSliceVar(&o.shards, "shard", nil, "only the shard `NAME`; may be repeated")
	flags.BoolVar(&o.apply, "apply", false, "really remove it")
	flags.StringSliceVar(&o.confirm, "confirm", nil,
		"go on though the deployed `COMMIT` is not in head's history, as after a force push")

	return cmd
}

func (a *app) remove(ctx context.Context, o removeOptions, id string) error {
	if o.environment == "" {
		return errors.New("remove needs --environment")
	}

	tree, err := a.loadHeadForShards(ctx, o.head, []string{o.environment})
	if err != nil {
		return err
	}

	environment := tree.Config.Environments[o.environment]

	shards, err := o.chooseShards(environment.Shards)
	if err != nil {
		return err
	}

	options := a.dryRunOptions(tree)
	options.Apply = o.apply
	options.Confirm.Commits = o.confirm

	repository := kinds.DeployRepository(tree, options, o.environment)

	for _, shard := range shards {
		site := rollout.SiteOf(o.environment, environment, shard, nil)

		job := kinds.ShardJob(options, site, id)
		job.Timeout = environment.Timeouts.ForDeploy()
		job.LeaseWait = environment.Timeouts.ForLease()
		job.Progress = func(format string, args ...any) {
			a.warnf("%s: %s", shard.Name, fmt.Sprintf(format, args...))
		}

		if err := a.removeFromShard(ctx, job, repository); err != nil {
			return err
		}
	}

	return nil
}

// chooseShards returns the shards that --shard names, or all, in the order of their waves.
func (o removeOptions) chooseShards(all []config.Shard) ([]config.Shard, error) {
	var known []string
	var chosen []config.Shard

	for _, shard := range all {
		known = append(known, shard.Name)
		if isKept(shard.Name, o.shards) {
			chosen = append(chosen, shard)
		}
	}

	for _, name := range o.shards {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%s has no shard %q%s", o.environment, name, finding.DidYouMean(name, known))
		}
	}

	slices.SortStableFunc(chosen, func(a, b config.Shard) int {
		return cmp.Compare(a.WaveNumber(), b.WaveNumber())
	})

	return chosen, nil
}

// removeFromShard removes the job's addon, unless the shard is paused, and prints what
// happened. It returns errFailed if the removal failed.
func (a *app) removeFromShard(ctx context.Context, job rollout.Job, repository deploy.Repository) error {
	if job.Shard.Paused {
		return a.print(job.Shard.Name + ": skipped, as the shard is paused\n")
	}

	report, removeErr := deploy.Remove(ctx, job, repository)

	text := a.style().Details("", report.Text(removeErr))
	if removeErr == nil {
		return a.print(text + a.style().Message(job.Shard.Name+": "+finding.Printable(report.Summary)))
	}

	failure := explain.Failure{
		Names: []string{"removing " + job.Addon + " from " + job.Shard.Name},
		Cause: removeErr.Error(),
		Next:  explain.TryAgain,
	}
	if refusal, isRefused := errors.AsType[*rollout.Refusal](removeErr); isRefused {
		failure.Next = status.NextAfter(refusal.Reason)
	}

	if err := a.print(text + a.style().Failures([]explain.Failure{failure})); err != nil {
		return err
	}

	return errFailed
}
