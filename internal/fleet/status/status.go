// Package status compares what git wants on each shard with what is there.
package status

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"scoper/internal/client/hive"
	"scoper/internal/client/metrics"
	"scoper/internal/fleet/migrate"
	"scoper/internal/fleet/rollout"
)

// Shard is one site, and what head wants there.
type Shard struct {
	rollout.Site
	Addons []Addon
	// Metrics is nil if the environment has none.
	Metrics *metrics.Client
}

// Addon is an addon that head has.
type Addon struct {
	ID, Folder string
	// Digest is deploy.Digest of its render, or "" if it does not render.
	Digest string
	// Migrates says that an entry of migrations covers this shard.
	Migrates bool
}

// Drift says how a shard differs from git.
type Drift string

// The kinds of drift.
const (
	InSync      Drift = "none"
	NotDeployed Drift = "not deployed"
	Differs     Drift = "differs from git"
	Edited      Drift = "edited on the shard"
	NotInGit    Drift = "not in git"
	Unknown     Drift = "unknown"
)

// Report is the state of a fleet.
type Report struct {
	Version int   `json:"version"`
	Rows    []Row `json:"addons"`
	// Problems are the shards that could not be read, or refreshed.
	Problems []Problem `json:"problems"`
}

// Row is one addon on one shard.
type Row struct {
	Addon string `json:"addon"` // the id
	// Folder is empty if git no longer has the addon.
	Folder        string        `json:"folder,omitempty"`
	Environment   string        `json:"environment"`
	Shard         string        `json:"shard"`
	ShardPaused   bool          `json:"shardPaused,omitempty"`
	Phase         rollout.Phase `json:"phase,omitempty"`
	Commit        string        `json:"commit,omitempty"`
	PendingCommit string        `json:"pendingCommit,omitempty"`
	Pipeline      string        `json:"pipeline,omitempty"`
	rollout.Observation
	Drift Drift `json:"drift"`
	// Migrates is true if git asks for a migration, or one has begun.
	Migrates bool `json:"migrates"`
	Switched bool `json:"switched"`
	// Blocked says why the last job stopped.
	Blocked    string   `json:"blocked,omitempty"`
	LeftBehind []string `json:"leftBehind,omitempty"`
	// Remove is the command for an addon that is NotInGit.
	Remove string `json:"remove,omitempty"`
}

// Problem is an error on one shard.
type Problem struct {
	Environment string `json:"environment"`
	Shard       string `json:"shard"`
	Message     string `json:"message"`
}

// Switched counts the rows that migrate, and those of them that are done.
func (r Report) Switched() (done, total int) {
	for _, row := range r.Rows {
		if row.Migrates {
			total++
		}
		if row.Switched {
			done++
		}
	}
	return done, total
}

// Read reads all shards at once. One that cannot be read gives a Problem, and
// rows of Unknown health. With refresh it also writes the health to the records.
func Read(ctx context.Context, shards []Shard, refresh bool) Report {
	rows, errs := make([][]Row, len(shards)), make([]error, len(shards))
	var reading sync.WaitGroup
	for i, shard := range shards {
		reading.Go(func() { rows[i], errs[i] = shard.read(ctx, refresh) })
	}
	reading.Wait()
	report := Report{Version: 1, Rows: []Row{}, Problems: []Problem{}}
	for i, shard := range shards {
		report.Rows = append(report.Rows, rows[i]...)
		if errs[i] != nil {
			report.Problems = append(report.Problems, Problem{shard.Environment, shard.Shard.Name, errs[i].Error()})
		}
	}
	slices.SortStableFunc(report.Rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.Environment, b.Environment), cmp.Compare(a.Addon, b.Addon))
	})
	return report
}

func (s Shard) read(ctx context.Context, refresh bool) ([]Row, error) {
	store, records, view, err := s.load(ctx, refresh)
	if err != nil {
		return s.rows(nil, rollout.View{}, Unknown), err
	}
	var failures []error
	for _, record := range records {
		if record.Readable() != nil {
			continue
		}
		seen := view
		seen.Operator = s.operator(ctx, record, view)
		if refresh {
			_, err := store.Update(ctx, record, func(status *rollout.Status) { status.Observe(seen) })
			if !errors.Is(err, rollout.ErrOvertaken) { // that job records what it sees
				failures = append(failures, err)
			}
		}
		record.Status.Observe(seen)
	}
	return s.rows(records, view, NotDeployed), errors.Join(failures...)
}

// load reads a shard in four paged lists, however many addons it has.
func (s Shard) load(ctx context.Context, write bool) (store rollout.Store, records []*rollout.Record, view rollout.View, err error) {
	store.Namespace = s.Namespace
	if store.Shard, err = hive.Connect(s.Shard.KubeContext(), !write); err != nil {
		return store, nil, view, err
	}
	if records, err = store.List(ctx); err != nil {
		return store, nil, view, err
	}
	records = slices.DeleteFunc(records, func(r *rollout.Record) bool {
		return r.Spec.Environment != s.Environment || r.Status.Phase == rollout.Removed
	})
	view.Sets = map[string]hive.SyncSet{}
	if err = store.Shard.EachSelectorSyncSet(ctx, func(set hive.SyncSet) { view.Sets[set.GetName()] = set }); err == nil {
		view.Clusters, err = store.Shard.Clusters(ctx)
	}
	return store, records, view, err
}

// operator asks the metrics about an addon that addon-operator has adopted.
func (s Shard) operator(ctx context.Context, record *rollout.Record, view rollout.View) *rollout.Component {
	form, exists := view.Sets[hive.AddonSetName(record.Spec.Addon)]
	if !record.Status.Phase.Reached(rollout.Adopted) || !exists {
		return nil
	}
	unknown := &rollout.Component{Name: rollout.OperatorComponent, Health: rollout.Unknown, Message: "the environment has no metrics"}
	if s.Metrics == nil {
		return unknown
	}
	evidence, err := migrate.Gather(ctx, s.Metrics, record.Spec.Addon, form, view.Clusters)
	if err != nil {
		unknown.Message = err.Error()
		return unknown
	}
	return evidence.Component()
}
