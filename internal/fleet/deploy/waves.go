package deploy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"scoper/internal/config"
	"scoper/internal/fleet/rollout"
)

// progress is how far an earlier shard is with a render, from best to worst.
type progress int

const (
	done       progress = iota
	soaking             // a job can wait for it
	handedOver          // the reconciler can
	stopped             // it needs a job or a person
	overtaken           // it has gone on to a later commit, and so will never pass this render
)

// checkWaves holds a deploy back until each earlier wave is done with this render.
// GitLab's order of jobs is not enough, because a manual job that fails unlocks those
// after it. A dry run only notes the refusal.
//
// A job may wait for a soak, or leave the waiting to the reconciler, unless a person has
// confirmed what it does.
func (d deployment) checkWaves(ctx context.Context, release rollout.Release, isDestructive bool) error {
	byShard := map[string]progress{}
	for _, shard := range d.Earlier {
		byShard[shard.Name] = stopped // unless it can be read
	}

	err := d.CheckEarlierWaves(ctx, func(shard config.Shard, earlier rollout.Status) string {
		state, why := d.progressOf(ctx, release.RenderDigest, earlier)
		byShard[shard.Name] = state

		if earlier.Soak.IsOf(release.RenderDigest) && earlier.Soak.Result == rollout.SoakProvedNothing {
			d.Note(shard.Name + " has no cluster with the addon, so its soak proved nothing")
		}
		return why
	})

	refusal, isRefused := errors.AsType[*rollout.Refusal](err)
	if !isRefused {
		return err
	}

	worst := slices.Max(slices.Collect(maps.Values(byShard)))

	switch {
	case !d.Apply:
		d.Note(fmt.Sprintf("with --apply this would stop: %v", err))
		return nil
	case worst == overtaken:
		refusal.IsOnCourse = false
		return errors.Join(refusal, d.dropHandoverOf(ctx, release))
	case worst == stopped || isDestructive:
		return refusal
	case worst == handedOver:
		return d.queue(refusal)
	}

	refusal.IsOnCourse = true
	return refusal
}

// progressOf also says why an earlier shard is not done. It is done if it has this render or
// a later commit. With health gates, this very render has to have cleared them there.
func (d deployment) progressOf(ctx context.Context, digest string, earlier rollout.Status) (progress, string) {
	state, why := d.progressOfJobs(ctx, digest, earlier)

	isHalted := earlier.Soak.IsOf(digest) && earlier.Soak.HasFailed()
	if earlier.Handover != nil && (state == soaking || state == stopped) && !isHalted {
		return handedOver, "has handed its release over to the reconciler"
	}
	return state, why
}

// progressOfJobs is progressOf, whatever has been handed over.
func (d deployment) progressOfJobs(ctx context.Context, digest string, earlier rollout.Status) (progress, string) {
	// If git cannot tell, the shard does not count as having a later commit.
	hasLaterCommit := func() bool {
		isLater, _ := d.Repository.isOutdated(ctx, d.Job, earlier)
		return isLater
	}

	if d.Health != nil {
		isSoaking := earlier.Soak.IsOf(digest) && earlier.Soak.Result == rollout.SoakRunning

		switch {
		case isSoaking && earlier.Blocked() == "":
			return soaking, "is still soaking this release"
		case isSoaking:
			return stopped, "is still soaking this release"
		case earlier.Soak.IsOf(digest) && earlier.Soak.HasFailed():
			return stopped, "has found this release unhealthy"
		case earlier.Soak.IsOf(digest):
		case !hasLaterCommit():
			return stopped, "has not run this release healthily"
		case earlier.HasPassed(digest):
			return done, ""
		default:
			return overtaken, "has gone on to a later commit, and has not run this release healthily"
		}
	}

	switch {
	case !earlier.Deployed():
		return stopped, "has no deploy that succeeded last"
	case earlier.RenderDigest == digest || hasLaterCommit():
		return done, ""
	}
	return stopped, fmt.Sprintf("has another release, from commit %.12s", earlier.Commit)
}
