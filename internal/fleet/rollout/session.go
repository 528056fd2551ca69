package rollout

import (
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"scoper/internal/client/hive"
)

// Session is a running Job.
type Session struct {
	Job
	// Hive is the job's shard. In a dry run it validates writes and stores none.
	Hive   *hive.Shard
	Store  Store
	Report Report
	// Operator is set by work that has read addon-operator's metrics, so that the
	// record's health includes them.
	Operator *Component

	record      *Record
	deadline    time.Time      // for all waiting
	nothingToDo bool           // the job's outcome is not to be recorded
	clusters    []hive.Cluster // as last read, or nil if they never were
}

// Status returns the record's status as last read or saved.
func (s *Session) Status() Status {
	return s.record.Status
}

// RecordName returns the name of the addon's record on the shard.
func (s *Session) RecordName() string {
	return s.record.Name
}

// Save changes the record's status. A dry run changes only its own copy.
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

// SavePhase saves a phase, unless the record already has it.
func (s *Session) SavePhase(ctx context.Context, phase Phase) error {
	if s.Status().Phase == phase {
		return nil
	}
	return s.Save(ctx, func(status *Status) {
		status.Phase = phase
	})
}

// ReadClusters reads the shard's clusters. The health that the job records when
// it ends comes from its last such reading.
func (s *Session) ReadClusters(ctx context.Context) ([]hive.Cluster, error) {
	clusters, err := s.Hive.Clusters(ctx)
	if err != nil {
		return nil, err
	}

	// The copy is not nil even if the shard has no clusters.
	s.clusters = append([]hive.Cluster{}, clusters...)
	return clusters, nil
}

// run reads the record, does the work and records its outcome. The work's own
// error comes before one from recording it.
func (s *Session) run(ctx context.Context, work Work) error {
	record, err := s.Store.Get(ctx, s.Addon, s.Environment)
	if err != nil {
		return err
	}
	if record.Spec.Paused && !s.EvenIfPaused {
		return Refuse(Paused, "record %s has spec.paused; clear it and run this job again", record.Name)
	}
	s.record = record
	s.deadline = time.Now().Add(s.Timeout)

	workErr := work(ctx, s)
	s.Report.Phase = s.Status().Phase

	// An outcome alone creates no record, and changes none that the job had
	// nothing to do with.
	neverDeployed := s.Status().Phase == ""
	if neverDeployed || s.nothingToDo || ctx.Err() != nil {
		return workErr
	}

	saveErr := s.saveOutcome(ctx, workErr)
	if workErr != nil {
		return workErr
	}
	return saveErr
}

// saveOutcome records how the work ended. If the health can be seen, it goes
// into the record and the report too.
func (s *Session) saveOutcome(ctx context.Context, workErr error) error {
	view, haveView := s.view(ctx)
	result := resultOf(workErr)

	err := s.Save(ctx, func(status *Status) {
		if haveView {
			status.Observe(view)
		}

		if workErr == nil {
			status.setCondition(conditionBlocked, metav1.ConditionFalse, result, "")
		} else {
			message := s.Action + ": " + workErr.Error()
			status.setCondition(conditionBlocked, metav1.ConditionTrue, result, message)
		}

		status.addEvent(Event{
			Time:     metav1.Now(),
			Action:   s.Action,
			Result:   result,
			Phase:    status.Phase,
			Commit:   s.Commit,
			Pipeline: s.PipelineURL,
		})
	})

	if haveView {
		status := s.Status()
		s.Report.Clusters = &status.Clusters
		s.NoteLeftBehind(status.Migration)
	}
	return err
}

// resultOf says in one word how the work ended.
func resultOf(workErr error) string {
	if workErr == nil {
		return Succeeded
	}
	if refusal, ok := errors.AsType[*Refusal](workErr); ok {
		return string(refusal.Reason)
	}
	return "Failed"
}

// view joins the clusters as last read with the applied sets as they are now. It
// returns false if the job never read the clusters, or a set cannot be read.
func (s *Session) view(ctx context.Context) (View, bool) {
	if s.clusters == nil {
		return View{}, false
	}

	sets := map[string]hive.SyncSet{}
	for _, ref := range s.Status().Applied {
		if !ref.IsSelectorSyncSet() {
			continue
		}
		set, err := s.Hive.SelectorSyncSet(ctx, ref.Name)
		if err != nil {
			return View{}, false
		}
		if set != nil {
			sets[ref.Name] = *set
		}
	}
	return View{Clusters: s.clusters, Sets: sets, Operator: s.Operator}, true
}
