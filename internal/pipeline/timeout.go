package pipeline

import (
	"fmt"
	"time"

	"scoper/internal/run"
)

const (
	// usualTimeout is what GitLab gives a job, unless the project has changed it.
	usualTimeout = time.Hour
	// timeoutMargin is for pulling the image, cloning and uploading.
	timeoutMargin = 10 * time.Minute
	// longestTimeout bounds a sum of many timeouts, which hardly ever all run out.
	longestTimeout = 24 * time.Hour
)

// timeoutOf outlasts what the job's targets may take, so that scoper says what was
// slow before GitLab ends the job. It is "" where the project's timeout is to apply.
func timeoutOf(job *Job) string {
	if len(job.Targets) == 0 {
		return ""
	}

	if job.Targets[0].Shard == "" {
		return inMinutes(scriptTimeout(job))
	}

	timeout := shardTimeout(job)
	if timeout <= usualTimeout {
		return ""
	}

	return inMinutes(timeout)
}

// scriptTimeout allows for targets that run one after the other. It is 0 if they have no timeout.
func scriptTimeout(job *Job) time.Duration {
	var sum, longest time.Duration
	for _, t := range job.Targets {
		sum += t.Timeouts.Work
		longest = max(longest, t.Timeouts.Work)
	}

	if sum == 0 {
		return 0
	}

	return max(min(sum, longestTimeout), longest) + timeoutMargin
}

// shardTimeout allows for the targets of one addon to follow each other. Addons run
// side by side, in rounds.
func shardTimeout(job *Job) time.Duration {
	var lease, work, soak time.Duration
	for _, t := range job.Targets {
		if t.Addon == job.Targets[0].Addon {
			lease = t.Timeouts.Lease
			work += t.Timeouts.Work
			soak += t.Timeouts.Soak
		}
	}
	rounds := time.Duration((len(job.units) + run.MaxWaitingOnShards - 1) / run.MaxWaitingOnShards)

	return min(lease+work*rounds+timeoutMargin, longestTimeout) + soak*rounds
}

func inMinutes(timeout time.Duration) string {
	if timeout == 0 {
		return ""
	}

	return fmt.Sprintf("%d minutes", timeout/time.Minute)
}
