package rollout

import (
	"context"

	"scoper/internal/client/hive"
)

// Session is a Job during one step.
type Session struct {
	Job
	// Hive is the job's shard. In a dry run it validates writes and stores none.
	Hive   hive.Shard
	Store  Store
	Report Report
	// Operator is set by work that has read the addon's health from the metrics, so
	// that the record's health includes it.
	Operator *Component

	record *Record
	// allow is asked before each write.
	allow       func(hive.Ref) error
	isLooking   bool
	nothingToDo bool // the job's outcome is not to be recorded
	clusters    *clusterReading
}

// clusterReading is the clusters as last read.
type clusterReading struct {
	all    []hive.Cluster
	isRead bool
}

// do reads the record, and does the work.
func (s *Session) do(ctx context.Context, work Work) error {
	record, err := s.Store.Get(ctx, s.Addon, s.Environment)
	if err != nil {
		return err
	}
	if record.Spec.Paused && !s.EvenIfPaused {
		return Refuse(Paused, "record %s has spec.paused; clear it and run this job again", record.Name)
	}

	s.record = record
	return work(ctx, s)
}

// Status returns the record's status as last read or saved.
func (s *Session) Status() Status {
	return s.record.Status
}

// RecordName returns the name of the addon's record on the shard.
func (s *Session) RecordName() string {
	return s.record.Name
}

// Save changes the record's status. It writes nothing if that is already so, and a
// dry run changes only its own copy.
func (s *Session) Save(ctx context.Context, change func(*Status)) error {
	if !s.Apply {
		s.record.changeStatus(change)
		return nil
	}

	saved, err := s.Store.Update(ctx, s.record, change)
	if err != nil {
		return err
	}
	s.record = saved
	return nil
}

// SavePhase saves a phase.
func (s *Session) SavePhase(ctx context.Context, phase Phase) error {
	return s.Save(ctx, func(status *Status) {
		status.Phase = phase
	})
}

// StopWaiting records that no work is under way.
func (s *Session) StopWaiting(ctx context.Context) error {
	return s.Save(ctx, (*Status).stopWaiting)
}

// RequireLease comes before an effect that is no write to the shard. The work has to
// return its error.
func (s *Session) RequireLease() error {
	return s.allow(hive.Ref{})
}

// RequireNewCRD refuses if the shard would drop what a feature has to record.
func (s *Session) RequireNewCRD(ctx context.Context, feature string) error {
	if s.Status().hasLaterFields() {
		return nil
	}
	return CheckCRD(ctx, s.Shards, s.Site, feature)
}

// Begin notes that the job has made its change, and only waits from now on.
func (s *Session) Begin() {
	s.Report.hasBegun = true
}

// HasBegun reports whether this step or an earlier one of the job has called Begin. What
// the shard shows after that may be the work of this job, and is no reason to start again.
func (s *Session) HasBegun() bool {
	return s.Report.hasBegun
}

// Clusters returns the shard's clusters, which are read once for a step or a
// reconciler's pass. They may show too little progress, and never too much.
func (s *Session) Clusters(ctx context.Context) ([]hive.Cluster, error) {
	if s.clusters.isRead {
		return s.clusters.all, nil
	}
	if listing := s.Listings[s.Shard.Name]; listing != nil {
		return s.readClusters(ctx, listing)
	}
	return s.readClusters(ctx, s.Hive)
}

// FreshClusters reads the clusters again, under the lease, for a decision that could
// delete something.
func (s *Session) FreshClusters(ctx context.Context) ([]hive.Cluster, error) {
	if err := s.RequireLease(); err != nil {
		return nil, err
	}
	return s.readClusters(ctx, s.Hive)
}

func (s *Session) readClusters(ctx context.Context, shard hive.Shard) ([]hive.Cluster, error) {
	clusters, err := shard.Clusters(ctx)
	if err != nil {
		return nil, err
	}

	*s.clusters = clusterReading{all: clusters, isRead: true}
	return clusters, nil
}

// CheckSynced waits until every reachable cluster has these generations of the sets, and
// then notes the sleeping clusters that lack them. A dry run waits for nothing.
func (s *Session) CheckSynced(ctx context.Context, sets ...hive.SyncSet) error {
	if !s.Apply {
		return nil
	}

	clusters, err := s.Clusters(ctx)
	if err != nil {
		return err
	}

	var behind, notes []string
	hasFailed := false
	for _, set := range sets {
		state, err := SyncStateOf(set, clusters)
		if err != nil {
			return err
		}
		behind = append(behind, state.Behind...)
		notes = append(notes, state.Asleep...)
		notes = append(notes, state.Undeleted...)
		hasFailed = hasFailed || state.Failed > 0
	}

	if len(behind) == 0 || s.IsLastStep {
		s.Note(notes...)
	}

	refusal := Refuse(NotSynced, "the change is on the shard, and not on every reachable cluster")
	refusal.IsOnCourse = !hasFailed
	return refusal.IfAny(behind)
}
