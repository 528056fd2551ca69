package deploy

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"scoper/internal/config"
	"scoper/internal/fleet/rollout"
)

// checkWaves holds a deploy back until each earlier wave is done with this render.
// GitLab's order of jobs is not enough, because a manual job that fails unlocks those
// after it. A dry run only notes the refusal.
//
// A job may wait for a soak, or leave the waiting to the reconciler, unless a person has
// confirmed what it does.
func (d deployment) checkWaves(ctx context.Context, digest string, isDestructive bool) error {
	var soaking, handedOver int

	err := d.CheckEarlierWaves(ctx, func(shard config.Shard, earlier rollout.Status) string {
		why := d.whyNotDone(ctx, digest, earlier)
		isHalted := earlier.Soak.IsOf(digest) && earlier.Soak.Result == rollout.SoakUnhealthy

		switch {
		case why == "":
			if earlier.Soak.IsOf(digest) && earlier.Soak.Result == rollout.SoakProvedNothing {
				d.Note(shard.Name + " has no cluster with the addon, so its soak proved nothing")
			}
		case earlier.Handover != nil && !isHalted:
			handedOver++
			return "has handed its release over to the reconciler"
		case earlier.Soak.IsOf(digest) && earlier.Soak.Result == rollout.SoakRunning && earlier.Blocked() == "":
			soaking++
		}
		return why
	})

	refusal, isRefused := errors.AsType[*rollout.Refusal](err)
	switch {
	case !isRefused:
		return err
	case !d.Apply:
		d.Note(fmt.Sprintf("with --apply this would stop: %v", err))
		return nil
	case isDestructive || soaking+handedOver < len(refusal.Details):
		return refusal
	case handedOver > 0:
		return d.queue(refusal)
	}

	refusal.IsOnCourse = true
	return refusal
}

// whyNotDone returns "" if an earlier shard has this render or a later commit. With
// health gates, this very render has to have cleared them there.
func (d deployment) whyNotDone(ctx context.Context, digest string, earlier rollout.Status) string {
	// If git cannot tell, the shard does not count as having a later commit.
	hasLaterCommit := func() bool {
		isLater, _ := d.Repository.isOutdated(ctx, d.Job, earlier)
		return isLater
	}

	if d.Health != nil {
		isThisRender := func(release rollout.Release) bool { return release.RenderDigest == digest }
		hasPassed := slices.ContainsFunc(earlier.HealthyReleases, isThisRender)

		switch {
		case earlier.Soak.IsOf(digest) && earlier.Soak.Result == rollout.SoakRunning:
			return "is still soaking this release"
		case earlier.Soak.IsOf(digest) && !earlier.Soak.Cleared():
			return "has found this release unhealthy"
		case earlier.Soak.IsOf(digest):
		case hasPassed && hasLaterCommit():
			return ""
		default:
			return "has not run this release healthily"
		}
	}

	switch {
	case !earlier.Deployed():
		return "has no deploy that succeeded last"
	case earlier.RenderDigest == digest || hasLaterCommit():
		return ""
	}
	return fmt.Sprintf("has another release, from commit %.12s", earlier.Commit)
}
