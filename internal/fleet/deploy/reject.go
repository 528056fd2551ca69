package deploy

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/backup"
	"scoper/internal/fleet/rollout"
)

// followRejection rolls the shard's release back if any shard has rejected it, and is
// otherwise idle.
func followRejection(settings Settings) rollout.Work {
	return func(ctx context.Context, s *rollout.Session) error {
		d := deployment{Session: s, Settings: settings}
		if rejection := d.findRejectionOfRunning(ctx); rejection != nil {
			return d.rollBack(ctx, *rejection)
		}

		d.NothingToDo("it has no rejected release")
		return nil
	}
}

// findRejection returns the rejection of a render, from this shard or any other of the
// environment. It is nil if there is none, or a person has overruled it here.
func (d deployment) findRejection(ctx context.Context, digest string) *rollout.Rejection {
	status := d.Status()
	if d.Health == nil || status.Soak.IsOf(digest) && status.Soak.Confirmed {
		return nil
	}

	own := status.RejectionOf(digest)
	if own != nil || !d.Health.AutoRollback {
		return own
	}

	for _, peer := range d.ReadPeers(ctx) {
		if rejection := peer.RejectionOf(digest); rejection != nil {
			rejection.Told = true // that shard sees to it
			return rejection
		}
	}
	return nil
}

// findRejectionOfRunning is findRejection for the release that the shard still has.
func (d deployment) findRejectionOfRunning(ctx context.Context) *rollout.Rejection {
	status := d.Status()

	switch {
	case status.Soak == nil:
		return nil
	case status.Soak.Result == rollout.SoakRolledBack:
		return d.findRejection(ctx, status.RenderDigest)
	}
	return d.findRejection(ctx, status.Soak.RenderDigest)
}

// refuseRejected keeps a rejected release off the shard, and takes it away if it is there.
func (d deployment) refuseRejected(ctx context.Context, rejection rollout.Rejection) error {
	soak := d.Status().Soak
	if soak.IsOf(rejection.RenderDigest) && soak.Result != rollout.SoakRolledBack {
		return d.rollBack(ctx, rejection)
	}

	if err := d.dropHandoverOf(ctx, rejection.Release); err != nil {
		return err
	}
	return rollout.Refuse(rollout.Rejected, "%s was rolled back: %s. %s",
		rejection.Release, rejection.Message, d.wayOut(ctx, rejection))
}

// rollBack replaces a rejected release with the last healthy one, or halts where that
// could do harm. The record keeps its commit, so that no older pipeline deploys.
func (d deployment) rollBack(ctx context.Context, rejection rollout.Rejection) error {
	p, obstacle, err := d.planRollback(ctx, rejection)
	if err != nil {
		return err
	}
	if obstacle != "" {
		return d.halt(ctx, rejection, obstacle)
	}

	err = d.Save(ctx, func(status *rollout.Status) {
		status.Reject(rejection)
		status.EndSoak(rollout.SoakRollingBack, rejection.Message)
		status.EndHandoverOf(rejection.RenderDigest)
		recordObjects(status, p)
		status.SetDeployed(false, string(rollout.SoakRolledBack))
	})
	if err != nil {
		return err
	}

	d.Progress("rolling back to %s", p.release)
	if err := d.writeObjects(ctx, p); err != nil {
		return err
	}

	err = d.Save(ctx, func(status *rollout.Status) {
		status.RenderDigest = p.release.RenderDigest
		status.Version = p.release.Version
		status.EndSoak(rollout.SoakRolledBack, rejection.Message)
	})
	if err != nil {
		return err
	}

	if err := d.tellOfRejections(ctx); err != nil {
		return err
	}
	return rollout.Refuse(rollout.Rejected, "%s is rolled back to %s: %s. %s %s",
		rejection.Release, p.release, rejection.Message, noDowngrade, d.wayOut(ctx, rejection))
}

// planRollback plans the deploy of the last healthy render, or names the obstacle to that.
func (d deployment) planRollback(ctx context.Context, rejection rollout.Rejection) (p plan, obstacle string, err error) {
	status := d.Status()
	if status.Phase.Migrating() && !status.Phase.Reached(rollout.Adopted) {
		return plan{}, fmt.Sprintf("a migration is in phase %s", status.Phase), nil
	}

	// A release that has passed here may have been rejected in a later wave.
	i := slices.IndexFunc(status.HealthyReleases, func(release rollout.Release) bool {
		return release.RenderDigest != rejection.RenderDigest && d.findRejection(ctx, release.RenderDigest) == nil
	})
	if i < 0 {
		return plan{}, "no earlier release has passed the health gate here", nil
	}
	fallback := status.HealthyReleases[i]

	// Only a rollback that goes ahead belongs in the report's diff.
	before := d.Report
	d.Report.Before = slices.Clone(before.Before)
	d.Report.After = slices.Clone(before.After)

	p, err = d.planFallback(ctx, fallback)
	if refusal, isRefused := errors.AsType[*rollout.Refusal](err); isRefused {
		d.Report = before
		return plan{}, fmt.Sprintf("%s cannot come back by itself (%v)", fallback, refusal), nil
	}
	return p, "", err
}

// planFallback refuses a plan that would delete anything at all, or that a deploy would refuse.
func (d deployment) planFallback(ctx context.Context, fallback rollout.Release) (plan, error) {
	render, err := backup.LoadRender(ctx, d.Session, fallback.RenderDigest)
	if err != nil {
		return plan{}, err
	}
	p, _, err := d.planChanges(ctx, fallback, render)
	if err != nil {
		return plan{}, err
	}
	if err := d.checkMigration(ctx, p); err != nil {
		return plan{}, err
	}

	losses := slices.Concat(changeHazards(p.changes), addonFormHazards(p, d.Status()))
	for _, ref := range without(d.Status().Applied, p.wanted()) {
		losses = append(losses, fmt.Sprintf("%s would be deleted", ref))
	}
	for _, c := range p.changes {
		losses = append(losses, everyLoss(c)...)
	}
	return p, rollout.Refuse(rollout.NeedsConfirmation, "it would delete something").IfAny(losses)
}

// everyLoss lists what a change deletes from clusters, whether or not that holds data.
func everyLoss(c change) []string {
	if c.live == nil {
		return nil
	}
	live := hive.SyncSet{Unstructured: *c.live}
	next := hive.SyncSet{Unstructured: c.next}

	var losses []string
	for _, ref := range droppedResources(live, next) {
		losses = append(losses, fmt.Sprintf("%s would leave %s", ref, live.GetName()))
	}
	for _, replacement := range replacedResources(live, next) {
		losses = append(losses, replacement.String())
	}
	return losses
}

// rollBackPeers takes a rejected release away from the environment's other shards, as far
// as the job can reach them, and returns a note on each that had it.
func rollBackPeers(ctx context.Context, job rollout.Job, settings Settings) []string {
	if !settings.Health.AutoRollback {
		return nil
	}

	var notes []string
	for _, peer := range job.Peers {
		if peer.Paused {
			continue
		}

		peerJob := job
		peerJob.Shard = peer
		peerJob.Peers = append(slices.Clone(job.Peers), job.Shard)
		peerJob.IsLastStep = true

		result := rollout.Step(ctx, peerJob, followRejection(settings), rollout.Report{})
		if result.Err != nil {
			notes = append(notes, fmt.Sprintf("on %s: %v", peer.Name, result.Err))
		}
	}
	return notes
}
