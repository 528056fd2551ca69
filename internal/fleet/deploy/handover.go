package deploy

import (
	"context"
	"errors"

	"scoper/internal/fleet/rollout"
)

// queuedError holds the refusal of a release that waits for other work, which may take
// days. A job does not wait for that.
type queuedError struct {
	*rollout.Refusal
}

func (q queuedError) Unwrap() error { return q.Refusal }

// queue marks a refusal as one that the reconciler can wait out.
func (d deployment) queue(refusal *rollout.Refusal) error {
	refusal.IsOnCourse = d.IsReconciler
	return queuedError{refusal}
}

// handOverIfDue leaves a release to the reconciler, if one is running, and if all that
// keeps the job from its end is time. Otherwise it returns why, the error of the step.
func (d deployment) handOverIfDue(ctx context.Context, wanted rollout.Release, why error) error {
	refusal, isRefused := errors.AsType[*rollout.Refusal](why)
	if !isRefused || !d.Apply || d.IsReconciler {
		return why
	}

	_, isQueued := errors.AsType[queuedError](why)
	isOutOfTime := refusal.IsOnCourse && d.IsLastStep
	if !isQueued && !isOutOfTime {
		return why
	}

	isRunning, err := rollout.ReconcilerLease(d.Hive, d.Site, "").IsFresh(ctx)
	if err != nil || !isRunning {
		return errors.Join(why, err)
	}

	if err := d.saveHandover(ctx, wanted); err != nil {
		return errors.Join(err, why)
	}
	d.Report.UnderWay = "handed over to the reconciler: " + refusal.Error()
	return nil
}

// saveHandover submits a release, unless the reconciler already has a later one.
func (d deployment) saveHandover(ctx context.Context, wanted rollout.Release) error {
	hasLater, err := d.hasLaterHandover(ctx)
	if err != nil || hasLater {
		return err
	}

	return d.Save(ctx, func(status *rollout.Status) {
		status.Handover = &wanted
	})
}

// hasLaterHandover reports whether a descendant of the job's commit has been handed over.
func (d deployment) hasLaterHandover(ctx context.Context) (bool, error) {
	handover := d.Status().Handover
	if handover == nil {
		return false, nil
	}
	return d.Repository.isOutdated(ctx, d.Job, rollout.Status{Commit: handover.Commit})
}

// dropHandoverOf ends the reconciler's work on a release that can go no further.
func (d deployment) dropHandoverOf(ctx context.Context, release rollout.Release) error {
	if !d.IsReconciler {
		return nil
	}
	return d.Save(ctx, func(status *rollout.Status) {
		status.EndHandoverOf(release.RenderDigest)
	})
}
