package pipeline

import (
	"cmp"
	"fmt"
	"slices"

	"scoper/internal/affected"
	"scoper/internal/graph"
)

// layOut returns the pipeline of some jobs. It gives them their prerequisites,
// order, numbers and names.
func layOut(plan *affected.Plan, options Options, jobs []*Job, h handovers) (*Pipeline, error) {
	byID := jobsByTarget(jobs)
	link(jobs, byID)

	slices.SortStableFunc(jobs, func(a, b *Job) int {
		return cmp.Or(
			cmp.Compare(a.group.job.Position, b.group.job.Position),
			cmp.Compare(a.group.wave, b.group.wave),
			cmp.Compare(a.stepIndex(), b.stepIndex()),
		)
	})

	stages, err := orderStages(jobs)
	if err != nil {
		return nil, fmt.Errorf("ordering the stages: %w", err)
	}

	slices.SortStableFunc(jobs, func(a, b *Job) int {
		return cmp.Compare(slices.Index(stages, a.stage), slices.Index(stages, b.stage))
	})

	numberAndName(jobs)
	for _, job := range jobs {
		slices.SortFunc(job.prerequisites, func(a, b *Job) int { return cmp.Compare(a.number, b.number) })
		job.holders = h.holdersOf(job)
	}

	return &Pipeline{
		Jobs:      jobs,
		plan:      plan,
		options:   options,
		stages:    stages,
		byID:      byID,
		handovers: h,
	}, nil
}

// jobsByTarget maps each target to the job that performs it first.
func jobsByTarget(jobs []*Job) map[graph.ID]*Job {
	byID := map[graph.ID]*Job{}

	for _, job := range jobs {
		if job.group.action != performTargets {
			continue
		}
		for _, t := range job.Targets {
			byID[t.ID] = job
		}
	}

	return byID
}

// link gives each job its prerequisites.
func link(jobs []*Job, byID map[graph.ID]*Job) {
	repeaters := repeatersByJob(jobs)

	for _, job := range jobs {
		if job.Guards == nil {
			job.prerequisites = prerequisitesOf(job, repeaters[job], byID)
		}
	}

	// The tip is checked as late as can be, when only the guarded job is left to run.
	for _, job := range jobs {
		if guarded := job.Guards; guarded != nil {
			job.prerequisites = slices.Clone(guarded.prerequisites)
			guarded.prerequisites = append(guarded.prerequisites, job)
		}
	}
}

// prerequisitesOf returns the other jobs that a job waits for, each once. It prefers
// a job that repeats a target to the one that performs it first.
func prerequisitesOf(job *Job, repeaters, byID map[graph.ID]*Job) []*Job {
	own := map[graph.ID]bool{}
	for _, t := range job.Targets {
		own[t.ID] = true
	}

	var prerequisites []*Job
	seen := map[*Job]bool{}

	for _, t := range job.Targets {
		for _, id := range t.Prerequisites() {
			earlier := cmp.Or(repeaters[id], byID[id])
			if earlier == nil || own[id] || seen[earlier] {
				continue
			}
			seen[earlier] = true

			if worthWaiting(job, earlier) {
				prerequisites = append(prerequisites, earlier)
			}
		}
	}

	return prerequisites
}

// worthWaiting reports whether a job waits for one that holds a prerequisite of its
// targets. It need not where nothing goes wrong without that, and does not where
// waiting would cost more than it gives.
func worthWaiting(job, earlier *Job) bool {
	neitherPacked := !job.packed() && !earlier.packed()

	switch {
	case job.independent():
		return neitherPacked

	case len(job.steps) == 0:
		return true

	// Each step checks its preconditions on the shards, so waiting only spares a refusal.
	case earlier.Late && !job.Late:
		return false // it would hold up the report

	case job.stepIndex() == 0:
		return true

	default:
		return neitherPacked && earlier.group.shard == job.group.shard
	}
}

// orderStages returns the stages, each after those that it waits for, and
// otherwise in the order of the jobs. The report stands between the automatic
// stages and the late ones.
func orderStages(jobs []*Job) ([]string, error) {
	var stages graph.Graph[string]

	for _, job := range jobs {
		if !job.Late {
			stages.Add(job.stage)
		}
	}

	for _, job := range jobs {
		if job.Late {
			stages.Add(job.stage, reportJob.Stage)
		} else {
			stages.Add(reportJob.Stage, job.stage)
		}

		for _, earlier := range job.prerequisites {
			stages.Add(job.stage, earlier.stage)
		}
	}

	return stages.Order()
}
