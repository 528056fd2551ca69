package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"scoper/internal/affected"
	"scoper/internal/client/gitlab"
	"scoper/internal/client/metrics"
	"scoper/internal/config"
	"scoper/internal/fleet/deploy"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/status"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
)

func init() { commands = append(commands, (*app).statusCommand) }

type statusOptions struct {
	head            string
	narrowing       affected.Narrowing
	format          string
	refresh         bool
	requireSwitched bool
}

func (a *app) statusCommand() *cobra.Command {
	var o statusOptions

	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show deployments and migrations on every shard",
		Long: `Show each addon on each shard: its phase, its health as it is now, the commit that
was deployed, its clusters, and how it differs from head. A shard that cannot be
read shows as Unknown.`,
		Example: `  scoper status --environment stage
  scoper status -o markdown --require-switched`,
		Args: exactArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.status(cmd.Context(), o)
		},
	}

	addHeadFlag(cmd, &o.head)
	addNarrowingFlags(cmd, &o.narrowing)
	addFormatFlag(cmd, &o.format, formatText, formatJSON, formatMarkdown)

	flags := cmd.Flags()
	flags.BoolVar(&o.refresh, "refresh", a.job.Kind == gitlab.Schedule,
		"write the health to the records, and exit 1 if that fails (the default in a scheduled pipeline)")
	flags.BoolVar(&o.requireSwitched, "require-switched", false,
		"exit 1 until every migration has been verified on every shard")

	return cmd
}

func (a *app) status(ctx context.Context, o statusOptions) error {
	tree, err := a.loadHeadForShards(ctx, o.head, o.narrowing.Environments)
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

	report := status.Read(ctx, new(rollout.Kubeconfig), shards, status.NoRefresh)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}

	report.Rows = slices.DeleteFunc(report.Rows, func(row status.Row) bool {
		return !isKept(row.Folder, o.narrowing.Addons)
	})

	if err := a.printStatus(report, o.format); err != nil {
		return err
	}

	return o.checkRequirements(report)
}

// shardsToRead returns the shards of the named environments, or of all, each with
// what head wants there.
func (a *app) shardsToRead(head *load.Tree, environments []string) ([]status.Shard, error) {
	var shards []status.Shard

	for _, name := range environmentsWithShards(head.Config) {
		if !isKept(name, environments) {
			continue
		}

		ofEnvironment, err := a.shardsOf(head, name)
		if err != nil {
			return nil, err
		}
		shards = append(shards, ofEnvironment...)
	}

	// Rendering does not fail when git cannot read a file, so that shows only here.
	if err := head.Err(); err != nil {
		return nil, err
	}

	return shards, nil
}

// shardsOf says what head wants on each shard of the environment with this name.
func (a *app) shardsOf(head *load.Tree, name string) ([]status.Shard, error) {
	environment := head.Config.Environments[name]

	var metricsClient metrics.Source
	if environment.Metrics != nil {
		client, err := metrics.New(*environment.Metrics, a.getenv)
		if err != nil {
			return nil, err
		}
		metricsClient = client
	}

	renders := kinds.Renders(head, name)

	var shards []status.Shard
	for _, shard := range environment.Shards {
		shards = append(shards, status.Shard{
			Site:    rollout.SiteOf(name, environment, shard, nil),
			Addons:  wantedAddons(renders, migratingFolders(head.Config, name, shard)),
			Metrics: metricsClient,
		})
	}

	return shards, nil
}

// migratingFolders returns the addons that the configuration migrates on a shard.
func migratingFolders(settings *config.Config, environment string, shard config.Shard) []string {
	var folders []string
	for _, migration := range settings.Migrations {
		if migration.Environment == environment && migration.Covers(shard) {
			folders = append(folders, migration.Addon)
		}
	}

	return folders
}

// wantedAddons describes each render for status. One that has failed gets no digest.
func wantedAddons(renders []kinds.Rendered, migrating []string) []status.Addon {
	var addons []status.Addon

	for _, rendered := range renders {
		addon := status.Addon{
			ID:       rendered.ID,
			Folder:   rendered.Folder,
			Migrates: slices.Contains(migrating, rendered.Folder),
		}
		if rendered.Err == nil {
			addon.Digest = deploy.Digest(rendered.Objects)
		}

		addons = append(addons, addon)
	}

	return addons
}

func (a *app) printStatus(report status.Report, format string) error {
	switch format {
	case formatJSON:
		return a.printJSON(report)
	case formatMarkdown:
		return a.print(report.Markdown())
	default:
		return a.print(report.Text())
	}
}

// checkRequirements fails if the report falls short of what --refresh or
// --require-switched asks for. Without those flags, any report is a success.
func (o statusOptions) checkRequirements(report status.Report) error {
	needsEveryShard := o.refresh || o.requireSwitched
	if needsEveryShard && len(report.Problems) > 0 {
		return errFailed
	}

	if !o.requireSwitched {
		return nil
	}

	done, total := report.Switched()
	if done < total {
		return errFailed
	}
	if total == 0 {
		return errors.New("--require-switched has nothing to wait for: " +
			"none of these addons is in migrations, or has begun one")
	}

	return nil
}
