package rollout

import (
	"context"
	"errors"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"scoper/internal/client/hive"
)

// The results of an Event that are no Reason.
const (
	Succeeded  = "Succeeded"
	handedOver = "HandedOver"
	failed     = "Failed"
)

// conclude records how the work has ended, if that is news. The work's own error
// comes before one from recording it.
func (s *Session) conclude(ctx context.Context, workErr error) Result {
	if s.hasOutcomeToRecord(ctx, workErr) {
		// A job that has overtaken this one records its own outcome.
		saveErr := s.saveOutcome(ctx, workErr)
		if workErr == nil && !errors.Is(saveErr, ErrOvertaken) {
			workErr = saveErr
		}
	}

	if s.record != nil {
		s.Report.Phase = s.Status().Phase
	}
	return Result{State: stateOf(workErr), Err: workErr, Report: s.Report, Idle: s.nothingToDo}
}

// hasOutcomeToRecord keeps the history to what people need. An outcome alone creates
// no record, and changes none that the job had nothing to do with.
func (s *Session) hasOutcomeToRecord(ctx context.Context, workErr error) bool {
	if s.record == nil || s.nothingToDo || ctx.Err() != nil {
		return false
	}
	if s.Status().Phase == "" && s.Status().Handover == nil {
		return false
	}

	switch stateOf(workErr) {
	case Retry:
		if s.IsReconciler {
			return s.Status().Waiting() != s.describe(workErr)
		}
		return s.IsLastStep || !s.Apply
	case Refused:
		return !s.IsReconciler || s.isNewRefusal(workErr)
	case Failed:
		return !s.IsReconciler
	}
	return true
}

// isNewRefusal reports whether work was refused, and not just as in the reconciler's
// last pass.
func (s *Session) isNewRefusal(workErr error) bool {
	if s.record == nil || stateOf(workErr) != Refused {
		return false
	}
	return !s.IsReconciler || s.Status().Blocked() != s.describe(workErr)
}

// describe returns the message of a condition about an error.
func (s *Session) describe(workErr error) string {
	return truncate(s.Action + ": " + workErr.Error())
}

// saveOutcome records how the work ended. If the health can be seen, it goes
// into the record and the report too.
func (s *Session) saveOutcome(ctx context.Context, workErr error) error {
	if s.IsReconciler && stateOf(workErr) == Retry {
		return s.Save(ctx, func(status *Status) {
			status.setWaiting(resultOf(workErr), s.describe(workErr))

			// The reconciler goes on where a job has given up.
			isSameWork := strings.HasPrefix(status.Blocked(), s.Action+": ")
			if isSameWork && status.BlockedBy() != UnhealthyRelease {
				status.setCondition(conditionBlocked, metav1.ConditionFalse, resultOf(workErr), "")
			}
		})
	}

	view, haveView := s.view(ctx)
	err := s.Save(ctx, func(status *Status) {
		if haveView {
			status.Observe(view)
		}
		s.recordEnd(status, workErr)
	})

	if haveView {
		status := s.Status()
		s.Report.Clusters = &status.Clusters
		s.NoteLeftBehind(status.Migration)
	}
	return err
}

// recordEnd sets the conditions and adds the event of a job that has ended.
func (s *Session) recordEnd(status *Status, workErr error) {
	result := resultOf(workErr)

	status.stopWaiting()
	if workErr == nil && s.Report.UnderWay != "" {
		result = handedOver
		status.setWaiting(result, s.Action+": "+s.Report.UnderWay)
	}

	if workErr == nil {
		status.setCondition(conditionBlocked, metav1.ConditionFalse, result, "")
	} else {
		status.setCondition(conditionBlocked, metav1.ConditionTrue, result, s.describe(workErr))
	}

	status.addEvent(Event{
		Time:     metav1.Now(),
		Action:   s.Action,
		Result:   result,
		Phase:    status.Phase,
		Commit:   s.Commit,
		Pipeline: s.PipelineURL,
	})
}

// resultOf says in one word how the work ended.
func resultOf(workErr error) string {
	if workErr == nil {
		return Succeeded
	}
	if refusal, ok := errors.AsType[*Refusal](workErr); ok {
		return string(refusal.Reason)
	}
	return failed
}

// view joins the clusters as last read with the applied sets as they are now. It
// returns false if the step never read the clusters, or a set cannot be read.
func (s *Session) view(ctx context.Context) (View, bool) {
	if !s.clusters.isRead {
		return View{}, false
	}

	sets, err := s.AppliedSets(ctx)
	if err != nil {
		return View{}, false
	}

	view := View{Clusters: s.clusters.all, Sets: map[string]hive.SyncSet{}, Operator: s.Operator}
	for _, set := range sets {
		view.Sets[set.GetName()] = set
	}
	return view, true
}

// AppliedSets returns those of the record's SelectorSyncSets that exist.
func (s *Session) AppliedSets(ctx context.Context) ([]hive.SyncSet, error) {
	var sets []hive.SyncSet
	for _, name := range s.Status().AppliedSetNames() {
		set, err := hive.GetSet(ctx, s.Hive, name)
		if err != nil {
			return nil, err
		}
		if set != nil {
			sets = append(sets, *set)
		}
	}
	return sets, nil
}
