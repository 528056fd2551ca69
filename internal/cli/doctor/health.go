package doctor

import (
	"context"

	"golang.org/x/sync/errgroup"

	"scoper/internal/client/hive"
	"scoper/internal/client/metrics"
	"scoper/internal/config"
	"scoper/internal/fleet/health"
	"scoper/internal/fleet/rollout"
	"scoper/internal/format/words"
	"scoper/internal/output/checklist"
)

// queriesAtOnce limits the addons of one shard that the metrics are asked about at a time.
const queriesAtOnce = 8

// deployedAddon is an addon with the set that installs it.
type deployedAddon struct {
	id      string
	mainSet hive.SyncSet
}

// checkHealthData asks the metrics what a health gate would, about each addon on the
// shard. Whether an addon is healthy does not matter here, only that the metrics say.
func (d *doctor) checkHealthData(ctx context.Context, s shard) checklist.Line {
	addons, err := d.deployedAddons(ctx, s)
	if err != nil {
		return d.shardNotRead(err)
	}
	clusters, err := s.Clusters(ctx)
	if err != nil {
		return d.shardNotRead(err)
	}

	summaries, err := d.summarize(ctx, *s.environment.Metrics, addons, clusters)
	if err != nil {
		return checklist.Skip("%v", err).WithFix("see the line metrics %s", s.site.Environment)
	}

	reporting := 0
	var silent []string
	for i, summary := range summaries {
		switch {
		case summary.Synced > 0 || summary.Failed > 0:
			reporting++
		case summary.Pending > 0:
			silent = append(silent, addons[i].id)
		}
	}

	switch {
	case reporting == 0 && len(silent) == 0:
		return checklist.Skip("no cluster that is awake has an addon").WithFix("run this again after a deploy")
	case reporting == 0:
		return checklist.Fail("the metrics say nothing fresh of any addon there, so every release would halt").
			WithDetails("no samples for "+rollout.JoinFirstFew(silent)).
			WithFix("send csv_succeeded there, or correct clusterLabel and queries under environments.%s.metrics in %s",
				s.site.Environment, config.FileName)
	}

	line := checklist.Pass("the metrics have fresh samples for %s", words.Count(reporting, "addon"))
	if len(silent) > 0 {
		return line.WithDetails("releases would halt for want of samples: " + rollout.JoinFirstFew(silent))
	}

	return line
}

// deployedAddons returns those of the environment's addons that the shard has a set for.
func (d *doctor) deployedAddons(ctx context.Context, s shard) ([]deployedAddon, error) {
	sets, err := hive.ListSets(ctx, s.Client)
	if err != nil {
		return nil, err
	}

	var addons []deployedAddon
	for _, a := range d.tree.Narrow(d.tree.Folders()).AddonsIn(s.site.Environment) {
		set, isDeployed := sets[hive.AddonSetName(a.ID())]
		if !isDeployed {
			set, isDeployed = sets[hive.LegacySetName(a.ID())]
		}

		if isDeployed {
			addons = append(addons, deployedAddon{id: a.ID(), mainSet: set})
		}
	}

	return addons, nil
}

// summarize returns the health of each addon, in order.
func (d *doctor) summarize(
	ctx context.Context, settings config.Metrics, addons []deployedAddon, clusters []hive.Cluster,
) ([]health.Summary, error) {
	source, err := metrics.New(settings, d.Getenv)
	if err != nil {
		return nil, err
	}

	summaries := make([]health.Summary, len(addons))

	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(queriesAtOnce)
	for i, a := range addons {
		group.Go(func() error {
			var err error
			summaries[i], err = health.Summarize(ctx, source, health.SubjectOf(a.id, a.mainSet), a.mainSet, clusters)

			return err
		})
	}

	return summaries, group.Wait()
}
