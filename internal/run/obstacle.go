package run

import (
	"cmp"
	"fmt"

	"scoper/internal/graph"
)

// Obstructed returns the results of the targets that the statuses of earlier jobs
// keep from running. It performs nothing, and takes the other targets to pass.
func Obstructed(targets []graph.Target, earlier []Result) ([]Result, error) {
	s, err := newSchedule(targets, earlier)
	if err != nil {
		return nil, err
	}

	var results []Result

	for _, id := range s.order {
		i := s.indexOf[id]
		if i >= s.toPerform {
			continue
		}

		s.results[i] = NewResult(s.targets[i], Passed)
		if obstacle := s.obstacleOf(s.targets[i]); obstacle != nil {
			s.results[i] = *obstacle
			results = append(results, *obstacle)
		}
	}

	return results, nil
}

// obstacleOf returns the result of a target that its prerequisites keep from running,
// or nil. They must have ended. A failure comes first, since only that needs fixing,
// and work under way comes last, since only that does not fail the run.
func (s *schedule) obstacleOf(t graph.Target) *Result {
	var supersededBy string
	var heldBy graph.ID

	for _, id := range t.Needs {
		i, isKnown := s.indexOf[id]
		if !isKnown {
			continue
		}

		// Passing a reason on names the target that failed, however long the chain is.
		switch needed := &s.results[i]; {
		case needed.SupersededBy != "":
			supersededBy = needed.SupersededBy
		case needed.Status == Blocked && needed.Error != "":
			return blockedResult(t, needed.Error)
		case needed.Status.FailsRun():
			return blockedResult(t, fmt.Sprintf("%s did not pass", id))
		case needed.Status == Held:
			heldBy = cmp.Or(heldBy, needed.HeldBy, id)
		case needed.Status == UnderWay && !t.GoesOnBeside(id):
			heldBy = cmp.Or(heldBy, id)
		}
	}

	switch {
	case supersededBy != "":
		result := blockedResult(t, fmt.Sprintf("it needs work that a newer commit, %.8s, has taken over", supersededBy))
		result.SupersededBy = supersededBy

		return result

	case heldBy != "":
		return new(HeldResult(t, heldBy))

	default:
		return nil
	}
}

func blockedResult(t graph.Target, why string) *Result {
	result := NewResult(t, Blocked)
	result.Error = why

	return &result
}
