package target

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/fleet/deploy"
	"scoper/internal/fleet/rollout"
	"scoper/internal/format/yamlfile"
)

func init() { register(&Kind{Name: Deploy, Count: (*Tree).countDeploys, OfFolder: (*Tree).deploys}) }

func (t *Tree) countDeploys(folder string) (count int) {
	for _, name := range t.Addons.Environments(folder) {
		count += len(t.Config.Environments[name].Shards)
	}
	return count
}

func (t *Tree) deploys(folder string) []Target {
	var targets []Target
	for _, name := range t.Addons.Environments(folder) {
		environment := t.Config.Environments[name]
		if len(environment.Shards) == 0 {
			continue
		}
		rendered := t.Render(t.Addons.Load(folder, name))
		for _, shard := range environment.Shards {
			in := DeployInputs{Render: rendered, Manual: environment.Manual, shardInputs: t.shard(folder, name, shard, environment.Shards)}
			in.Timeouts.Deploy = environment.Timeouts.Deploy
			needs := []ID{NewID(Check, folder, name), NewID(Unique, name), NewID(Render, folder, name), NewID(Index, folder), NewID(Index, folder, name)}
			for _, earlier := range in.Site.Earlier {
				needs = append(needs, NewID(Deploy, folder, name, earlier.Name))
			}
			targets = append(targets, Target{
				ID: NewID(Deploy, folder, name, shard.Name), Addon: folder, Environment: name, Shard: shard.Name,
				Needs: needs, Wave: shard.WaveNumber(), Manual: environment.Manual, Inputs: in,
			})
		}
	}
	return targets
}

// DeployInputs is a render and the settings of one shard.
type DeployInputs struct {
	shardInputs
	Render RenderInputs `json:"render"`
	// Manual counts because the deploys that waited for a person are due once it is cleared.
	Manual bool `json:"manual"`
}

// Sources implements Inputs.
func (in DeployInputs) Sources() []Source {
	settings := in.settings(config.Environment{Manual: in.Manual})
	return append(Through(NewID(Render, in.folder, in.Site.Environment), in.Render.Sources()...), settings...)
}

// Perform implements Inputs.
func (in DeployInputs) Perform(ctx context.Context, w *Work) (Outcome, error) {
	if why := in.outOfReach(w, false); why != "" {
		return Outcome{NotDone: why}, nil
	}
	objects, err := in.Render.Objects()
	if err != nil {
		return Outcome{Findings: finding.List(in.Render.Blockers).Sorted()}, nil //nolint:nilerr // the findings are that error, with their lines
	}
	job := in.job(w, in.Render.AddonID())
	job.Timeout = in.Timeouts.ForDeploy()
	return shardOutcome(deploy.Run(ctx, job, objects, w.Repository(in.Site.Environment)))
}

// Repository is what a deploy or a removal may ask about head.
func (r *Run) Repository(environment string) deploy.Repository {
	return deploy.Repository{IsAncestor: r.IsAncestor, Renders: func() (map[string][]unstructured.Unstructured, error) {
		renders := map[string][]unstructured.Unstructured{}
		for _, rendered := range r.Renders(environment) {
			if rendered.Err != nil {
				return nil, fmt.Errorf("%s does not render in %s", rendered.Folder, environment)
			}
			renders[rendered.ID] = append(renders[rendered.ID], rendered.Objects...)
		}
		return renders, nil
	}}
}

// shardInputs is what deploys and migrations share.
type shardInputs struct {
	Site rollout.Site `json:"site"`
	// Timeouts holds only those that the target reads.
	Timeouts config.Timeouts `json:"timeouts"`

	folder string
	config yamlfile.Origin
	index  int // of the shard in the configuration
}

func (t *Tree) shard(folder, name string, shard config.Shard, peers []config.Shard) shardInputs {
	environment := t.Config.Environments[name]
	return shardInputs{
		Site: rollout.SiteOf(name, environment, shard, peers), Timeouts: config.Timeouts{Lease: environment.Timeouts.Lease},
		folder: folder, config: t.Config.Origin, index: slices.Index(environment.Shards, shard),
	}
}

// settings gives the sources of the shard, and of what else the target reads of its environment.
func (in shardInputs) settings(read config.Environment) []Source {
	at := yamlfile.Child("environments", in.Site.Environment)
	read.Namespace, read.Timeouts = in.Site.Namespace, in.Timeouts
	shard := FromValue(in.config, yamlfile.Item(at+".shards", in.index), in.Site.Shard)
	shard.Role = "shard"
	return []Source{shard, FromValue(in.config, at, read)}
}

// outOfReach says why the shard is not to be contacted, or "".
func (in shardInputs) outOfReach(w *Work, evenIfPaused bool) string {
	switch {
	case in.Site.Shard.Paused && !evenIfPaused:
		return "the shard is paused"
	case w.Offline:
		return "no shard is contacted offline"
	case w.Job.InMergeRequest():
		return "no shard is contacted from a merge request"
	}
	return ""
}

func (in shardInputs) job(w *Work, id string) rollout.Job {
	job := w.ShardJob(in.Site, id, w.Logf)
	job.Confirmed, job.LeaseWait = w.Confirmed(in.folder), in.Timeouts.ForLease()
	return job
}

// ShardJob returns a job of this run for the addon with that id.
func (r *Run) ShardJob(site rollout.Site, id string, progress func(string, ...any)) rollout.Job {
	return rollout.Job{
		Site: site, Addon: id, Apply: r.Apply, Commit: r.Commit, Superseded: r.Confirm,
		PipelineURL: r.Job.PipelineURL, Holder: r.Job.URL, Progress: progress,
	}
}

// ShardDetails is the Details of a deploy's or a migration's Outcome.
type ShardDetails struct {
	rollout.Report
	// Refusal is set if the job stopped on purpose.
	Refusal *rollout.Refusal `json:"refusal,omitempty"`
}

func shardOutcome(report rollout.Report, err error) (Outcome, error) {
	refusal, _ := errors.AsType[*rollout.Refusal](err)
	outcome := Outcome{Output: report.Text(err), Details: ShardDetails{report, refusal}}
	if err == nil {
		outcome.Summary = report.Summary
	}
	return outcome, err
}
