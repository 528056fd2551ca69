package pipeline

// A target that stops before a destructive step fails its job, and GitLab skips the
// jobs that wait for it. So after the job that confirms it, those come once more.
//
// A job starts only when all that it needs has run, and most confirm jobs never do.
// Each resuming job therefore waits for exactly one of them.

import (
	"slices"

	"scoper/internal/graph"
)

// confirmation is what one confirm job accepts while nothing is packed.
type confirmation struct {
	job         string // the Name of the confirmed targets' graph.Job
	environment string
	addon       string
}

// resumption divides resumed work so finely that a group has at most one unit for each
// of a confirm group. It is then packed only if that group is packed into one job.
type resumption struct {
	confirmedJob         string
	confirmedEnvironment string
	targetEnvironment    string
}

// confirmJobOf returns the job that performs the targets of another again.
func confirmJobOf(job graph.Job) graph.Job {
	return graph.Job{Name: job.ConfirmJob, Stage: "confirm", Position: graph.ReportPosition + 1}
}

// addConfirmations adds the confirm jobs of some work, and the jobs that resume after them.
func (c *grouping) addConfirmations(work []graph.Target) {
	finder := confirmationFinder{targets: map[graph.ID]graph.Target{}, found: map[graph.ID][]confirmation{}}
	for _, t := range work {
		finder.targets[t.ID] = t
	}

	for _, t := range work {
		job := t.Job()

		for _, confirmed := range finder.find(t) {
			if job.ConfirmJob != "" {
				key := groupKey{action: confirmTargets, name: job.Name, environment: confirmed.environment, manual: true}
				c.add(key, confirmJobOf(job), t.Addon, t)

				continue
			}

			key := keyOf(t, job, true)
			key.action = resumeTargets
			key.resumption = resumption{
				confirmedJob:         confirmed.job,
				confirmedEnvironment: confirmed.environment,
				targetEnvironment:    t.Environment,
			}

			resumed := job
			resumed.Position = graph.ReportPosition + 1
			c.add(key, resumed, confirmed.addon, t)
		}
	}
}

// confirmationFinder remembers what it has found for each target.
type confirmationFinder struct {
	targets map[graph.ID]graph.Target
	found   map[graph.ID][]confirmation
}

// find returns a target's own confirmation, or else those that it waits for, directly
// or not. An addon's target counts only that addon's: with one job for each pair of
// addons, no pipeline would fit.
func (f confirmationFinder) find(t graph.Target) []confirmation {
	if found, isKnown := f.found[t.ID]; isKnown {
		return found
	}
	f.found[t.ID] = nil // ends a cycle, which orderStages reports

	job := t.Job()

	var found []confirmation

	switch {
	case job.ConfirmJob != "":
		found = []confirmation{{job: job.Name, environment: keyOf(t, job, false).environment, addon: t.Addon}}

	case !t.Manual && len(job.Steps) == 0:
		found = f.findAmongPrerequisites(t)
	}

	f.found[t.ID] = found

	return found
}

func (f confirmationFinder) findAmongPrerequisites(t graph.Target) []confirmation {
	var found []confirmation
	seen := map[confirmation]bool{}

	for _, id := range t.Prerequisites() {
		earlier, isWork := f.targets[id]
		if !isWork {
			continue
		}

		for _, confirmed := range f.find(earlier) {
			counts := t.Addon == "" || t.Addon == confirmed.addon
			if counts && !seen[confirmed] {
				seen[confirmed] = true
				found = append(found, confirmed)
			}
		}
	}

	return found
}

// repeats reports whether a job performs targets that an earlier one has tried.
func (j *Job) repeats() bool {
	return j.group.action == confirmTargets || j.group.action == resumeTargets
}

// repeatersByJob returns, for each resuming job, the jobs that perform targets again
// for the same confirm job, by target.
func repeatersByJob(jobs []*Job) map[*Job]map[graph.ID]*Job {
	byConfirmation := map[confirmation]map[graph.ID]*Job{}

	for _, job := range jobs {
		if job.group.action != confirmTargets {
			continue
		}

		repeaters := map[graph.ID]*Job{}
		for _, t := range job.Targets {
			repeaters[t.ID] = job
		}
		for _, u := range job.units {
			byConfirmation[confirmation{job: job.group.name, environment: job.group.environment, addon: u.addon}] = repeaters
		}
	}

	byJob := map[*Job]map[graph.ID]*Job{}

	for _, job := range jobs {
		g := job.group
		if g.action != resumeTargets {
			continue
		}

		confirmed := confirmation{job: g.confirmedJob, environment: g.confirmedEnvironment, addon: job.units[0].addon}
		byJob[job] = byConfirmation[confirmed]
		for _, t := range job.Targets {
			byJob[job][t.ID] = job
		}
	}

	return byJob
}

// repeatersFirst puts the jobs that have the last word on a target before the others.
func repeatersFirst(jobs []*Job) []*Job {
	isFirstTry := func(job *Job) bool { return !job.repeats() }

	return slices.Concat(
		slices.DeleteFunc(slices.Clone(jobs), isFirstTry),
		slices.DeleteFunc(slices.Clone(jobs), (*Job).repeats),
	)
}
