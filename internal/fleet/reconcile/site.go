package reconcile

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"scoper/internal/config"
	"scoper/internal/fleet/migrate"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/status"
)

const (
	// addonsAtOnce is how many addons of a shard take a step at a time.
	addonsAtOnce = 8
	// leaseWait outlasts the lease of a job that has died. That of a live one is not waited for.
	leaseWait = 90 * time.Second
)

// site is a pass at work on one shard of one environment.
type site struct {
	Pass
	shard    status.Shard
	listings *listings

	store rollout.Store
	// checkCRD asks the shard only once, and only when work is due.
	checkCRD func() error

	mu      sync.Mutex
	actions []Action
	// err keeps the pass from the shard, or from all new work there.
	err error
}

func (s *site) environment() config.Environment {
	return s.Head.Config.Environments[s.shard.Environment]
}

func (p Pass) newSite(ctx context.Context, shard status.Shard, listings *listings) *site {
	checkCRD := sync.OnceValue(func() error {
		return rollout.CheckCRD(ctx, p.Shards, shard.Site, "the reconciler")
	})
	return &site{Pass: p, shard: shard, listings: listings, checkCRD: checkCRD}
}

// keepAnnouncing tells jobs that the site is served, until the pass has ended. That may
// take far longer than AliveFor, and the site's wave may be the last.
func (s *site) keepAnnouncing(ctx context.Context, ended <-chan struct{}) {
	listing, err := s.listings.of(s.shard.Shard)
	if err != nil || !s.isReadyForWork() {
		return // the pass reports either
	}
	lease := rollout.ReconcilerLease(listing, s.shard.Site, s.Holder)

	for {
		if err := lease.Announce(ctx, s.AliveFor); err != nil {
			s.fail(err)
		}

		select {
		case <-ended:
			return
		case <-time.After(s.AliveFor / 3):
		}
	}
}

func (s *site) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.err = err
}

func (s *site) reconcile(ctx context.Context) {
	addons, err := s.begin(ctx)
	if err != nil {
		s.fail(err)
		return
	}

	var working errgroup.Group
	working.SetLimit(addonsAtOnce)
	for _, a := range addons {
		working.Go(func() error {
			a.advance(ctx)
			return nil
		})
	}
	_ = working.Wait() // each step's error is in its Action

	s.startMigrations(ctx, addons)
}

// begin lists the shard, and returns the addons that both git and the shard have, by id.
func (s *site) begin(ctx context.Context) ([]*addon, error) {
	listing, err := s.listings.of(s.shard.Shard)
	if err != nil {
		return nil, err
	}
	s.store = rollout.Store{Shard: listing, Namespace: s.shard.Namespace}

	records, err := s.store.List(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := listing.Clusters(ctx); err != nil {
		return nil, err
	}

	var addons []*addon
	for _, record := range records {
		i := slices.IndexFunc(s.shard.Addons, func(a status.Addon) bool { return a.ID == record.Spec.Addon })
		isOurs := i >= 0 && record.Spec.Environment == s.shard.Environment

		if isOurs && !record.Spec.Paused && record.CheckReadable() == nil {
			addons = append(addons, &addon{site: s, Addon: s.shard.Addons[i], status: record.Status})
		}
	}
	return addons, nil
}

// isReadyForWork reports whether the shard keeps all that the reconciler records.
func (s *site) isReadyForWork() bool {
	err := s.checkCRD()
	if err != nil {
		s.fail(err)
	}
	return err == nil
}

// startMigrations starts those that are due, in order, while fewer than maxMigrations are
// under way. One that is stuck keeps its place, so that a fault does not spread.
func (s *site) startMigrations(ctx context.Context, addons []*addon) {
	underWay := 0
	for _, a := range addons {
		if a.isMigrating() {
			underWay++
		}
	}

	for _, a := range addons {
		if !a.wantsToStart {
			continue
		}
		if underWay >= s.environment().MigrationsAtATime() {
			a.note(string(migrate.Upsert), rollout.Result{State: rollout.Retry, Err: errNoTurn})
			continue
		}

		a.mayStart = true
		a.advance(ctx)

		wouldStart := !s.Apply && a.last.State == rollout.Done
		if a.isMigrating() || wouldStart {
			underWay++
		}
	}
}

var errNoTurn = errors.New("as many migrations are under way as maxMigrations allows")
