package rollout

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"scoper/internal/client/hive"
)

// Pauses between two looks at a shard. A look at a large one is not cheap, so a
// pause is also never shorter than the look before it.
const (
	firstPause   = 200 * time.Millisecond
	longestPause = 15 * time.Second
)

// Session is a running Job.
type Session struct {
	Job
	Hive   *hive.Shard
	Store  Store
	Report Report
	// Operator is set by work that has read addon-operator's metrics.
	Operator *Component

	record   *Record
	deadline time.Time
	idle     bool
	clusters []hive.Cluster // as last read; nil if never
}

// Status returns the record's status as last read or saved.
func (s *Session) Status() Status { return s.record.Status }

// Save changes the record's status. A dry run changes only its own copy.
func (s *Session) Save(ctx context.Context, change func(*Status)) error {
	if !s.Apply {
		s.record.change(change)
		return nil
	}
	saved, err := s.Store.Update(ctx, s.record, change)
	if err == nil {
		s.record = saved
	}
	return err
}

// Enter saves a phase.
func (s *Session) Enter(ctx context.Context, phase Phase) error {
	if s.Status().Phase == phase {
		return nil
	}
	return s.Save(ctx, func(status *Status) { status.Phase = phase })
}

// Done sets the report's summary: the first text, or in a dry run the second.
func (s *Session) Done(did, would string) {
	s.Report.Summary = did
	if !s.Apply {
		s.Report.Summary = "dry run: " + would
	}
}

// Idle says that there is nothing to do, and leaves the record as it is.
func (s *Session) Idle(format string, args ...any) {
	s.idle, s.Report.Summary = true, fmt.Sprintf(format, args...)
}

// Show puts a change into the report. A nil object is one that does not exist.
// A second change to one object extends the first.
func (s *Session) Show(before, after *hive.Object) {
	if before != nil {
		if i := slices.IndexFunc(hive.RefsOf(s.Report.After), hive.RefOf(*before).Same); i >= 0 {
			s.Report.After, before = slices.Delete(s.Report.After, i, i+1), nil
		}
	}
	if before != nil {
		s.Report.Before = append(s.Report.Before, hive.Bare(*before))
	}
	if after != nil {
		s.Report.After = append(s.Report.After, hive.Bare(*after))
	}
}

// Note adds to the report.
func (s *Session) Note(notes ...string) { s.Report.Notes = append(s.Report.Notes, notes...) }

// NoteLeftBehind names the clusters that kept the addon when they lost its label.
func (s *Session) NoteLeftBehind(migration *Migration) {
	if migration == nil {
		return
	}
	for _, name := range migration.LeftBehind {
		s.Note(name + " lost its label in Upsert mode, and still has the addon; once the mode is Sync, label it, let it sync, and remove the label again")
	}
}

// BackupName names the Secret that holds the addon's legacy SelectorSyncSet.
func (s *Session) BackupName() string { return s.record.Name + ".backup" }

// Clusters reads the shard's clusters afresh.
func (s *Session) Clusters(ctx context.Context) ([]hive.Cluster, error) {
	clusters, err := s.Hive.Clusters(ctx)
	if err == nil {
		s.clusters = append([]hive.Cluster{}, clusters...)
	}
	return clusters, err
}

// Await repeats check until it passes, or the job's time is up and its last
// error stands. It gives up at once on what waiting cannot cure. A dry run
// checks once.
func (s *Session) Await(ctx context.Context, check func() error) error {
	said := ""
	for pause := firstPause; ; pause = min(pause*3/2, longestPause) {
		began := time.Now()
		err := check()
		var refusal *Refusal
		hopeless := hive.Lasting(err) || errors.As(err, &refusal) && !refusal.Reason.passes()
		if err == nil || hopeless || !s.Apply {
			return err
		}
		left := time.Until(s.deadline)
		if left <= 0 {
			return fmt.Errorf("after %s: %w", s.Timeout, err)
		}
		if err.Error() != said {
			said = err.Error()
			s.Progress("waiting: %s", said)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(min(max(pause, time.Since(began)), left)):
		}
	}
}

// passes reports whether clusters can clear a refusal by themselves.
func (r Reason) passes() bool {
	return r == NotSynced || r == GateClosed || r == NotHealthy || r == OperatorNotReady
}

// AwaitSync waits until every cluster that Hive reaches has these generations of
// the sets, and notes the clusters that it does not reach. A dry run waits for nothing.
func (s *Session) AwaitSync(ctx context.Context, sets ...hive.SyncSet) error {
	if !s.Apply {
		return nil
	}
	var asleep []string
	err := s.Await(ctx, func() error {
		clusters, err := s.Clusters(ctx)
		if err != nil {
			return err
		}
		var behind []string
		asleep = nil
		for _, set := range sets {
			progress, err := ProgressOf(set, clusters)
			if err != nil {
				return err
			}
			behind, asleep = append(behind, progress.Behind...), append(asleep, progress.Asleep...)
		}
		return Refuse(NotSynced, "the change is on the shard, and not on every reachable cluster").Over(behind)
	})
	s.Note(asleep...)
	return err
}

// view joins the clusters as last read with the applied sets as they are now.
func (s *Session) view(ctx context.Context) (View, error) {
	if s.clusters == nil {
		return View{}, errors.New("the clusters were not read")
	}
	view := View{Clusters: s.clusters, Sets: map[string]hive.SyncSet{}, Operator: s.Operator}
	for _, ref := range s.Status().Applied {
		if !ref.IsSelectorSyncSet() {
			continue
		}
		set, err := s.Hive.SelectorSyncSet(ctx, ref.Name)
		if err != nil {
			return View{}, err
		}
		if set != nil {
			view.Sets[ref.Name] = *set
		}
	}
	return view, nil
}
