package hive

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// A lease can also be a sign of life, which locks nothing. Unlike a lock, that
// compares the clocks of two machines.

// Announce says that the holder is alive, and will be for the duration. It writes
// only once a third of the last such time has passed.
func (l Lease) Announce(ctx context.Context, duration time.Duration) error {
	lease, err := l.Shard.Get(ctx, l.ref())
	if err != nil {
		return err
	}

	if holderOf(lease) == l.Holder && ageOf(lease) < min(duration, durationOf(lease))/3 {
		return nil
	}
	return l.claim(ctx, lease, duration)
}

// IsFresh reports whether any holder has announced that it is alive now.
func (l Lease) IsFresh(ctx context.Context) (bool, error) {
	lease, err := l.Shard.Get(ctx, l.ref())
	if err != nil {
		return false, err
	}
	return holderOf(lease) != "" && ageOf(lease) < durationOf(lease), nil
}

// ageOf returns the time since a lease was renewed. One that does not say is very old.
func ageOf(lease *Object) time.Duration {
	text, _, _ := unstructured.NestedString(lease.Object, "spec", "renewTime")
	renewed, _ := time.Parse(metav1.RFC3339Micro, text)
	return time.Since(renewed)
}
