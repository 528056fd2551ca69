package deploy

import (
	"context"
	"errors"
	"fmt"
	"time"

	"scoper/internal/client/hive"
	"scoper/internal/client/metrics"
	"scoper/internal/config"
	"scoper/internal/fleet/rollout"
)

// Digest identifies a render in a record.
func Digest(render []hive.Object) string {
	contents := make([]map[string]any, len(render))
	for i, object := range render {
		contents[i] = object.Object
	}
	return hive.Digest(contents)
}

// Release is what git wants on a shard for one addon.
type Release struct {
	// Render begins with the legacy set.
	Render []hive.Object
	// Version is that of the imageset or the current CSV, or "" if git does not say.
	Version string
}

// Settings is what a deploy needs beside its job and its release.
type Settings struct {
	Repository Repository
	// Health is nil in an environment without health gates. With them, Metrics is set.
	Health  *config.Health
	Metrics metrics.Source
	// UpgradeTime is how long a cluster may take to begin its upgrade, if that is
	// longer than the soak.
	UpgradeTime time.Duration
}

// deployment is one step of a deploy or a removal.
type deployment struct {
	*rollout.Session
	Settings
}

// Run deploys a release: it takes the steps of Work until the job's time is up. If the
// release proves unhealthy and is rolled back, it rolls it back on the other shards too.
func Run(ctx context.Context, job rollout.Job, release Release, settings Settings) (rollout.Report, error) {
	job.Action = rollout.DeployAction

	report, err := job.Run(ctx, Work(release, settings))

	refusal, isRefused := errors.AsType[*rollout.Refusal](err)
	if job.Apply && isRefused && refusal.Reason == rollout.Rejected {
		report.Notes = append(report.Notes, rollBackPeers(ctx, job, settings)...)
	}
	return report, err
}

// Work applies a release, and then waits for the reachable clusters to sync it and for
// its soak. If the shard has a newer commit, it is done and writes nothing.
func Work(release Release, settings Settings) rollout.Work {
	digest := Digest(release.Render)

	return func(ctx context.Context, s *rollout.Session) error {
		legacy := hive.SelectorSyncSetRef(hive.LegacySetName(s.Addon))
		if len(release.Render) == 0 || !hive.RefOf(release.Render[0]).Same(legacy) {
			return fmt.Errorf("the render does not begin with %s", legacy)
		}

		wanted := rollout.Release{
			Commit:       s.Commit,
			RenderDigest: digest,
			Version:      release.Version,
			Pipeline:     s.PipelineURL,
		}
		d := deployment{Session: s, Settings: settings}
		return d.handOverIfDue(ctx, wanted, d.deploy(ctx, wanted, release.Render))
	}
}

func (d deployment) deploy(ctx context.Context, wanted rollout.Release, render []hive.Object) error {
	status := d.Status()
	isOutdated, err := d.Repository.isOutdated(ctx, d.Job, status)
	if err != nil {
		return err
	}

	// A confirmation is for what was rejected before the job, and not for its own failure.
	rejection := d.findRejection(ctx, wanted.RenderDigest)
	isOverruled := d.Confirmed && !d.HasBegun() && !isOutdated
	if rejection != nil && !isOverruled {
		return d.refuseRejected(ctx, *rejection)
	}

	if isOutdated {
		return d.giveWay(ctx, wanted)
	}
	if d.HasBegun() && status.RenderDigest == wanted.RenderDigest {
		return d.watch(ctx)
	}

	p, err := d.makeCheckedPlan(ctx, wanted, render)
	if err != nil {
		return errors.Join(err, d.savePendingCommit(ctx))
	}
	p.overrulesRejection = rejection != nil

	if !d.Apply {
		changed, deleted := d.Report.CountChanges()
		d.Summarize("", fmt.Sprintf("would apply %d changed objects, and delete %d", changed, deleted))
		return nil
	}

	if err := d.applyPlan(ctx, p); err != nil {
		return err
	}
	d.Begin()
	return d.watch(ctx)
}

// giveWay is the deploy of a commit that is older than the shard's. The newer one
// does not vouch for the health of this release.
func (d deployment) giveWay(ctx context.Context, wanted rollout.Release) error {
	status := d.Status()
	isSoaking := status.Soak.IsOf(wanted.RenderDigest) && !status.Soak.Cleared()
	if status.RenderDigest == wanted.RenderDigest && (isSoaking || d.HasBegun()) {
		return d.watch(ctx)
	}

	if err := d.dropHandoverOf(ctx, wanted); err != nil {
		return err
	}
	if d.Health != nil && status.Soak.HasFailed() && !status.HasPassed(wanted.RenderDigest) {
		return rollout.Refuse(rollout.UnhealthyRelease,
			"the newer commit %.12s has overtaken this release, and was unhealthy. Fix or revert that in git", status.Commit)
	}

	d.NothingToDo("nothing to do: the shard has the newer commit %.12s", status.Commit)
	return nil
}

func (d deployment) makeCheckedPlan(ctx context.Context, wanted rollout.Release, render []hive.Object) (plan, error) {
	if d.Health != nil {
		if err := d.RequireNewCRD(ctx, "health gates"); err != nil {
			return plan{}, err
		}
	}

	p, err := d.makePlan(ctx, wanted, render)
	if err != nil {
		return plan{}, err
	}
	return p, d.checkPlan(ctx, p)
}

// savePendingCommit records that the job's commit has yet to be deployed. It
// creates no record just for that.
func (d deployment) savePendingCommit(ctx context.Context) error {
	if d.Status().Phase == "" || d.IsReconciler {
		return nil
	}
	return d.Save(ctx, func(status *rollout.Status) {
		status.PendingCommit = d.Commit
	})
}
