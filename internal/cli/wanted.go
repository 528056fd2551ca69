package cli

// This file turns a revision into what it wants on each shard.

import (
	"scoper/internal/client/metrics"
	"scoper/internal/config"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/deploy"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/status"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
)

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

	var source metrics.Source
	if environment.Metrics != nil {
		client, err := metrics.New(*environment.Metrics, a.getenv)
		if err != nil {
			return nil, err
		}
		source = client
	}

	var wanted []wantedAddon
	for _, rendered := range kinds.Renders(head, name) {
		wanted = append(wanted, describeRender(head.Config.Fleet, name, rendered))
	}

	var shards []status.Shard
	for _, shard := range environment.Shards {
		var addons []status.Addon
		for _, addon := range wanted {
			addons = append(addons, addon.on(shard))
		}

		shards = append(shards, status.Shard{
			Site:           rollout.SiteOf(name, environment, shard, nil),
			Addons:         addons,
			Metrics:        source,
			HasHealthGates: environment.Health != nil,
		})
	}

	return shards, nil
}

// wantedAddon is what head says of an addon for a whole environment.
type wantedAddon struct {
	addon status.Addon
	// migration is nil unless the configuration migrates the addon.
	migration   *config.Migration
	unsupported []string
}

// describeRender describes one render of an environment. One that has failed gets no digest.
func describeRender(fleet config.Fleet, environment string, rendered kinds.Rendered) wantedAddon {
	wanted := wantedAddon{addon: status.Addon{ID: rendered.ID, Folder: rendered.Folder, DeliveredByOCM: rendered.DeliveredByOCM}}
	if index := fleet.MigrationOf(rendered.Folder, environment); index >= 0 {
		wanted.migration = &fleet.Migrations[index]
	}
	if rendered.Err != nil {
		return wanted
	}

	wanted.addon.Digest = deploy.Digest(rendered.Objects)
	wanted.addon.Version = rendered.Version
	if wanted.migration != nil {
		wanted.unsupported = addonform.Obstacles(rendered.ID, rendered.Objects[0])
	}

	return wanted
}

// on returns the addon as one shard should have it.
func (w wantedAddon) on(shard config.Shard) status.Addon {
	addon := w.addon
	if w.migration != nil && w.migration.Covers(shard) {
		addon.Migrates = true
		addon.Unsupported = w.unsupported
	}

	return addon
}
