package pipeline

// A job whose target has handed its work over succeeds, and so does one whose targets
// are held back by that. GitLab then starts the jobs after them, so each of those reads
// the statuses for itself. For a job without scoper, its tip job does.

import (
	"slices"

	"scoper/internal/affected"
	"scoper/internal/graph"
)

// handovers knows which targets of a pipeline may end unfinished.
type handovers struct {
	mayBeUnderWay map[graph.ID]bool
	mayBeHeld     map[graph.ID]bool
}

// handoversOf looks at linked targets.
func handoversOf(work []graph.Target) handovers {
	h := handovers{mayBeUnderWay: map[graph.ID]bool{}, mayBeHeld: map[graph.ID]bool{}}
	neededBy := map[graph.ID][]*graph.Target{}
	var queue []graph.ID

	for i, t := range work {
		for _, id := range t.Needs {
			neededBy[id] = append(neededBy[id], &work[i])
		}

		if t.Kind.HandsOver {
			h.mayBeUnderWay[t.ID] = true
			queue = append(queue, t.ID)
		}
	}

	for len(queue) > 0 {
		needed := queue[0]
		queue = queue[1:]

		for _, t := range neededBy[needed] {
			if !h.mayBeHeld[t.ID] && h.mayHold(needed, *t) {
				h.mayBeHeld[t.ID] = true
				queue = append(queue, t.ID)
			}
		}
	}

	return h
}

// mayHold reports whether a target may be held back by one that it needs.
func (h handovers) mayHold(needed graph.ID, t graph.Target) bool {
	return h.mayBeHeld[needed] || (h.mayBeUnderWay[needed] && !t.GoesOnBeside(needed))
}

func (h handovers) canBeHeld(t graph.Target) bool { return h.mayBeHeld[t.ID] }

func (h handovers) canEndUnfinished(t graph.Target) bool {
	return h.mayBeUnderWay[t.ID] || h.mayBeHeld[t.ID]
}

// holdersOf returns those of a job's prerequisites that may hold back one of its targets.
// A late step has none: it gets no artifacts, and checks the shard for itself.
func (h handovers) holdersOf(job *Job) []*Job {
	if job.isLateStep() {
		return nil
	}

	holds := map[graph.ID]bool{}
	for _, t := range job.Targets {
		for _, id := range t.Needs {
			holds[id] = holds[id] || h.mayHold(id, t)
		}
	}

	return slices.DeleteFunc(slices.Clone(job.prerequisites), func(earlier *Job) bool {
		return !slices.ContainsFunc(earlier.Targets, func(t graph.Target) bool { return holds[t.ID] })
	})
}

// SavedPlan is the plan as later pipelines read it.
type SavedPlan struct {
	*affected.Plan
	affected.Unsettled
}

// SavedPlan adds to the plan the work that a green pipeline may still have left unfinished.
func (p *Pipeline) SavedPlan() SavedPlan {
	saved := SavedPlan{Plan: p.plan}
	if !p.isRelease() {
		return saved
	}

	saved.MayHandOver = p.mayHandOver()
	if watch := p.watch(); len(watch.Jobs) > 0 {
		saved.Watched = append(saved.Watched, watch)
	}
	saved.Watched = append(saved.Watched, p.plan.Origin.Watched...)

	return saved
}

// mayHandOver lists the targets that may be unfinished when the report is written.
func (p *Pipeline) mayHandOver() []graph.ID {
	var ids []graph.ID

	for _, job := range p.Jobs {
		for _, t := range job.Targets {
			if !job.Late && p.handovers.canEndUnfinished(t) {
				ids = append(ids, t.ID)
			}
		}
	}

	return ids
}

// watch returns the work that may end unfinished after the report, which no record shows.
func (p *Pipeline) watch() affected.Watch {
	var watch affected.Watch

	for _, job := range p.Jobs {
		isWatched := false

		for _, t := range job.Targets {
			first := p.JobOf(t.ID)
			if !first.Late || first.isLateStep() || !p.handovers.canEndUnfinished(t) {
				continue
			}

			isWatched = true
			if first == job {
				watch.Targets = append(watch.Targets, t.ID)
			}
		}

		if isWatched {
			writer := job.statusWriter()
			watch.Jobs = append(watch.Jobs, affected.WatchedJob{Name: writer.Name, Number: writer.number, Optional: job.repeats()})
		}
	}

	return watch
}
