package rollout

import (
	"context"
	"errors"
	"fmt"
	"time"

	"scoper/internal/client/hive"
	"scoper/internal/format/words"
)

// The pause between two steps of a job grows by half each time, from the first to
// the longest.
const (
	firstPause   = 200 * time.Millisecond
	longestPause = 15 * time.Second
)

// Run takes steps until the work is done or refused, or the job's time is up. It holds
// no lease in between. A dry run takes one step. The report is valid even if there is
// an error.
func (j Job) Run(ctx context.Context, work Work) (Report, error) {
	result := Step(ctx, j, work, Report{})
	if result.State != Retry || !j.Apply {
		return result.Report, result.Err
	}

	var soFar Report
	deadline := time.Now().Add(j.Timeout)
	lastLogged := ""

	for pause := firstPause; isWorthRepeating(result); pause = min(pause*3/2, longestPause) {
		if j.IsLastStep {
			return result.Report, fmt.Errorf("after %s: %w", words.Duration(j.Timeout), result.Err)
		}

		// What the job has waited for until it could begin does not shorten its time.
		if result.Report.hasBegun && !soFar.hasBegun {
			deadline = time.Now().Add(j.Timeout)
			pause = firstPause
		}
		if result.Wrote || result.Report.hasBegun != soFar.hasBegun {
			soFar = result.Report
		}

		if result.Err.Error() != lastLogged {
			lastLogged = result.Err.Error()
			j.Progress("waiting: %s", lastLogged)

			// Work of several stages gets a quick answer to each.
			if result.Wrote {
				pause = firstPause
			}
		}

		select {
		case <-ctx.Done():
			return result.Report, context.Cause(ctx)
		case <-time.After(min(max(pause, result.After), time.Until(deadline))):
		}

		j.IsLastStep = !time.Now().Before(deadline)
		result = Step(ctx, j, work, soFar)
		deadline = deadline.Add(result.LeaseWait)
	}
	return result.Report, result.Err
}

// isWorthRepeating reports whether a job that is waiting should go on. A request that
// fails meanwhile is tried again, unless it would fail however long the job waits.
func isWorthRepeating(result Result) bool {
	if result.State != Failed {
		return result.State == Retry
	}

	hasNoLease := errors.Is(result.Err, hive.ErrLeaseLost) || errors.Is(result.Err, hive.ErrLeaseHeld)
	return !hasNoLease && !hive.IsPermanent(result.Err)
}
