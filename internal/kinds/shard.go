package kinds

// This file holds what the deploy and migrate kinds share.

import (
	"errors"
	"slices"

	"scoper/internal/client/gitlab"
	"scoper/internal/config"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/status"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// shardInputs is the settings of one shard, for one addon.
type shardInputs struct {
	Site rollout.Site `json:"site"`
	// Timeouts holds only those that the target reads.
	Timeouts config.Timeouts `json:"timeouts"`

	folder     string // the addon's
	config     yamlfile.Origin
	shardIndex int // in the configuration
}

// loadShard returns the inputs of a shard. Its earlier waves are taken from peers.
// timeouts are those that the target reads, beside the lease's.
func loadShard(
	t *load.Tree,
	folder, environmentName string,
	shard config.Shard,
	peers []config.Shard,
	timeouts config.Timeouts,
) shardInputs {
	environment := t.Config.Environments[environmentName]
	timeouts.Lease = environment.Timeouts.Lease

	return shardInputs{
		Site:       rollout.SiteOf(environmentName, environment, shard, peers),
		Timeouts:   timeouts,
		folder:     folder,
		config:     t.Config.Origin,
		shardIndex: slices.Index(environment.Shards, shard),
	}
}

// settingSources gives the sources of the shard and of its environment. read holds
// what else the target reads of the environment.
func (in shardInputs) settingSources(read config.Environment) []graph.Source {
	field := yamlfile.Child("environments", in.Site.Environment)

	shard := graph.FromValue(in.config, yamlfile.Item(field+".shards", in.shardIndex), in.Site.Shard)
	shard.Role = "shard"

	read.Namespace = in.Site.Namespace
	read.Timeouts = in.Timeouts

	return []graph.Source{shard, graph.FromValue(in.config, field, read)}
}

const shardPaused = "the shard is paused"

// whyNoShards says why this run may contact no shard, or returns "".
func whyNoShards(w *graph.Work) string {
	switch {
	case w.Offline:
		return "no shard is contacted offline"
	case gitlab.ReadJob(w.Getenv).InMergeRequest():
		return "no shard is contacted from a merge request"
	default:
		return ""
	}
}

// shardJob returns the job for the addon with this id. The caller sets its Timeout.
func (in shardInputs) shardJob(w *graph.Work, id string) rollout.Job {
	job := ShardJob(w.Options, in.Site, id)
	job.Progress = w.Logf
	job.Confirmed = slices.Contains(w.Confirm.Addons, in.folder)
	job.LeaseWait = in.Timeouts.ForLease()

	return job
}

// ShardJob returns a run's job on one shard, for the addon with this id. The caller
// sets its Progress and timeouts.
func ShardJob(run graph.Options, site rollout.Site, id string) rollout.Job {
	return rollout.Job{
		Site:        site,
		Shards:      new(rollout.Kubeconfig),
		Addon:       id,
		Apply:       run.Apply,
		Commit:      run.Commit,
		Superseded:  run.Confirm.Commits,
		PipelineURL: gitlab.ReadJob(run.Getenv).PipelineURL,
		Holder:      run.JobURL,
	}
}

// shardDetails is the details in the result.json of a deploy or a migration.
type shardDetails struct {
	rollout.Report
	// Refusal is set if the job stopped on purpose.
	Refusal *rollout.Refusal `json:"refusal,omitempty"`
}

// shardOutcome describes a job that has ended, with the given error or without one.
func shardOutcome(report rollout.Report, err error) graph.Outcome {
	refusal, _ := errors.AsType[*rollout.Refusal](err)

	outcome := graph.Outcome{
		Output:  report.Text(err),
		Details: shardDetails{Report: report, Refusal: refusal},
	}
	if err == nil {
		outcome.Summary = report.Summary
		outcome.UnderWay = report.UnderWay
	}

	return outcome
}

func shardFollowUp(outcome graph.Outcome) graph.FollowUp {
	refusal := detailsOf[shardDetails](outcome).Refusal

	switch {
	case refusal == nil:
		return graph.FollowUp{}
	case refusal.Reason == rollout.NeedsConfirmation:
		return graph.FollowUp{Confirm: true, Next: "Read the cause, and any diff above it."}
	default:
		return graph.FollowUp{Next: status.NextAfter(refusal.Reason)}
	}
}
