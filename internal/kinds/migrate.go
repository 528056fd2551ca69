package kinds

import (
	"context"
	"fmt"
	"slices"

	"scoper/internal/client/metrics"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/fleet/migrate"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// Migrate takes one step in moving an addon to addon-operator on one shard:
// migrate/ADDON/ENV/SHARD/STEP. An entry of `migrations` whose addon does not exist
// has migrate/ADDON/ENV, which fails.
const Migrate = "migrate"

func init() {
	Register(load.Finder{
		Kind: &graph.Kind{
			Name:          Migrate,
			Position:      90,
			ChangesWorld:  isOnShard,
			HasOwnGuard:   graph.Always, // the shard records its phase
			RunsOffline:   true,
			Job:           migrateJob,
			IgnoresGlobal: true,
			Migrates:      true,
			Column:        graph.Column{Title: "Migrate"},
			ShowsSummary:  true,
			Batches:       batchMigrations,
			Preview:       previewMigrations,
			FollowUp:      shardFollowUp,
		},
		OfFolder:     migrateTargets,
		OfRepository: strayMigrationTargets,
		Count:        countMigrations,
		Readers:      load.NoReaders,
	})
}

func isOnShard(t graph.Target) bool { return t.Shard != "" }

func migrateJob(t graph.Target) graph.Job {
	if !isOnShard(t) {
		return checkJob(t) // a stray entry must fail the merge request
	}

	var steps []graph.Step
	for _, step := range migrate.Steps() {
		steps = append(steps, declareStep(step))
	}

	return graph.Job{
		Position:  graph.ReportPosition + 10,
		Pipelines: graph.DefaultBranchOnly,
		Steps:     steps,
	}
}

func declareStep(step migrate.Step) graph.Step {
	return graph.Step{
		Name:     string(step),
		Manual:   step.Manual(),
		Optional: step == migrate.Finalize || step == migrate.Rollback,
		Undoes:   step == migrate.Rollback,
	}
}

// addonExists reports whether the entry's addon is in the entry's environment.
func addonExists(t *load.Tree, entry config.Migration) bool {
	return slices.Contains(t.Addons.Environments(entry.Addon), entry.Environment)
}

// shardsOf returns the shards that an entry of `migrations` covers.
func shardsOf(t *load.Tree, entry config.Migration) []config.Shard {
	var shards []config.Shard
	for _, shard := range t.Config.Environments[entry.Environment].Shards {
		if entry.Covers(shard) {
			shards = append(shards, shard)
		}
	}

	return shards
}

// entriesOf returns the indexes of the entries of `migrations` that migrate an addon:
// at most one for each of its environments.
func entriesOf(t *load.Tree, folder string) []int {
	if len(t.Config.Migrations) == 0 {
		return nil
	}

	var indexes []int
	for _, environment := range t.Addons.Environments(folder) {
		if index := t.Config.MigrationOf(folder, environment); index >= 0 {
			indexes = append(indexes, index)
		}
	}

	return indexes
}

func countMigrations(t *load.Tree, folder string) int {
	count := 0
	for _, entryIndex := range entriesOf(t, folder) {
		count += len(shardsOf(t, t.Config.Migrations[entryIndex])) * len(migrate.Steps())
	}

	return count
}

func migrateTargets(t *load.Tree, folder string) []graph.Target {
	var targets []graph.Target

	for _, entryIndex := range entriesOf(t, folder) {
		entry := t.Config.Migrations[entryIndex]

		for _, shard := range shardsOf(t, entry) {
			for _, step := range migrate.Steps() {
				in := loadMigration(t, folder, entryIndex, shard, step)

				targets = append(targets, graph.Target{
					ID:          in.idOf(shard, step),
					Addon:       folder,
					Environment: entry.Environment,
					Shard:       shard.Name,
					Needs:       in.needs(),
					Wave:        shard.WaveNumber(),
					Step:        declareStep(step),
					Manual:      step.Manual(),
					OnlyByName:  step != migrate.Preflight,
					Timeouts:    graph.Timeouts{Lease: in.Timeouts.ForLease(), Work: step.Timeout(in.Timeouts)},
					Inputs:      underEntry(t, entry, in),
				})
			}
		}
	}

	return targets
}

// migrateInputs is one step of an entry of `migrations`, on one shard. The render
// is no input: a step works from what is live, and a release does not repeat it.
type migrateInputs struct {
	shardInputs
	Step          migrate.Step         `json:"step"`
	AddonID       string               `json:"addonId"`
	Metrics       *config.Metrics      `json:"metrics,omitempty"`
	Operator      config.AddonOperator `json:"addonOperator,omitzero"`
	ClusterAccess bool                 `json:"clusterAccess,omitempty"`

	metadata   yamlfile.Origin
	entryIndex int
	// upTo and render are for the plan and the comment, and not for the work.
	upTo   config.UpTo
	render func() RenderInputs
}

// loadMigration takes from the configuration only what the step reads.
func loadMigration(t *load.Tree, folder string, entryIndex int, shard config.Shard, step migrate.Step) migrateInputs {
	entry := t.Config.Migrations[entryIndex]
	environment := t.Config.Environments[entry.Environment]
	timeouts := step.OwnTimeout(environment.Timeouts)
	a := t.Addons.Load(folder, entry.Environment)

	in := migrateInputs{
		shardInputs:   loadShard(t, folder, entry.Environment, shard, shardsOf(t, entry), timeouts),
		Step:          step,
		AddonID:       a.ID(),
		ClusterAccess: environment.ClusterAccess,
		metadata:      a.Origin,
		entryIndex:    entryIndex,
		upTo:          entry.UpTo,
		render:        func() RenderInputs { return LoadRender(t, a) },
	}
	if step.ReadsMetrics() {
		in.Metrics = environment.Metrics
	}
	if step.ChecksOperator() {
		in.Operator = environment.AddonOperator
	}

	return in
}

// idOf returns the id of a step of the same migration.
func (in migrateInputs) idOf(shard config.Shard, step migrate.Step) graph.ID {
	return graph.NewID(Migrate, in.folder, in.Site.Environment, shard.Name, string(step))
}

// needs only spares jobs that would be refused: each step checks for itself.
func (in migrateInputs) needs() []graph.ID {
	switch in.Step {
	case migrate.Rollback:
		return nil
	case migrate.Preflight:
		return []graph.ID{graph.NewID(Deploy, in.folder, in.Site.Environment, in.Site.Shard.Name)}
	}

	steps := migrate.Steps()
	previous := steps[slices.Index(steps, in.Step)-1]
	needs := []graph.ID{in.idOf(in.Site.Shard, previous)}

	if in.Step == migrate.Upsert {
		for _, earlier := range in.Site.Earlier {
			needs = append(needs, in.idOf(earlier, migrate.Verify))
		}
	}

	return needs
}

func (in migrateInputs) Sources() []graph.Source {
	field := yamlfile.Item("migrations", in.entryIndex)
	entry := graph.FromValue(in.config, field, config.Migration{Addon: in.folder, Environment: in.Site.Environment})
	entry.Role = "migration"

	// An id that is the folder's name says nothing, and so explains no new step.
	var metadata struct {
		ID string `json:"id,omitempty"`
	}
	if in.AddonID != in.folder {
		metadata.ID = in.AddonID
	}

	return slices.Concat(
		[]graph.Source{entry, graph.FromValue(in.metadata, "", metadata)},
		in.settingSources(config.Environment{Metrics: in.Metrics, AddonOperator: in.Operator, ClusterAccess: in.ClusterAccess}),
	)
}

func (in migrateInputs) Perform(ctx context.Context, w *graph.Work) (graph.Outcome, error) {
	if in.Site.Shard.Paused && in.Step != migrate.Rollback {
		return graph.Outcome{NotDone: shardPaused}, nil
	}
	if why := whyNoShards(w); why != "" {
		return graph.Outcome{NotDone: why}, nil
	}

	client, err := in.metricsClient(w)
	if err != nil {
		return graph.Outcome{}, err
	}

	job := in.shardJob(w, in.AddonID)
	job.Timeout = in.Step.Timeout(in.Timeouts)
	settings := migrate.Settings{Metrics: client, AddonOperator: in.Operator, ClusterAccess: in.ClusterAccess}

	report, err := migrate.Run(ctx, job, in.Step, settings)

	return shardOutcome(report, err), err
}

// metricsClient returns nil for a step that reads no metrics.
func (in migrateInputs) metricsClient(w *graph.Work) (metrics.Source, error) {
	if !in.Step.ReadsMetrics() {
		return nil, nil
	}
	if in.Metrics == nil {
		return nil, fmt.Errorf("a migration needs addon-operator's metrics; set environments.%s.metrics.url in %s",
			in.Site.Environment, config.FileName)
	}

	return metrics.New(*in.Metrics, w.Getenv)
}

// strayMigrationTargets gives a target that fails for each entry whose addon does
// not exist. Such an entry would otherwise just have no jobs.
func strayMigrationTargets(t *load.Tree) []graph.Target {
	var targets []graph.Target

	for i, entry := range t.Config.Migrations {
		if entry.Addon == config.EveryAddon || (t.HasFolder(entry.Addon) && addonExists(t, entry)) {
			continue
		}

		others := slices.DeleteFunc(slices.Clone(t.Folders()), func(folder string) bool { return folder == entry.Addon })
		problem := t.Config.Origin.Errorf("config", yamlfile.Item("migrations", i)+".addon",
			"no folder %s of %s has the environment %s%s",
			yamlfile.Quote(entry.Addon), t.Config.AddonsDir, entry.Environment, finding.DidYouMean(entry.Addon, others))

		targets = append(targets, graph.Target{
			ID:          graph.NewID(Migrate, entry.Addon, entry.Environment),
			Environment: entry.Environment,
			Inputs:      strayMigrationInputs{Problems: yamlfile.Problems{problem}},
		})
	}

	return targets
}

type strayMigrationInputs struct {
	Problems yamlfile.Problems `json:"problems"`
}

func (in strayMigrationInputs) Sources() []graph.Source { return graph.FromProblems(in.Problems) }

func (in strayMigrationInputs) Perform(context.Context, *graph.Work) (graph.Outcome, error) {
	return graph.Outcome{Findings: finding.List(in.Problems)}, nil
}
