package cli

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"scoper/internal/client/gitlab"
	"scoper/internal/fleet/deploy"
	"scoper/internal/fleet/reconcile"
	"scoper/internal/fleet/rollout"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/memo"
)

type reconcileOptions struct {
	head         string
	environments []string
	apply        bool

	every      time.Duration
	listen     string
	repository string
	branch     string
}

func (a *app) reconcileCommand() *cobra.Command {
	var o reconcileOptions

	cmd := &cobra.Command{
		Use:   "reconcile",
		Short: "Finish the deploys and migrations that had to wait",
		Long: `Take every addon on every shard as far as it can go now. This continues the deploys
that are under way, rolls back unhealthy releases, migrates as far as upTo allows,
and records health. It never confirms a destructive change. Without --apply, it
only shows what it would do.

It makes one pass, and exits 1 if a shard cannot be read. With --every it keeps
running, and follows the default branch in its own clone. The token for that comes
from ` + gitTokenVariable + `.`,
		Example: `  scoper reconcile
  scoper reconcile --apply --environment stage
  scoper reconcile --apply --every 1m --listen :8080 \
    --repository https://gitlab.example.com/fleet/addons.git`,
		Args: exactArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.reconcile(cmd.Context(), o)
		},
	}

	addHeadFlag(cmd, &o.head)

	flags := cmd.Flags()
	flags.Var((*nameList)(&o.environments), "environment", "only the environment `NAME`; may be repeated")
	flags.BoolVar(&o.apply, "apply", false, "really change shards")
	flags.DurationVar(&o.every, "every", 0, "keep running, and wait for `DURATION` between passes")
	flags.StringVar(&o.listen, "listen", "", "with --every, serve probes, metrics and the status page at `ADDRESS`")
	flags.StringVar(&o.repository, "repository", "",
		"with --every, clone `URL` (default: this checkout's remote, or the checkout itself)")
	flags.StringVar(&o.branch, "branch", "", "with --every, follow the branch `NAME` (default: the repository's default branch)")

	return cmd
}

func (a *app) reconcile(ctx context.Context, o reconcileOptions) error {
	isService := o.every != 0
	isUnmerged := a.job.Kind == gitlab.Tag || a.job.Branch != "" && a.job.Branch != a.job.DefaultBranch

	switch {
	case a.offline:
		return errOffline
	case a.job.InMergeRequest():
		return errors.New("no shard is contacted from a merge request")
	case isUnmerged && o.apply && !isService:
		return errors.New("only the default branch may say how far a migration goes; run --apply in its pipeline")
	case o.every < 0:
		return errors.New("--every must not be negative")
	case !isService && (o.listen != "" || o.repository != "" || o.branch != ""):
		return errors.New("--listen, --repository and --branch need --every")
	case isService && o.head != "":
		return errors.New("--every follows a branch, and so takes no --head; name another with --branch")
	case isService:
		return a.reconcileForever(ctx, o)
	}

	return a.reconcileOnce(ctx, o)
}

func (a *app) reconcileOnce(ctx context.Context, o reconcileOptions) error {
	head, err := a.loadReconcileHead(ctx, o.head, o.environments)
	if err != nil {
		return err
	}
	if o.apply && head.Commit == "" {
		return errors.New("--apply needs a commit; commit your changes, or name one with --head")
	}

	pass := reconcile.Pass{Head: head, Shards: new(rollout.Kubeconfig), Apply: o.apply, Holder: a.reconcilerName()}
	report := pass.Run(ctx)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}

	if err := a.print(a.style().Message(strings.Join(append(report.Lines(), report.Totals()), "\n"))); err != nil {
		return err
	}
	if report.Failed() {
		return errFailed
	}

	return nil
}

// reconcilerName tells people who holds a lease.
func (a *app) reconcilerName() string {
	if a.job.URL != "" {
		return "reconciler in " + a.job.URL
	}

	host, _ := os.Hostname()

	return "reconciler on " + host
}

// loadReconcileHead returns what a revision wants in the named environments, or in all.
func (a *app) loadReconcileHead(ctx context.Context, ref string, environments []string) (reconcile.Head, error) {
	tree, err := a.loadHeadForShards(ctx, ref, environments)
	if err != nil {
		return reconcile.Head{}, err
	}
	shards, err := a.shardsToRead(tree, environments)
	if err != nil {
		return reconcile.Head{}, err
	}

	options := a.dryRunOptions(tree)
	head := reconcile.Head{
		Commit:  options.Commit,
		Config:  tree.Config.Fleet,
		Shards:  shards,
		Deploys: map[string]deploy.Settings{},
	}

	for name, environment := range tree.Config.Environments {
		head.Deploys[name], err = kinds.DeploySettings(tree, options, name, environment)
		if err != nil {
			return reconcile.Head{}, err
		}
	}

	// The trees outlive a pass, and so take the command's context.
	var trees memo.Map[string, *load.Tree]
	head.ReleaseAt = func(commit, environment, id string) (deploy.Release, deploy.Repository, error) {
		earlier, err := trees.Get(commit, func() (*load.Tree, error) { return a.loadRevision(ctx, commit) })
		if err != nil {
			trees.Forget(commit)

			return deploy.Release{}, deploy.Repository{}, err
		}

		release, err := kinds.ReleaseOf(earlier, environment, id)

		return release, kinds.DeployRepository(earlier, options, environment), err
	}

	return head, nil
}
