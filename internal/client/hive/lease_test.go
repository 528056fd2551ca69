package hive

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// leaseShard keeps one lease. It is in memory, so that synctest's clock can skip each wait.
type leaseShard struct {
	Shard

	mu     sync.Mutex
	stored *Object
	writes int
	// outage is the answer to every read, unless it is nil.
	outage error
}

func (s *leaseShard) Get(context.Context, Ref) (*Object, error) {
	s.mu.Lock()
	defer s.mu.Unlock()

	return s.stored.DeepCopy(), s.outage
}

func (s *leaseShard) Save(_ context.Context, object Object) (Object, error) {
	s.mu.Lock()
	defer s.mu.Unlock()

	if s.stored != nil && s.stored.GetResourceVersion() != object.GetResourceVersion() {
		return Object{}, apierrors.NewConflict(schema.GroupResource{}, object.GetName(), errors.New("it has changed"))
	}

	s.writes++
	object.SetResourceVersion(strconv.Itoa(s.writes))
	s.stored = &object
	return object, nil
}

func (s *leaseShard) Delete(context.Context, Object) error {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.stored = nil
	return nil
}

func (s *leaseShard) leaseOf(holder string) Lease {
	return Lease{Shard: s, Namespace: "scoper", Name: "oak", Holder: holder, Waiting: func(string) {}}
}

// waitFor returns how long it took to get the lease, or to give up.
func waitFor(t *testing.T, lease Lease) (time.Duration, error) {
	start := time.Now()
	err := lease.Hold(t.Context(), time.Hour, func(context.Context) error { return nil })

	return time.Since(start), err
}

func TestALeaseThatYieldsDoesNotWaitForALiveHolder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const workTime = 10 * time.Minute
		shard := new(leaseShard)

		var job sync.WaitGroup
		defer job.Wait()
		job.Go(func() {
			assert.NoError(t, shard.leaseOf("job").Hold(t.Context(), 0, func(ctx context.Context) error {
				time.Sleep(workTime)
				return ctx.Err()
			}))
		})
		synctest.Wait()

		yielding := shard.leaseOf("reconciler")
		yielding.Yields = true
		yieldedAfter, err := waitFor(t, yielding)
		require.ErrorIs(t, err, ErrLeaseHeld)
		assert.ErrorContains(t, err, "by job")
		assert.LessOrEqual(t, yieldedAfter, renewInterval+acquireInterval)

		waited, err := waitFor(t, shard.leaseOf("another job"))
		require.NoError(t, err)
		assert.GreaterOrEqual(t, yieldedAfter+waited, workTime)
	})
}

func TestALeaseThatYieldsTakesOverFromADeadHolder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shard := new(leaseShard)
		require.NoError(t, shard.leaseOf("job").claim(t.Context(), nil, leaseDuration))
		yielding := shard.leaseOf("reconciler")
		yielding.Yields = true

		waited, err := waitFor(t, yielding)

		require.NoError(t, err)
		assert.Equal(t, leaseDuration+acquireInterval, waited)
		assert.Nil(t, shard.stored)
	})
}

func isFresh(t *testing.T, shard *leaseShard) bool {
	fresh, err := shard.leaseOf("job").IsFresh(t.Context())
	require.NoError(t, err)

	return fresh
}

func TestAnAnnouncementLastsForItsDuration(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shard := new(leaseShard)
		lease := shard.leaseOf("reconciler")
		assert.False(t, isFresh(t, shard))

		require.NoError(t, lease.Announce(t.Context(), 3*time.Minute))
		time.Sleep(3*time.Minute - time.Second)
		assert.True(t, isFresh(t, shard))
		time.Sleep(time.Second)
		assert.False(t, isFresh(t, shard))

		require.NoError(t, lease.Announce(t.Context(), 3*time.Minute))
		assert.True(t, isFresh(t, shard))
		lease.Release(t.Context())
		assert.False(t, isFresh(t, shard))
	})
}

func TestAnAnnouncementIsRenewedOnlyAfterAThirdOfItsDuration(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shard := new(leaseShard)

		var writes []int
		for range 5 {
			require.NoError(t, shard.leaseOf("reconciler").Announce(t.Context(), 3*time.Minute))
			writes = append(writes, shard.writes)
			time.Sleep(30 * time.Second)
		}

		assert.Equal(t, []int{1, 1, 2, 2, 3}, writes)
	})
}

func TestAnAnnouncementLocksNothing(t *testing.T) {
	shard := new(leaseShard)
	old := shard.leaseOf("the old pod")
	require.NoError(t, old.Announce(t.Context(), time.Hour))

	require.NoError(t, shard.leaseOf("the new pod").Announce(t.Context(), time.Hour))
	old.Release(t.Context())

	assert.Equal(t, "the new pod", holderOf(shard.stored))
	assert.True(t, isFresh(t, shard))
}

func TestOnlyAReadableAnnouncementIsFresh(t *testing.T) {
	for _, field := range []string{"holderIdentity", "renewTime"} {
		shard := new(leaseShard)
		require.NoError(t, shard.leaseOf("reconciler").Announce(t.Context(), time.Hour))

		unstructured.RemoveNestedField(shard.stored.Object, "spec", field)

		assert.False(t, isFresh(t, shard), field)
	}

	shard := &leaseShard{outage: errors.New("the shard is down")}
	_, err := shard.leaseOf("job").IsFresh(t.Context())
	assert.ErrorIs(t, err, shard.outage)
	assert.ErrorIs(t, shard.leaseOf("reconciler").Announce(t.Context(), time.Hour), shard.outage)
}
