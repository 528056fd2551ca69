package target

import (
	"context"
	"fmt"
	"slices"

	"scoper/internal/client/metrics"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/fleet/migrate"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(&Kind{Name: Migrate, Count: (*Tree).countMigrations, IgnoresGlobal: true, OfFolder: (*Tree).migrations, OfRepository: (*Tree).strayMigrations})
}

func (t *Tree) countMigrations(folder string) (count int) {
	for _, entry := range t.Config.Migrations {
		for _, shard := range t.Config.Environments[entry.Environment].Shards {
			if entry.Addon == folder && entry.Covers(shard) && slices.Contains(t.Addons.Environments(folder), entry.Environment) {
				count += len(migrate.Steps())
			}
		}
	}
	return count
}

func (t *Tree) migrations(folder string) []Target {
	var targets []Target
	for i, entry := range t.Config.Migrations {
		if entry.Addon != folder || !slices.Contains(t.Addons.Environments(folder), entry.Environment) {
			continue
		}
		environment := t.Config.Environments[entry.Environment]
		shards := slices.DeleteFunc(slices.Clone(environment.Shards), func(shard config.Shard) bool { return !entry.Covers(shard) })
		a := t.Addons.Load(folder, entry.Environment)
		for _, shard := range shards {
			for _, step := range migrate.Steps() {
				in := MigrateInputs{shardInputs: t.shard(folder, entry.Environment, shard, shards), Step: step, AddonID: a.ID(), metadata: a.Origin, entry: i}
				in.read(environment)
				targets = append(targets, Target{
					ID: in.id(shard, step), Addon: folder, Environment: entry.Environment, Shard: shard.Name, Needs: in.needs(),
					Wave: shard.WaveNumber(), Manual: step.Manual(), OnlyByName: step != migrate.Preflight, Inputs: in,
				})
			}
		}
	}
	return targets
}

// MigrateInputs is one step of an entry in migrations, on one shard. The render
// is no input: a step works from what is live, and a release does not repeat it.
type MigrateInputs struct {
	shardInputs
	Step     migrate.Step         `json:"step"`
	AddonID  string               `json:"addonId"`
	Metrics  *config.Metrics      `json:"metrics,omitempty"`
	Operator config.AddonOperator `json:"addonOperator,omitzero"`

	metadata yamlfile.Origin
	entry    int
}

// read takes from an environment what the step reads of it.
func (in *MigrateInputs) read(e config.Environment) {
	in.Timeouts = in.Step.OwnTimeout(e.Timeouts)
	in.Timeouts.Lease = e.Timeouts.Lease
	if in.Step.ReadsMetrics() {
		in.Metrics = e.Metrics
	}
	if in.Step.ChecksOperator() {
		in.Operator = e.AddonOperator
	}
}

func (in MigrateInputs) id(shard config.Shard, step migrate.Step) ID {
	return NewID(Migrate, in.folder, in.Site.Environment, shard.Name, string(step))
}

// needs only spares jobs that would be refused: each step checks for itself.
func (in MigrateInputs) needs() []ID {
	switch in.Step {
	case migrate.Rollback:
		return nil
	case migrate.Preflight:
		return []ID{NewID(Deploy, in.folder, in.Site.Environment, in.Site.Shard.Name)}
	}
	steps := migrate.Steps()
	needs := []ID{in.id(in.Site.Shard, steps[slices.Index(steps, in.Step)-1])}
	if in.Step == migrate.Upsert {
		for _, earlier := range in.Site.Earlier {
			needs = append(needs, in.id(earlier, migrate.Verify))
		}
	}
	return needs
}

// Sources implements Inputs.
func (in MigrateInputs) Sources() []Source {
	entry := FromValue(in.config, yamlfile.Item("migrations", in.entry), config.Migration{Addon: in.folder, Environment: in.Site.Environment})
	entry.Role = "migration"
	// An id that is the folder's name says nothing, and so explains no new step.
	var metadata struct {
		ID string `json:"id,omitempty"`
	}
	if in.AddonID != in.folder {
		metadata.ID = in.AddonID
	}
	return append([]Source{entry, FromValue(in.metadata, "", metadata)}, in.settings(config.Environment{Metrics: in.Metrics, AddonOperator: in.Operator})...)
}

// Perform implements Inputs.
func (in MigrateInputs) Perform(ctx context.Context, w *Work) (Outcome, error) {
	if why := in.outOfReach(w, in.Step == migrate.Rollback); why != "" {
		return Outcome{NotDone: why}, nil
	}
	var client *metrics.Client
	if in.Step.ReadsMetrics() {
		if in.Metrics == nil {
			return Outcome{}, fmt.Errorf("a migration needs addon-operator's metrics; set environments.%s.metrics.url in %s", in.Site.Environment, config.FileName)
		}
		var err error
		if client, err = metrics.New(*in.Metrics, w.Getenv); err != nil {
			return Outcome{}, err
		}
	}
	job := in.job(w, in.AddonID)
	job.Timeout = in.Step.Timeout(in.Timeouts)
	return shardOutcome(migrate.Run(ctx, job, in.Step, client, in.Operator))
}

// strayMigrations gives a target that fails for each entry whose addon does not
// exist, which would otherwise just have no jobs.
func (t *Tree) strayMigrations() []Target {
	var targets []Target
	for i, entry := range t.Config.Migrations {
		if _, exists := slices.BinarySearch(t.Folders(), entry.Addon); exists && slices.Contains(t.Addons.Environments(entry.Addon), entry.Environment) {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(t.Folders()), func(folder string) bool { return folder == entry.Addon })
		problem := t.Config.Origin.Errorf("config", yamlfile.Item("migrations", i)+".addon", "no folder %s of %s has the environment %s%s",
			yamlfile.Quote(entry.Addon), t.Config.AddonsDir, entry.Environment, finding.DidYouMean(entry.Addon, others))
		targets = append(targets, Target{ID: NewID(Migrate, entry.Addon, entry.Environment), Environment: entry.Environment, Inputs: strayMigration{yamlfile.Problems{problem}}})
	}
	return targets
}

type strayMigration struct {
	Problems yamlfile.Problems `json:"problems"`
}

func (in strayMigration) Sources() []Source { return FromProblems(in.Problems) }

func (in strayMigration) Perform(context.Context, *Work) (Outcome, error) {
	return Outcome{Findings: finding.List(in.Problems)}, nil
}
