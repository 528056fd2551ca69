package hive

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const (
	// leaseDuration is how long others wait for a holder that has gone silent.
	leaseDuration = time.Minute
	// leaseDeadline is when a holder that cannot renew stops, well before that.
	leaseDeadline = leaseDuration * 2 / 3
	leaseRenewal  = leaseDuration / 6
	leasePoll     = time.Second
)

// ErrLeaseLost is the cause with which the context of a lease's holder ends.
var ErrLeaseLost = errors.New("the lease could not be renewed, so another job may be at work")

// Lease excludes other jobs through a coordination.k8s.io Lease. It compares no
// clocks: a waiter takes over once it has seen no renewal for the duration.
type Lease struct {
	Shard           *Shard
	Namespace, Name string
	// Holder tells this job from every other, and people which job it is.
	Holder string
	// Waiting is called when another holder is first seen.
	Waiting func(holder string)
}

func (l Lease) ref() Ref {
	return Ref{APIVersion: "coordination.k8s.io/v1", Kind: "Lease", Namespace: l.Namespace, Name: l.Name}
}

// Hold waits up to patience for the lease, and runs work while it renews it.
// work's context ends if the lease is lost.
func (l Lease) Hold(ctx context.Context, patience time.Duration, work func(context.Context) error) error {
	if err := l.acquire(ctx, patience); err != nil {
		return err
	}
	held, end := context.WithCancelCause(ctx)
	renewed := make(chan struct{})
	go func() {
		defer close(renewed)
		l.renew(held, end)
	}()
	err := work(held)
	if cause := context.Cause(held); err != nil && errors.Is(cause, ErrLeaseLost) {
		err = fmt.Errorf("%w: %w", cause, err)
	}
	end(nil)
	<-renewed
	cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaseRenewal)
	defer cancel()
	if lease, _ := l.Shard.Get(cleanup, l.ref()); holderOf(lease) == l.Holder {
		_ = l.Shard.Delete(cleanup, *lease) // if this fails, the lease expires
	}
	return err
}

func holderOf(lease *Object) string {
	if lease == nil {
		return ""
	}
	holder, _, _ := unstructured.NestedString(lease.Object, "spec", "holderIdentity")
	return holder
}

func durationOf(lease *Object) time.Duration {
	if seconds, _, _ := unstructured.NestedInt64(lease.Object, "spec", "leaseDurationSeconds"); seconds > 0 {
		return time.Duration(seconds) * time.Second
	}
	return leaseDuration
}

func (l Lease) acquire(ctx context.Context, patience time.Duration) error {
	start := time.Now()
	var rival, version string
	var unchangedSince time.Time
	for {
		lease, err := l.Shard.Get(ctx, l.ref())
		if err != nil {
			return err
		}
		holder := holderOf(lease)
		if holder != "" && lease.GetResourceVersion() != version {
			version, unchangedSince = lease.GetResourceVersion(), time.Now()
		}
		if holder == "" || time.Since(unchangedSince) > durationOf(lease) {
			err := l.write(ctx, lease)
			if !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) {
				return err
			}
		} else if holder != rival {
			rival = holder
			l.Waiting(holder)
		}
		if time.Since(start) > patience {
			return fmt.Errorf("%s is still held by %s after %s; run this job again once that one has ended", l.ref(), rival, patience)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(leasePoll):
		}
	}
}

// write names this job as the holder, if the lease is still as it was seen.
func (l Lease) write(ctx context.Context, seen *Object) error {
	lease := Object{Object: map[string]any{"apiVersion": l.ref().APIVersion, "kind": l.ref().Kind, "spec": map[string]any{
		"holderIdentity":       l.Holder,
		"leaseDurationSeconds": int64(leaseDuration / time.Second),
		"renewTime":            time.Now().UTC().Format(metav1.RFC3339Micro),
	}}}
	lease.SetNamespace(l.Namespace)
	lease.SetName(l.Name)
	if seen != nil {
		lease.SetResourceVersion(seen.GetResourceVersion())
	}
	_, err := l.Shard.Save(ctx, lease)
	return err
}

func (l Lease) renew(ctx context.Context, end context.CancelCauseFunc) {
	deadline := time.AfterFunc(leaseDeadline, func() { end(ErrLeaseLost) })
	defer deadline.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(leaseRenewal):
		}
		began := time.Now()
		switch lease, err := l.Shard.Get(ctx, l.ref()); {
		case err != nil: // tried again until the deadline
		case holderOf(lease) != l.Holder:
			end(ErrLeaseLost)
		case l.write(ctx, lease) == nil:
			deadline.Reset(leaseDeadline - time.Since(began))
		}
	}
}
