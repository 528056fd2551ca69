package hive

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/format/words"
)

const (
	// leaseDuration is how long others wait for a holder that has stopped renewing.
	leaseDuration = time.Minute
	// renewDeadline is how long a holder goes on working without a renewal. It
	// ends well before others may take the lease over.
	renewDeadline = leaseDuration * 2 / 3
	// renewInterval is the wait between two renewals.
	renewInterval = leaseDuration / 6
	// releaseTimeout limits the attempt to give the lease back.
	releaseTimeout = renewInterval
	// acquireInterval is the wait between two attempts to get the lease.
	acquireInterval = time.Second
)

// ErrLeaseLost is the cause with which the holder's context is canceled when it
// loses the lease.
var ErrLeaseLost = errors.New("the lease could not be renewed, so another job may be at work")

// ErrLeaseHeld means that another job has kept the lease.
var ErrLeaseHeld = errors.New("still held")

// Lease is a lock between jobs, kept in a coordination.k8s.io Lease. It does not
// compare the clocks of different machines: a waiting job takes the lease over
// once it has itself seen no renewal for the lease's duration.
type Lease struct {
	Shard     Shard
	Namespace string
	Name      string
	// Holder identifies this job. It must be unique, and should tell people which
	// job it is.
	Holder string
	// Waiting is called when another holder is first seen.
	Waiting func(holder string)
	// Yields makes Hold give up as soon as it sees that another holder is alive. It
	// then waits only to take over from one that has died.
	Yields bool
}

// Hold waits up to timeout for the lease, runs work while renewing it, and then
// releases it. The context of work is canceled if the lease is lost.
func (l Lease) Hold(
	ctx context.Context, timeout time.Duration, work func(context.Context) error,
) error {
	if err := l.acquire(ctx, timeout); err != nil {
		return err
	}

	workCtx, cancel := context.WithCancelCause(ctx)
	renewalStopped := make(chan struct{})
	go func() {
		defer close(renewalStopped)
		l.keepRenewing(workCtx, cancel)
	}()

	err := work(workCtx)
	cause := context.Cause(workCtx)
	if err != nil && errors.Is(cause, ErrLeaseLost) {
		err = fmt.Errorf("%w: %w", cause, err)
	}

	cancel(nil)
	<-renewalStopped
	l.Release(ctx)
	return err
}

// acquire polls the lease until it is free or has expired, and then takes it.
func (l Lease) acquire(ctx context.Context, timeout time.Duration) error {
	start := time.Now()
	var (
		otherHolder = "another job" // the last holder that was passed to Waiting
		lastVersion string          // the resourceVersion, which each renewal changes
		lastRenewal time.Time       // when this job first saw lastVersion
	)
	for {
		lease, err := l.Shard.Get(ctx, l.ref())
		if err != nil {
			return err
		}

		holder := holderOf(lease)
		held := holder != ""
		isAlive := false
		if held && lease.GetResourceVersion() != lastVersion {
			isAlive = lastVersion != ""
			lastVersion = lease.GetResourceVersion()
			lastRenewal = time.Now()
		}

		expired := held && time.Since(lastRenewal) > durationOf(lease)
		if !held || expired {
			err := l.claim(ctx, lease, leaseDuration)
			lostRace := apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err)
			if !lostRace {
				return err // nil if this job has the lease
			}
		} else if holder != otherHolder {
			otherHolder = holder
			l.Waiting(holder)
		}

		if time.Since(start) > timeout || isAlive && l.Yields {
			return fmt.Errorf("%s is %w by %s after %s; run this job again once that one has ended",
				l.ref(), ErrLeaseHeld, otherHolder, words.Duration(time.Since(start).Round(time.Second)))
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(acquireInterval):
		}
	}
}

// keepRenewing renews the lease until ctx ends. It cancels ctx with ErrLeaseLost
// if this job is not the holder any more, or if no renewal has succeeded for
// renewDeadline. Until then, a failed request is tried again in the next round.
func (l Lease) keepRenewing(ctx context.Context, cancel context.CancelCauseFunc) {
	deadline := time.AfterFunc(renewDeadline, func() { cancel(ErrLeaseLost) })
	defer deadline.Stop()

	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(renewInterval):
		}

		start := time.Now()
		lease, err := l.Shard.Get(ctx, l.ref())
		if err != nil {
			continue
		}
		if holderOf(lease) != l.Holder {
			cancel(ErrLeaseLost)
			return
		}
		if err := l.claim(ctx, lease, leaseDuration); err != nil {
			continue
		}

		// Others may have seen the renewal before its response arrived here, so
		// the deadline counts from before the requests.
		deadline.Reset(renewDeadline - time.Since(start))
	}
}

// claim writes this job into the lease as its holder. It fails if the lease has
// changed since it was read as seen, which is nil if there was no lease.
func (l Lease) claim(ctx context.Context, seen *Object, duration time.Duration) error {
	ref := l.ref()
	lease := Object{Object: map[string]any{
		"apiVersion": ref.APIVersion,
		"kind":       ref.Kind,
		"spec": map[string]any{
			"holderIdentity":       l.Holder,
			"leaseDurationSeconds": int64(duration / time.Second),
			"renewTime":            time.Now().UTC().Format(metav1.RFC3339Micro),
		},
	}}
	lease.SetNamespace(l.Namespace)
	lease.SetName(l.Name)
	if seen != nil {
		lease.SetResourceVersion(seen.GetResourceVersion())
	}

	_, err := l.Shard.Save(ctx, lease)
	return err
}

// Release deletes the lease if this job still holds it, even if ctx has ended.
// It ignores errors, because a lease that is left behind expires.
func (l Lease) Release(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseTimeout)
	defer cancel()

	lease, _ := l.Shard.Get(ctx, l.ref())
	if holderOf(lease) == l.Holder {
		_ = l.Shard.Delete(ctx, *lease)
	}
}

func (l Lease) ref() Ref {
	return Ref{
		APIVersion: "coordination.k8s.io/v1",
		Kind:       "Lease",
		Namespace:  l.Namespace,
		Name:       l.Name,
	}
}

// holderOf returns who holds a lease, or "" if it is free or nil.
func holderOf(lease *Object) string {
	if lease == nil {
		return ""
	}
	holder, _, _ := unstructured.NestedString(lease.Object, "spec", "holderIdentity")
	return holder
}

// durationOf returns the duration that a lease states, or else scoper's own.
func durationOf(lease *Object) time.Duration {
	seconds, _, _ := unstructured.NestedInt64(lease.Object, "spec", "leaseDurationSeconds")
	if seconds > 0 {
		return time.Duration(seconds) * time.Second
	}
	return leaseDuration
}
