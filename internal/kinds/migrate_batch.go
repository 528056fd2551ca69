package kinds

import (
	"cmp"
	"fmt"
	"strings"

	"scoper/internal/config"
	"scoper/internal/fleet/migrate"
	"scoper/internal/format/words"
	"scoper/internal/graph"
)

// maxListedMigrations is how many addons with entries of their own an environment may
// have in a plan that still shows each step.
const maxListedMigrations = 3

// fleetMigration is the selected steps of one environment, or its removed ones.
type fleetMigration struct {
	environment string
	isRemoved   bool

	targets []graph.ID
	// addons holds one step of each addon, in the plan's order.
	addons []graph.Target
	shards map[string]bool
	// underEveryAddon counts the addons that have no entry of their own.
	underEveryAddon int
}

// batchMigrations gives a batch for each environment in which many addons migrate.
func batchMigrations(selected []graph.Change) []graph.Batch {
	var batches []graph.Batch

	for _, m := range fleetMigrations(selected) {
		if len(m.addons) > maxListedMigrations || m.underEveryAddon > 1 {
			batches = append(batches, m.batch())
		}
	}

	return batches
}

// fleetMigrations sorts steps by environment. Those of one addon must stand together.
func fleetMigrations(selected []graph.Change) []*fleetMigration {
	type key struct {
		environment string
		isRemoved   bool
	}

	var all []*fleetMigration
	byKey := map[key]*fleetMigration{}

	for _, change := range selected {
		t := *cmp.Or(change.After, change.Before)
		if !isOnShard(t) {
			continue
		}

		k := key{environment: t.Environment, isRemoved: change.After == nil}
		if byKey[k] == nil {
			byKey[k] = &fleetMigration{environment: k.environment, isRemoved: k.isRemoved, shards: map[string]bool{}}
			all = append(all, byKey[k])
		}
		byKey[k].add(t)
	}

	return all
}

func (m *fleetMigration) add(t graph.Target) {
	m.targets = append(m.targets, t.ID)
	m.shards[t.Shard] = true

	isNewAddon := len(m.addons) == 0 || m.addons[len(m.addons)-1].Addon != t.Addon
	if !isNewAddon {
		return
	}

	m.addons = append(m.addons, t)
	if _, ok := t.Inputs.(everyAddonInputs); ok {
		m.underEveryAddon++
	}
}

func (m *fleetMigration) batch() graph.Batch {
	batch := graph.Batch{Name: graph.NewID(Migrate, config.EveryAddon, m.environment), Targets: m.targets}
	extent := words.Count(len(m.addons), "addon") + " on " + words.Count(len(m.shards), "shard")

	if m.isRemoved {
		batch.Lines = []string{"The migration of " + extent + " is no longer configured. Each stays in its phase."}

		return batch
	}

	addonsUpTo := map[config.UpTo]int{}
	for _, t := range m.addons {
		if why := whyNotMigrated(t); why != "" {
			batch.Exceptions = append(batch.Exceptions, graph.Exception{Addon: t.Addon, Why: why})

			continue
		}

		addonsUpTo[cmp.Or(migrationOf(t).upTo, config.UpToPreflight)]++
	}

	batch.Lines = []string{"Migration to addon-operator of " + extent + "."}
	for _, upTo := range []config.UpTo{config.UpToFinalize, config.UpToVerify, config.UpToPreflight} {
		if count := addonsUpTo[upTo]; count > 0 {
			batch.Lines = append(batch.Lines, describeUpTo(words.Count(count, "addon"), upTo))
		}
	}
	if count := len(batch.Exceptions); count > 0 {
		batch.Lines = append(batch.Lines, words.Count(count, "addon")+" cannot be migrated:")
	}

	if addonsUpTo[config.UpToVerify]+addonsUpTo[config.UpToFinalize] > 0 {
		batch.ManualNote = "Where a reconciler runs, it takes the steps that `upTo` allows without these jobs."
	}

	return batch
}

// whyNotMigrated returns "" for the step of an addon that can be migrated.
func whyNotMigrated(t graph.Target) string {
	if in, ok := t.Inputs.(everyAddonInputs); ok {
		return strings.Join(in.Obstacles, "; ")
	}

	obstacles := migrationObstacles(migrationOf(t).render())
	if len(obstacles) == 0 {
		return ""
	}

	return strings.Join(obstacles, "; ") + " (it has an entry of its own, so its preflight fails)"
}

// describeUpTo says in a sentence how far the reconciler takes some addons.
func describeUpTo(addons string, upTo config.UpTo) string {
	switch upTo {
	case config.UpToFinalize:
		return fmt.Sprintf("The reconciler takes %s all the way, through %s (`upTo: %s`).", addons, migrate.Finalize, upTo)
	case config.UpToVerify:
		return fmt.Sprintf("The reconciler takes %s as far as %s (`upTo: %s`).", addons, migrate.Verify, upTo)
	default:
		return fmt.Sprintf("The reconciler takes %s no further than %s until a person starts %s (`upTo: %s`).",
			addons, migrate.Preflight, migrate.Upsert, config.UpToPreflight)
	}
}
