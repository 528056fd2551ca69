package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"scoper/internal/client/gitlab"
	"scoper/internal/client/metrics"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/fleet/deploy"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/status"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
)

func init() { commands = append(commands, (*app).statusCommand) }

type statusOptions struct {
	selection
	format                   *string
	refresh, requireSwitched bool
}

func (a *app) statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show deployments and migrations on every shard",
		Long: `Show each addon on each shard: its phase, its health as it is now, the commit that
was deployed, its clusters, and how it differs from head. A shard that cannot be
read shows as Unknown.`,
		Example: `  scoper status --environment stage
  scoper status -o markdown --require-switched`,
		Args: takes(0),
	}
	o := statusOptions{format: outputFlag(cmd, "text", "json", "markdown")}
	o.headFlag(cmd)
	o.narrowingFlags(cmd)
	cmd.Flags().BoolVar(&o.refresh, "refresh", a.job.Kind == gitlab.Schedule, "write the health to the records, and exit 1 if that fails (the default in a scheduled pipeline)")
	cmd.Flags().BoolVar(&o.requireSwitched, "require-switched", false, "exit 1 until every migration has been verified on every shard")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return a.status(cmd.Context(), &o) }
	return cmd
}

func (a *app) status(ctx context.Context, o *statusOptions) error {
	tree, err := a.fleetTree(ctx, o.head, o.Environments)
	if err != nil {
		return err
	}
	for _, folder := range o.Addons {
		if !slices.Contains(tree.Folders(), folder) {
			return fmt.Errorf("%s has no addon folder named %q%s", tree.Config.AddonsDir, folder, finding.DidYouMean(folder, tree.Folders()))
		}
	}
	var shards []status.Shard
	for _, name := range deployedEnvironments(tree.Config) {
		if len(o.Environments) == 0 || slices.Contains(o.Environments, name) {
			more, err := a.statusShards(tree, name)
			if err != nil {
				return err
			}
			shards = append(shards, more...)
		}
	}
	if err := tree.Files.Err(); err != nil {
		return err
	}
	report := status.Read(ctx, shards, o.refresh)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	report.Rows = slices.DeleteFunc(report.Rows, func(row status.Row) bool { return len(o.Addons) > 0 && !slices.Contains(o.Addons, row.Folder) })
	if err := a.printStatus(report, *o.format); err != nil {
		return err
	}
	return o.verdict(report)
}

func (a *app) printStatus(report status.Report, format string) error {
	switch format {
	case "json":
		return a.printJSON(report)
	case "markdown":
		return a.print(report.Markdown())
	}
	return a.print(report.Text())
}

func (o *statusOptions) verdict(report status.Report) error {
	done, total := report.Switched()
	switch {
	case (o.refresh || o.requireSwitched) && len(report.Problems) > 0, o.requireSwitched && done < total:
		return errFailed
	case o.requireSwitched && total == 0:
		return errors.New("--require-switched has nothing to wait for: none of these addons is in migrations, or has begun one")
	}
	return nil
}

// statusShards says what head wants on each shard of an environment.
func (a *app) statusShards(tree *load.Tree, name string) (shards []status.Shard, err error) {
	environment := tree.Config.Environments[name]
	var client *metrics.Client
	if environment.Metrics != nil {
		if client, err = metrics.New(*environment.Metrics, a.getenv); err != nil {
			return nil, err
		}
	}
	renders := kinds.Renders(tree, name)
	for _, shard := range environment.Shards {
		wanted := status.Shard{Site: rollout.SiteOf(name, environment, shard, nil), Metrics: client}
		for _, rendered := range renders {
			addon := status.Addon{ID: rendered.ID, Folder: rendered.Folder, Migrates: slices.ContainsFunc(tree.Config.Migrations, func(m config.Migration) bool {
				return m.Addon == rendered.Folder && m.Environment == name && m.Covers(shard)
			})}
			if rendered.Err == nil {
				addon.Digest = deploy.Digest(rendered.Objects)
			}
			wanted.Addons = append(wanted.Addons, addon)
		}
		shards = append(shards, wanted)
	}
	return shards, nil
}

// fleetTree returns head for a command that works on the shards of the named
// environments, or of all.
func (a *app) fleetTree(ctx context.Context, head string, environments []string) (*load.Tree, error) {
	if a.offline {
		return nil, errors.New("this command contacts shards, which --offline forbids")
	}
	tree, err := a.tree(ctx, head)
	if err != nil {
		return nil, err
	}
	known := deployedEnvironments(tree.Config)
	if len(known) == 0 {
		return nil, fmt.Errorf("%s names no shards; add them under environments", config.FileName)
	}
	for _, name := range environments {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%s names no shards for the environment %q%s", config.FileName, name, finding.DidYouMean(name, known))
		}
	}
	return tree, nil
}

func deployedEnvironments(c *config.Config) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.Environments)), func(name string) bool { return len(c.Environments[name].Shards) == 0 })
}
