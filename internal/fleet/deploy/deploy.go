package deploy

import (
	"context"
	"errors"
	"fmt"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
)

const outdatedSummary = "nothing to do: the shard has the newer commit %.12s"

// Digest identifies a render in a record.
func Digest(render []hive.Object) string {
	contents := make([]map[string]any, len(render))
	for i, object := range render {
		contents[i] = object.Object
	}
	return hive.Digest(contents)
}

// deployment is a deploy or a removal at work.
type deployment struct {
	*rollout.Session
	repository Repository
}

// Run applies a render, and waits for the reachable clusters to sync it. If the
// shard has a newer commit, it succeeds and writes nothing.
func Run(
	ctx context.Context, job rollout.Job, render []hive.Object, repository Repository,
) (rollout.Report, error) {
	job.Action = "deploy"

	legacy := hive.SelectorSyncSetRef(hive.LegacySetName(job.Addon))
	if len(render) == 0 || !hive.RefOf(render[0]).Same(legacy) {
		return rollout.Report{}, fmt.Errorf("the render does not begin with SelectorSyncSet %s",
			legacy.Name)
	}

	// Look before taking the lease, so that an outdated job neither waits for the
	// lease nor writes it.
	record, err := job.ReadRecord(ctx, job.Shard)
	if err != nil {
		return rollout.Report{}, err
	}
	outdated, err := repository.isOutdated(ctx, job, record.Status)
	if err != nil {
		return rollout.Report{}, err
	}
	if outdated {
		summary := fmt.Sprintf(outdatedSummary, record.Status.Commit)
		return rollout.Report{Phase: record.Status.Phase, Summary: summary}, nil
	}

	return job.Run(ctx, func(ctx context.Context, s *rollout.Session) error {
		d := deployment{Session: s, repository: repository}
		return d.deploy(ctx, render)
	})
}

// deploy plans and applies a render, once the job has the lease.
func (d deployment) deploy(ctx context.Context, render []hive.Object) error {
	// A newer job may have run while this one waited for the lease.
	outdated, err := d.repository.isOutdated(ctx, d.Job, d.Status())
	if err != nil {
		return err
	}
	if outdated {
		d.NothingToDo(outdatedSummary, d.Status().Commit)
		return nil
	}

	p, err := d.makePlan(ctx, render)
	if err != nil {
		return errors.Join(err, d.savePendingCommit(ctx))
	}
	if err := d.checkPlan(ctx, p); err != nil {
		return errors.Join(err, d.savePendingCommit(ctx))
	}

	if !d.Apply {
		d.Summarize("", fmt.Sprintf("would apply %d changed objects, and delete %d",
			p.countChanged(), len(p.pruning.toDelete)))
		return nil
	}
	return d.applyPlan(ctx, p)
}

// savePendingCommit records that the job's commit has yet to be deployed. It
// creates no record just for that.
func (d deployment) savePendingCommit(ctx context.Context) error {
	if d.Status().Phase == "" {
		return nil
	}
	return d.Save(ctx, func(status *rollout.Status) {
		status.PendingCommit = d.Commit
	})
}
