package deploy

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
)

// Watch is the second half of a deploy, for the release that a job has already applied.
// It needs no render. It is idle unless that release has yet to sync or to soak, or has
// been rejected.
func Watch(settings Settings) rollout.Work {
	return func(ctx context.Context, s *rollout.Session) error {
		d := deployment{Session: s, Settings: settings}

		if err := d.tellOfRejections(ctx); err != nil {
			return err
		}
		if rejection := d.findRejectionOfRunning(ctx); rejection != nil {
			return d.rollBack(ctx, *rejection)
		}

		if !d.isUnsettled() {
			d.NothingToDo("the release needs nothing")
			return nil
		}
		return d.watch(ctx)
	}
}

// isUnsettled reports whether a release is on the shard, and its deploy has not ended.
func (d deployment) isUnsettled() bool {
	status := d.Status()
	isRolledBack := status.Soak != nil && status.Soak.Result == rollout.SoakRolledBack
	if status.RenderDigest == "" || isRolledBack || status.Phase.BetweenOwners() {
		return false
	}
	return !status.Deployed() || d.isSoaking() || status.HasAppliedHandover()
}

func (d deployment) isSoaking() bool {
	soak := d.Status().Soak
	return d.Health != nil && soak.IsOf(d.Status().RenderDigest) && !soak.Cleared()
}

// watch waits until the reachable clusters have the applied release, and it has soaked.
func (d deployment) watch(ctx context.Context) error {
	mainSet, others, err := d.readAppliedSets(ctx)
	if err != nil {
		return err
	}

	syncErr := d.checkSynced(ctx, append([]hive.SyncSet{mainSet}, others...))
	if _, isRefused := errors.AsType[*rollout.Refusal](syncErr); syncErr != nil && !isRefused {
		return syncErr
	}

	// A cluster that lags must not hide that the release harms the others.
	if d.isSoaking() {
		if err := d.soak(ctx, mainSet, others, syncErr); err != nil {
			return err
		}
	}
	if syncErr != nil {
		return syncErr
	}

	clusters, err := d.Clusters(ctx)
	if err != nil {
		return err
	}
	state, err := rollout.SyncStateOf(mainSet, clusters)
	if err != nil {
		return err
	}

	d.summarizeDeploy(state.Total > 0)
	return d.Save(ctx, func(status *rollout.Status) {
		status.EndHandoverOf(status.RenderDigest)
	})
}

// readAppliedSets returns the live sets of the release, and refuses if the main one is
// not as scoper left it.
func (d deployment) readAppliedSets(ctx context.Context) (mainSet hive.SyncSet, others []hive.SyncSet, err error) {
	status := d.Status()
	if status.Phase.BetweenOwners() {
		refusal := rollout.Refuse(rollout.MigrationUnderWay, "the phase has become %s", status.Phase)
		refusal.IsOnCourse = true
		return hive.SyncSet{}, nil, refusal
	}

	sets, err := d.AppliedSets(ctx)
	if err != nil {
		return hive.SyncSet{}, nil, err
	}

	i := slices.IndexFunc(sets, status.SyncSet.Matches)
	if i < 0 {
		return hive.SyncSet{}, nil, rollout.Refuse(rollout.Drifted,
			"the addon's SelectorSyncSet is not as scoper left it; stop whatever else writes it, and deploy again")
	}
	mainSet = sets[i]
	return mainSet, slices.Delete(sets, i, i+1), nil
}

// checkSynced records that the release is deployed once the reachable clusters have its
// sets, and have lost what it pruned.
func (d deployment) checkSynced(ctx context.Context, sets []hive.SyncSet) error {
	if err := d.CheckSynced(ctx, sets...); err != nil {
		return err
	}
	if err := d.checkDeleted(ctx, d.Status().Pruned); err != nil {
		return err
	}

	return d.Save(ctx, func(status *rollout.Status) {
		status.SetDeployed(true, "Synced")
	})
}

// checkDeleted waits until Hive has nothing left to delete for these deleted sets on the
// reachable clusters, and then notes the sleeping ones where it has.
func (d deployment) checkDeleted(ctx context.Context, names []string) error {
	clusters, err := d.Clusters(ctx)
	if err != nil {
		return err
	}

	var failed, pending, asleep []string
	for _, name := range names {
		deletion := rollout.DeletionOf(name, clusters)
		failed = append(failed, deletion.Failed...)
		pending = append(pending, deletion.Pending...)
		asleep = append(asleep, deletion.Asleep...)
	}

	behind := slices.Concat(failed, pending)
	if len(behind) == 0 || d.IsLastStep {
		d.Note(asleep...)
	}

	refusal := rollout.Refuse(rollout.NotSynced, "what is gone from the shard is not gone from every reachable cluster")
	refusal.IsOnCourse = len(failed) == 0
	return refusal.IfAny(behind)
}

func (d deployment) summarizeDeploy(selectsACluster bool) {
	summary := "the reachable clusters have synced"
	if !selectsACluster {
		summary = "the addon's SelectorSyncSet selects no cluster here"
	}

	if len(d.Report.After) > 0 {
		changed, deleted := d.Report.CountChanges()
		summary = fmt.Sprintf("applied %d changed objects, deleted %d, and %s", changed, deleted, summary)
	}

	if soak := d.Status().Soak; soak.Cleared() {
		summary += "; " + soak.Message
	}
	d.Summarize(summary, summary)
}
