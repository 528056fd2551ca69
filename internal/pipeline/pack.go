package pipeline

import (
	"slices"
	"sort"

	"scoper/internal/graph"
)

// greatestWidth returns how many jobs each group may have, for all to stay within
// maxJobs and within GitLab's limit on jobs that have an environment.
func greatestWidth(groups []*group, maxJobs int) int {
	var withEnvironment []*group
	for _, g := range groups {
		if g.environment != "" || g.job.PerTarget || g.job.Deployment {
			withEnvironment = append(withEnvironment, g)
		}
	}

	width := sort.Search(maxJobs, func(width int) bool {
		wider := width + 1

		return countJobs(groups, wider) > maxJobs || countJobs(withEnvironment, wider) > maxEnvironmentJobs
	})

	return max(width, 1)
}

// countJobs returns how many jobs pack gives the groups at most.
func countJobs(groups []*group, width int) int {
	count := 0

	for _, g := range groups {
		jobsPerShare := 1
		if len(g.job.Steps) > 0 {
			isPacked := len(g.units) > width
			jobsPerShare = len(stepsByJob(g.job.Steps, isPacked))
		}

		if g.needsTipJob {
			jobsPerShare *= 2
		}

		count += g.shares(width) * jobsPerShare
	}

	return count
}

// shares returns into how many parts the group's units are divided.
func (g *group) shares(width int) int {
	if len(g.units) <= width {
		return len(g.units)
	}

	// A person should not have to find an addon among several manual jobs. Resumed
	// work follows one such job.
	if g.manual || len(g.job.Steps) > 0 || g.action == resumeTargets {
		return 1
	}

	return width
}

// pack returns the jobs of the groups, and the report job. Each job gets a run of
// neighbouring units, and the runs of a group are of even length.
func pack(groups []*group, width int) []*Job {
	var jobs []*Job

	for _, g := range groups {
		shares := g.shares(width)

		for i := range shares {
			from := i * len(g.units) / shares
			to := (i + 1) * len(g.units) / shares
			units := g.units[from:to]

			if len(g.job.Steps) > 0 {
				jobs = append(jobs, stepJobs(g, units)...)
			} else {
				jobs = append(jobs, newJob(g, units, targetsOf(units)))
			}
		}
	}

	for _, job := range slices.Clone(jobs) {
		if job.group.needsTipJob {
			job.tipJob = newTipJob(job)
			jobs = append(jobs, job.tipJob)
		}
	}

	report := &group{groupKey: groupKey{action: writeReport}, job: reportJob}

	return append(jobs, newJob(report, nil, nil))
}

// targetsOf returns the targets of some units, each once.
func targetsOf(units []unit) []graph.Target {
	count := 0
	for _, u := range units {
		count += len(u.targets)
	}

	targets := make([]graph.Target, 0, count)
	seen := map[graph.ID]bool{}

	for _, u := range units {
		for _, t := range u.targets {
			if !seen[t.ID] {
				seen[t.ID] = true
				targets = append(targets, t)
			}
		}
	}

	return targets
}

// stepsByJob gives each step a job. When packed, an automatic step joins the job of
// the one before: its own could not know which addons a person has chosen.
func stepsByJob(steps []graph.Step, packed bool) [][]graph.Step {
	var jobs [][]graph.Step

	for i, step := range steps {
		if packed && i > 0 && !step.Manual {
			last := len(jobs) - 1
			jobs[last] = append(jobs[last], step)
		} else {
			jobs = append(jobs, []graph.Step{step})
		}
	}

	return jobs
}

// stepJobs returns the jobs that take some units through the steps of their group.
// A step that none of them is to take gets no job.
func stepJobs(g *group, units []unit) []*Job {
	targetsByStep := map[graph.Step][]graph.Target{}
	for _, t := range targetsOf(units) {
		targetsByStep[t.Step] = append(targetsByStep[t.Step], t)
	}

	var jobs []*Job
	late := false

	for _, steps := range stepsByJob(g.job.Steps, len(units) > 1) {
		late = late || steps[0].Manual

		var targets []graph.Target
		for _, step := range steps {
			targets = slices.Concat(targets, targetsByStep[step])
		}
		if len(targets) == 0 {
			continue
		}

		job := newJob(g, units, targets)
		job.steps = steps
		job.stage += "-" + steps[0].Name
		job.Manual = steps[0].Manual
		job.Late = late

		jobs = append(jobs, job)
	}

	return jobs
}
