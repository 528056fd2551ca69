package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"scoper/internal/affected"
	"scoper/internal/client/gitlab"
	"scoper/internal/client/ocm"
	"scoper/internal/finding"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/status"
	"scoper/internal/format/words"
	"scoper/internal/output/fleetview"
)

type statusOptions struct {
	head            string
	narrowing       affected.Narrowing
	shards          []string
	format          string
	refresh         bool
	requireSwitched bool
	requireAll      bool
}

func (a *app) statusCommand() *cobra.Command {
	var o statusOptions

	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show what is on each shard and in OCM, and its health",
		Long: `Show totals by phase and health, then each addon's version on each shard, then the
problems, each with its cause and what to do. Where an environment publishes to
OCM, also show the newest version that OCM has.

Health is read from the shards each time. A shard that cannot be read shows as Unknown.

-o wide gives a row for each addon on each shard. -o html gives a single page,
which includes the names of clusters.`,
		Example: `  scoper status --environment stage
  scoper status --shard hive-a -o wide
  scoper status -o html > public/index.html
  scoper status --require-all`,
		Args: exactArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.status(cmd.Context(), o)
		},
	}

	addHeadFlag(cmd, &o.head)
	addNarrowingFlags(cmd, &o.narrowing)
	addFormatFlag(cmd, &o.format, formatText, formatWide, formatJSON, formatMarkdown, formatHTML)

	flags := cmd.Flags()
	flags.Var((*nameList)(&o.shards), "shard", "read only the shard `NAME`, and not OCM; may be repeated")
	flags.BoolVar(&o.refresh, "refresh", a.job.Kind == gitlab.Schedule,
		"save the health in the shards' records, and exit 1 if that fails (on by default in a scheduled pipeline)")
	flags.BoolVar(&o.requireSwitched, "require-switched", false,
		"exit 1 unless every migration has been verified on every shard")
	flags.BoolVar(&o.requireAll, "require-all", false,
		"exit 1 unless every addon has migrated on every shard, and is healthy now")

	return cmd
}

func (a *app) status(ctx context.Context, o statusOptions) error {
	tree, err := a.loadHeadToContact(ctx, o.head, o.narrowing.Environments, environmentsWithShardsOrOCM)
	if err != nil {
		return err
	}

	for _, folder := range o.narrowing.Addons {
		if err := requireFolder(tree, folder); err != nil {
			return err
		}
	}

	shards, err := a.shardsToRead(tree, o.narrowing.Environments)
	if err != nil {
		return err
	}

	shards, err = keepShards(shards, o.shards)
	if err != nil {
		return err
	}

	refresh := status.NoRefresh
	if o.refresh {
		refresh = status.RefreshAll
	}

	var published []status.Published
	if len(o.shards) == 0 {
		published, err = a.publishedAddons(tree, o.narrowing)
		if err != nil {
			return err
		}
	}

	report := status.Read(ctx, new(rollout.Kubeconfig), shards, refresh)
	report.OCM = status.ReadOCM(ctx, new(ocm.Client), published)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}

	if !tree.Files.Dirty {
		report.Head = tree.Files.Commit
	}
	report.Rows = slices.DeleteFunc(report.Rows, func(row status.Row) bool {
		return !isKept(row.Folder, o.narrowing.Addons)
	})

	if err := a.printStatus(report, o.format); err != nil {
		return err
	}

	if o.requireAll {
		if err := a.requireAll(report); err != nil {
			return err
		}
	}

	return a.checkRequirements(o, report)
}

// keepShards returns the shards that --shard names, or all.
func keepShards(shards []status.Shard, names []string) ([]status.Shard, error) {
	var known []string
	var kept []status.Shard

	for _, shard := range shards {
		known = append(known, shard.Shard.Name)
		if isKept(shard.Shard.Name, names) {
			kept = append(kept, shard)
		}
	}

	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("none of these environments has a shard %q%s", name, finding.DidYouMean(name, known))
		}
	}

	return kept, nil
}

func (a *app) printStatus(report status.Report, format string) error {
	switch format {
	case formatJSON:
		return a.printJSON(report)
	case formatMarkdown:
		return a.print(fleetview.Markdown(report))
	case formatHTML:
		return a.printEncoded(fleetview.HTML(report))
	case formatWide:
		return a.print(fleetview.Wide(report, a.style().Width))
	default:
		return a.print(fleetview.Text(report, a.style().Width))
	}
}

// requireAll fails unless every addon has switched on every shard, and is healthy. It
// says what falls short on standard error, so that any format can go with it.
func (a *app) requireAll(report status.Report) error {
	if len(report.Shortfalls()) > 0 {
		a.printError("--require-all is not met:\n" + fleetview.Shortfalls(report, a.errorStyle().Width))
		return errFailed
	}

	if len(report.Rows) == 0 {
		return errors.New("--require-all has nothing to wait for: these shards have none of these addons")
	}

	return nil
}

// checkRequirements fails if the report falls short of what --refresh or
// --require-switched asks for. Without those flags, any report is a success.
func (a *app) checkRequirements(o statusOptions, report status.Report) error {
	needsEveryShard := o.refresh || o.requireSwitched
	if needsEveryShard && len(report.Problems) > 0 {
		return errFailed
	}

	if !o.requireSwitched {
		return nil
	}

	done, total := report.Switched()
	if done < total {
		a.warnf("--require-switched is not met: %d of %s verified", done, words.Count(total, "migration"))

		return errFailed
	}
	if total == 0 {
		return errors.New("--require-switched has nothing to wait for: " +
			"none of these addons is in migrations, or has begun one")
	}

	return nil
}
