package kinds

import (
	"context"
	"fmt"
	"slices"

	"scoper/internal/config"
	"scoper/internal/fleet/deploy"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// Deploy applies a render to one Hive shard: deploy/ADDON/ENV/SHARD.
const Deploy = "deploy"

func init() {
	Register(load.Finder{
		Kind: &graph.Kind{
			Name:         Deploy,
			Position:     80,
			ChangesWorld: graph.Always,
			HasOwnGuard:  graph.Always, // the shard records its commit
			HandsOver:    true,
			RunsOffline:  true,
			Job:          deployJob,
			Removal:      &graph.Removal{Command: "remove", IsOffered: hasShards, TakesConfirm: true},
			Assess:       assessDeploys,
			Column:       graph.Column{Title: "Deploy", Always: true},
			ShowsSummary: true,
			FollowUp:     shardFollowUp,
		},
		OfFolder: deployTargets,
		Count:    countDeploys,
		Readers:  load.NoReaders,
	})
}

func deployJob(graph.Target) graph.Job {
	return graph.Job{
		Position:   50,
		Pipelines:  graph.DefaultBranchOnly,
		ConfirmJob: "confirm",
		Deployment: true,
	}
}

func hasShards(environment config.Environment) bool { return len(environment.Shards) > 0 }

func countDeploys(t *load.Tree, folder string) int {
	count := 0
	for _, name := range t.Addons.Environments(folder) {
		count += len(t.Config.Environments[name].Shards)
	}

	return count
}

func deployTargets(t *load.Tree, folder string) []graph.Target {
	var targets []graph.Target

	for _, name := range t.Addons.Environments(folder) {
		environment := t.Config.Environments[name]
		if len(environment.Shards) == 0 {
			continue
		}

		render := LoadRender(t, t.Addons.Load(folder, name))
		timeouts := config.Timeouts{Deploy: environment.Timeouts.Deploy}

		for _, shard := range environment.Shards {
			in := deployInputs{
				shardInputs: loadShard(t, folder, name, shard, environment.Shards, timeouts),
				Render:      render,
				Manual:      environment.Manual,
				head:        t,
			}
			if environment.Health != nil {
				in.Gate = &healthGate{Health: *environment.Health, Metrics: *environment.Metrics, Version: render.version()}
			}

			targets = append(targets, graph.Target{
				ID:          graph.NewID(Deploy, folder, name, shard.Name),
				Addon:       folder,
				Environment: name,
				Shard:       shard.Name,
				Needs:       in.needs(),
				Wave:        shard.WaveNumber(),
				Manual:      environment.Manual,
				Timeouts:    in.timeouts(),
				Inputs:      in,
			})
		}
	}

	return targets
}

// deployInputs is a render, and the settings of one shard.
type deployInputs struct {
	shardInputs
	Render RenderInputs `json:"render"`
	// Manual counts because the deploys that waited for a person are due once it is cleared.
	Manual bool `json:"manual"`
	// Gate is nil in an environment without health gates.
	Gate *healthGate `json:"healthGate,omitempty"`

	// head is the one look that any target takes beyond its inputs. A deploy asks it
	// whether another addon renders an object, which can only hold a deletion back.
	head *load.Tree
}

// healthGate is what a deploy's soak depends on.
type healthGate struct {
	Health  config.Health  `json:"health"`
	Metrics config.Metrics `json:"metrics"`
	// Version is only a label in the record, unless the gate requires it.
	Version string `json:"version"`
}

// environment returns what the deploy reads of its environment's settings.
func (in deployInputs) environment() config.Environment {
	read := config.Environment{Manual: in.Manual, Timeouts: in.Timeouts}
	if in.Gate != nil {
		read.Health = &in.Gate.Health
		read.Metrics = &in.Gate.Metrics
	}

	return read
}

func (in deployInputs) timeouts() graph.Timeouts {
	return graph.Timeouts{
		Lease: in.Timeouts.ForLease(),
		Work:  in.Timeouts.ForDeploy(),
		Soak:  in.environment().Health.SoakTime(),
	}
}

// needs lists the addon's checks, render and indexes, and its deploys in earlier waves.
func (in deployInputs) needs() []graph.ID {
	environment := in.Site.Environment

	needs := []graph.ID{
		graph.NewID(Check, in.folder, environment),
		graph.NewID(Unique, environment),
		graph.NewID(Render, in.folder, environment),
		graph.NewID(Index, in.folder),
		graph.NewID(Index, in.folder, environment),
	}
	for _, earlier := range in.Site.Earlier {
		needs = append(needs, graph.NewID(Deploy, in.folder, environment, earlier.Name))
	}

	return needs
}

func (in deployInputs) Sources() []graph.Source {
	render := graph.NewID(Render, in.folder, in.Site.Environment)

	sources := slices.Concat(graph.Through(render, in.Render.Sources()...), in.settingSources(in.environment()))
	if in.Gate != nil {
		version := graph.FromValue(in.Render.versionOrigin(), "", struct {
			Version string `json:"version"`
		}{in.Gate.Version})
		version.Role = "version"
		version.Moves = true

		sources = append(sources, version)
	}

	return sources
}

func (in deployInputs) Perform(ctx context.Context, w *graph.Work) (graph.Outcome, error) {
	if in.Site.Shard.Paused {
		return graph.Outcome{NotDone: shardPaused}, nil
	}
	if why := whyNoShards(w); why != "" {
		return graph.Outcome{NotDone: why}, nil
	}
	if len(in.Render.Blockers) > 0 {
		return graph.Outcome{Findings: in.Render.sortedBlockers()}, nil
	}

	settings, err := DeploySettings(in.head, w.Options, in.Site.Environment, in.environment())
	if err != nil {
		return graph.Outcome{}, err
	}

	job := in.shardJob(w, in.Render.AddonID())
	job.Timeout = in.timeouts().Work + in.timeouts().Soak
	release := deploy.Release{Render: in.Render.Spec.Objects(), Version: in.Render.version()}

	report, err := deploy.Run(ctx, job, release, settings)
	if report.Summary != "" {
		report.Summary += in.deliveryNote()
	}

	return shardOutcome(report, err), err
}

// assessDeploys warns of each shard that has left the configuration.
func assessDeploys(changes []graph.Change, head *config.Config) graph.Impact {
	var warnings []string

	for _, change := range changes {
		if change.After != nil {
			continue
		}

		removed := change.Before
		isItsShard := func(shard config.Shard) bool { return shard.Name == removed.Shard }
		if slices.ContainsFunc(head.Environments[removed.Environment].Shards, isItsShard) {
			continue
		}

		warning := fmt.Sprintf("The shard %s of %s is no longer configured. "+
			"Its addons stay on it as they are, and get no more releases.", removed.Shard, removed.Environment)
		if !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}

	return graph.Impact{Warnings: warnings}
}
