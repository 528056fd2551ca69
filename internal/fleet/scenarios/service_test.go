package scenarios

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/config"
	"scoper/internal/fleet/reconcile"
	"scoper/internal/fleet/rollout"
	"scoper/internal/output/fleetview"
	"scoper/internal/testutil/hivetest"
)

const passEvery = 10 * time.Second

// service is a reconciler that keeps running, once it is started.
type service struct {
	*reconcile.Service
	// hasInvalidCommit keeps it from loading head.
	hasInvalidCommit atomic.Bool

	mu  sync.Mutex
	log []string
}

func (w *world) newService() *service {
	s := new(service)
	head := w.reconcilerHead()

	s.Service = &reconcile.Service{
		LoadHead: func(context.Context) (reconcile.Head, error) {
			if s.hasInvalidCommit.Load() {
				return reconcile.Head{}, errors.New(".scoper.yaml:3: unknown key")
			}
			head.Commit = w.head()
			return head, nil
		},
		NewShards: func() rollout.Shards { return w.fleet },
		Apply:     true,
		Holder:    "the reconciler",
		Every:     passEvery,
		Log: func(line string) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.log = append(s.log, line)
		},
	}
	return s
}

func (s *service) logged() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.log)
}

func (s *service) request(method, path string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	request := httptest.NewRequestWithContext(context.Background(), method, path, nil)

	s.Handler(fleetview.HTML).ServeHTTP(response, request)
	return response
}

func (s *service) get(path string) string { return s.request(http.MethodGet, path).Body.String() }

func TestTheServiceShowsItsLastPass(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.installMany(0)
		w.migrateAll(config.UpToVerify)
		w.set(&w.b.IsDown, true)

		s := w.newService()
		assert.Equal(t, http.StatusOK, s.request(http.MethodGet, "/healthz").Code)
		assert.Equal(t, http.StatusServiceUnavailable, s.request(http.MethodGet, "/readyz").Code)

		w.inBackground(s.Run)
		time.Sleep(10 * passEvery)

		assert.Equal(t, http.StatusOK, s.request(http.MethodGet, "/healthz").Code, "a restart would not mend a shard")
		assert.Equal(t, http.StatusOK, s.request(http.MethodGet, "/readyz").Code)
		assert.Equal(t, http.StatusMethodNotAllowed, s.request(http.MethodPost, "/").Code)
		assert.Contains(t, s.get("/"), "connection refused")

		metrics := s.get("/metrics")
		assert.Contains(t, metrics, `scoper_shard_up{environment="stage",shard="a"} 1`)
		assert.Contains(t, metrics, `scoper_shard_up{environment="stage",shard="b"} 0`)
		assert.Contains(t, metrics, `scoper_addon_switched{addon="oak",environment="stage",shard="a"} 1`)

		// Nothing more happens, so nothing more is logged.
		before := s.logged()
		time.Sleep(10 * passEvery)
		assert.Equal(t, before, s.logged())
	})
}

func TestAnInvalidCommitDelaysWorkAndLosesNone(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.announceReconciler()
		image := w.betweenOwners()
		w.deploy(w.a).handsOver()

		s := w.newService()
		s.hasInvalidCommit.Store(true)
		w.inBackground(s.Run)
		time.Sleep(10 * passEvery)

		assert.Equal(t, rollout.Released, w.phase(w.a))
		assert.Len(t, s.logged(), 1)
		assert.Contains(t, s.get("/"), "unknown key")

		s.hasInvalidCommit.Store(false)
		time.Sleep(10 * passEvery)

		assert.Equal(t, image, w.shardImage(w.a, "oak"))
		assert.NotContains(t, s.get("/"), "unknown key")
	})
}

func TestJobsCountOnTheServiceOnlyWhileItWorks(t *testing.T) {
	gatedScenario(t, func(_ *testing.T, w gated) {
		w.set(&w.first.IsAsleep, true)
		w.release("oak")

		s := w.newService()
		stop := w.inBackground(s.Run)
		synctest.Wait()
		w.deploy(w.a).handsOver()

		s.hasInvalidCommit.Store(true)
		time.Sleep(10 * passEvery)
		w.deploy(w.a).stops(rollout.NotHealthy)

		s.hasInvalidCommit.Store(false)
		w.deploy(w.a).handsOver()

		stop()
		w.deploy(w.a).stops(rollout.NotHealthy)
	})
}

func TestJobsCountOnTheServiceThroughALongPass(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.installMany(0)
		w.migrateAll(config.UpToVerify)

		// The pass stays in the first wave, after its preflight.
		proceed := make(chan struct{})
		w.onRequest(func(request hivetest.Request) error {
			if request.Stores() && request.Ref.IsSelectorSyncSet() {
				<-proceed
			}
			return nil
		})

		s := w.newService()
		w.inBackground(s.Run)
		defer close(proceed)
		time.Sleep(10 * time.Minute)

		for _, shard := range []*hivetest.Shard{w.a, w.b} {
			lease := rollout.ReconcilerLease(directly{w: w, store: &shard.Store}, w.site(shard), "")
			isFresh, err := lease.IsFresh(t.Context())
			require.NoError(t, err)
			assert.True(t, isFresh, shard.Name)
		}

		require.Len(t, s.logged(), 1)
		assert.Contains(t, s.logged()[0], "done    0-preflight of oak")
	})
}
