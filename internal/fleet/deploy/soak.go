package deploy

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/backup"
	"scoper/internal/fleet/health"
	"scoper/internal/fleet/rollout"
	"scoper/internal/format/words"
)

// startSoak is part of a deploy's intent. A release that is deployed again keeps its
// soak, and an environment without health gates keeps nothing of them.
func (d deployment) startSoak(status *rollout.Status, p plan) {
	if d.Health == nil {
		status.Soak = nil
		status.HealthyReleases = nil
		status.Rejected = nil
		return
	}

	isSame := status.Soak.IsOf(p.release.RenderDigest) && status.Soak.Version == p.release.Version
	if isSame && !p.overrulesRejection {
		return
	}

	// To confirm a rejected release is to say that it is not why those clusters are unhealthy.
	now := metav1.NowMicro()
	baseline, wasTried := status.BaselineOf(p.release.Version)
	if !wasTried || p.overrulesRejection {
		baseline = now
	}

	status.ForgetRejection(p.release.RenderDigest)
	status.BeginSoak(rollout.Soak{
		Release:   p.release,
		Started:   now,
		Baseline:  baseline,
		Result:    rollout.SoakRunning,
		Confirmed: p.overrulesRejection,
	})
}

// keepRender stores a render that may become the last healthy one, beside those that are.
func (d deployment) keepRender(ctx context.Context, p plan) error {
	if d.Health == nil {
		return nil
	}

	var keep []string
	for _, release := range d.Status().HealthyReleases {
		keep = append(keep, release.RenderDigest)
	}
	return backup.StoreRender(ctx, d.Session, p.release.RenderDigest, p.render, keep)
}

// soak returns nil once the release has cleared the health gate. syncErr says why it
// has not reached every cluster, if it has not.
func (d deployment) soak(ctx context.Context, mainSet hive.SyncSet, others []hive.SyncSet, syncErr error) error {
	// A revert needs no new proof, and could not get it from the clusters that have upgraded since.
	isRevert := d.Status().HasPassed(d.Status().Soak.RenderDigest)
	if isRevert && syncErr == nil {
		return d.endSoak(ctx, rollout.SoakPassed, "it has cleared the health gate here before")
	}

	tally, err := d.checkGate(ctx, mainSet, others)
	if err != nil {
		return err
	}

	if len(tally.Unhealthy) > d.Health.MaxUnhealthy {
		return d.stopUnhealthy(ctx, tally)
	}
	if syncErr != nil {
		return syncErr
	}
	if tally.Total == 0 {
		return d.endSoak(ctx, rollout.SoakProvedNothing,
			"no cluster here has the addon, so this proved nothing about its health")
	}

	why := whyNotPassed(tally)
	if why == nil || d.IsLastStep {
		d.noteLeftOut(tally)
	}
	if why != nil {
		return d.goOnSoaking(ctx, why)
	}

	message := fmt.Sprintf("it has run healthily for %s on %d of %s",
		words.Duration(d.Health.SoakTime()), tally.Passed, words.Count(tally.Total, "cluster"))
	return d.endSoak(ctx, rollout.SoakPassed, message)
}

func (d deployment) checkGate(ctx context.Context, mainSet hive.SyncSet, others []hive.SyncSet) (health.Tally, error) {
	clusters, err := d.Clusters(ctx)
	if err != nil {
		return health.Tally{}, err
	}

	soak := d.Status().Soak
	subject := health.SubjectOf(d.Addon, mainSet)
	subject.Version = soak.Version

	gate := health.Gate{
		Source:        d.Metrics,
		Subject:       subject,
		Started:       soak.Started.Time,
		Baseline:      soak.Baseline.Time,
		Soak:          d.Health.SoakTime(),
		UpgradeTime:   d.UpgradeTime,
		NeedsApproval: addonform.InstallOf(d.Addon, mainSet).NeedsApproval,
	}
	return gate.Check(ctx, mainSet, others, clusters)
}

// whyNotPassed returns nil if a tally within maxUnhealthy is a pass.
func whyNotPassed(tally health.Tally) error {
	if len(tally.NoData) > 0 {
		return rollout.Refuse(rollout.NoHealthData,
			"later waves wait, and nothing is rolled back, until these clusters report").IfAny(tally.NoData)
	}

	if len(tally.Soaking) > 0 {
		soaking := rollout.Refuse(rollout.Soaking, "the release has yet to run healthily for the whole soak")
		soaking.IsOnCourse = true
		return soaking.IfAny(tally.Soaking)
	}

	if tally.Passed > 0 {
		return nil
	}

	unproved := rollout.Refuse(rollout.NotHealthy, "no cluster has shown that the release is healthy")
	unproved.IsOnCourse = len(tally.Asleep) == tally.Total
	return unproved.IfAny(slices.Concat(tally.Unhealthy, tally.LeftOut, tally.Asleep))
}

func (d deployment) noteLeftOut(tally health.Tally) {
	for _, cluster := range slices.Concat(tally.Asleep, tally.LeftOut) {
		d.Note("left out of the soak: " + cluster)
	}
	for _, cluster := range tally.Unhealthy {
		d.Note("unhealthy, within maxUnhealthy: " + cluster)
	}
}

// goOnSoaking returns why. A release that was unhealthy and has recovered soaks again.
func (d deployment) goOnSoaking(ctx context.Context, why error) error {
	if err := d.endSoak(ctx, rollout.SoakRunning, ""); err != nil {
		return err
	}
	return why
}

func (d deployment) endSoak(ctx context.Context, result rollout.SoakResult, message string) error {
	return d.Save(ctx, func(status *rollout.Status) {
		status.EndSoak(result, message)
	})
}

// stopUnhealthy rolls the release back if that is asked for and certain, and otherwise halts.
func (d deployment) stopUnhealthy(ctx context.Context, tally health.Tally) error {
	soak := d.Status().Soak
	rejection := rollout.Rejection{
		Release: soak.Release,
		Message: fmt.Sprintf("it is unhealthy on %d of %s of %s: %s", len(tally.Unhealthy),
			words.Count(tally.Total, "cluster"), d.Shard.Name, rollout.JoinFirstFew(tally.Unhealthy)),
	}

	switch {
	case !d.Health.AutoRollback:
		return d.halt(ctx, rejection, "autoRollback is off")
	case soak.Confirmed:
		return d.halt(ctx, rejection, "a person has confirmed it")
	case tally.Worsened <= d.Health.MaxUnhealthy:
		return d.halt(ctx, rejection, "no sample shows that those clusters were healthy before")
	}
	return d.rollBack(ctx, rejection)
}

// halt leaves an unhealthy release where it is, and keeps it from later waves.
func (d deployment) halt(ctx context.Context, rejection rollout.Rejection, whyNoRollback string) error {
	message := fmt.Sprintf("%s. It is not rolled back, because %s", rejection.Message, whyNoRollback)
	if err := d.endSoak(ctx, rollout.SoakUnhealthy, message); err != nil {
		return err
	}

	return rollout.Refuse(rollout.UnhealthyRelease, "%s goes no further: %s. Fix or revert it in git",
		rejection.Release, message)
}
