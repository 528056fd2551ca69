package reconcile

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"scoper/internal/client/hive"
	"scoper/internal/config"
	"scoper/internal/fleet/deploy"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/status"
)

// Head is what the default branch wants, at one commit.
type Head struct {
	// Commit is "" for a working tree with changes, which allows only a dry run.
	Commit string
	Config config.Fleet
	// Shards has every shard of each environment to reconcile.
	Shards []status.Shard
	// Deploys has the settings of each of those environments.
	Deploys map[string]deploy.Settings
	// ReleaseAt returns an addon's release at an earlier commit, with that commit's renders.
	ReleaseAt func(commit, environment, id string) (deploy.Release, deploy.Repository, error)
}

// Pass is one round over a fleet.
type Pass struct {
	Head   Head
	Shards rollout.Shards
	Apply  bool
	// Holder names the reconciler in leases.
	Holder string
	// AliveFor is how long jobs may count on another pass, or 0 if they may not.
	AliveFor time.Duration
	// OnDone, if set, is told of each finished step at once, and the Report has it too.
	// It is called concurrently.
	OnDone func(Action)
}

// Report is what a pass has done and seen.
type Report struct {
	// Actions are in the order of environments, addons and shards.
	Actions []Action
	// Problems are the shards that could not be read, or are not ready for the reconciler.
	Problems []status.Problem
	Status   status.Report
}

// Action is what has come of a step that was not idle.
type Action struct {
	Addon       string
	Environment string
	Shard       string
	// Name is deploy, or a step of a migration.
	Name string
	rollout.Result
}

// Failed reports whether a shard could not be read, or a request has failed.
func (r Report) Failed() bool {
	hasFailed := func(action Action) bool { return action.State == rollout.Failed }
	return len(r.Problems) > 0 || slices.ContainsFunc(r.Actions, hasFailed)
}

// Run makes the pass. It waits for nothing but the lease of a job that has died.
func (p Pass) Run(ctx context.Context) Report {
	listings := newListings(p.Shards, !p.Apply)

	var sites []*site
	byWave := map[int][]*site{}
	for _, shard := range p.Head.Shards {
		if shard.Shard.Paused {
			continue
		}

		s := p.newSite(ctx, shard, listings)
		sites = append(sites, s)
		byWave[shard.Shard.WaveNumber()] = append(byWave[shard.Shard.WaveNumber()], s)
	}

	ended := make(chan struct{})
	var announcing sync.WaitGroup
	if p.Apply && p.AliveFor > 0 {
		for _, s := range sites {
			announcing.Go(func() { s.keepAnnouncing(ctx, ended) })
		}
	}

	// A wave sees what this pass has finished in the one before.
	for _, wave := range slices.Sorted(maps.Keys(byWave)) {
		var working sync.WaitGroup
		for _, s := range byWave[wave] {
			working.Go(func() { s.reconcile(ctx) })
		}
		working.Wait()
	}

	close(ended)
	announcing.Wait()

	return p.report(ctx, sites, listings)
}

func (p Pass) report(ctx context.Context, sites []*site, listings *listings) Report {
	refresh := status.NoRefresh
	if p.Apply {
		refresh = status.RefreshChanged
	}
	report := Report{Status: status.Read(ctx, listings, p.Head.Shards, refresh)}

	for _, s := range sites {
		report.Actions = append(report.Actions, s.actions...)

		problem := status.Problem{Environment: s.shard.Environment, Shard: s.shard.Shard.Name}
		i := slices.IndexFunc(report.Status.Problems, func(other status.Problem) bool {
			return other.Environment == problem.Environment && other.Shard == problem.Shard
		})

		switch {
		case i >= 0:
			report.Problems = append(report.Problems, report.Status.Problems[i])
		case s.err != nil:
			problem.Message = s.err.Error()
			report.Problems = append(report.Problems, problem)
		}
	}

	slices.SortStableFunc(report.Actions, func(a, b Action) int {
		return cmp.Or(cmp.Compare(a.Environment, b.Environment), cmp.Compare(a.Addon, b.Addon))
	})
	return report
}

// StandDown tells jobs that no further pass will come.
func (p Pass) StandDown(ctx context.Context) {
	var releasing sync.WaitGroup
	for _, shard := range p.Head.Shards {
		connection, err := p.Shards.Connect(shard.Shard, !p.Apply)
		if err == nil {
			releasing.Go(func() { rollout.ReconcilerLease(connection, shard.Site, p.Holder).Release(ctx) })
		}
	}
	releasing.Wait()
}

// listings has one listing of each shard, even of one that several environments share.
type listings struct {
	shards rollout.Shards
	dryRun bool

	mu        sync.Mutex
	byContext map[string]*rollout.Listing
}

func newListings(shards rollout.Shards, dryRun bool) *listings {
	return &listings{shards: shards, dryRun: dryRun, byContext: map[string]*rollout.Listing{}}
}

// Connect implements rollout.Shards.
func (l *listings) Connect(shard config.Shard, _ bool) (hive.Shard, error) {
	return l.of(shard)
}

func (l *listings) of(shard config.Shard) (*rollout.Listing, error) {
	l.mu.Lock()
	defer l.mu.Unlock()

	if l.byContext[shard.KubeContext()] == nil {
		connection, err := l.shards.Connect(shard, l.dryRun)
		if err != nil {
			return nil, err
		}
		l.byContext[shard.KubeContext()] = rollout.NewListing(connection)
	}
	return l.byContext[shard.KubeContext()], nil
}

// byName returns the listing of each of the shards that has a connection.
func (l *listings) byName(shards []config.Shard) map[string]*rollout.Listing {
	named := map[string]*rollout.Listing{}
	for _, shard := range shards {
		if listing, err := l.of(shard); err == nil {
			named[shard.Name] = listing
		}
	}
	return named
}
