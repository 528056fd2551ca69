package pipeline

import (
	"slices"
	"sort"

	"scoper/internal/fleet/migrate"
	"scoper/internal/target"
)

// manual reports whether the group's jobs, or some of them, wait for a person.
func (g group) manual() bool {
	return g.role == confirming || g.role == removing || g.role == migrating || g.role == deploying && g.shard == ""
}

// packedSteps are the jobs of a packed migration. The one for Upsert goes on to Verify.
var packedSteps = []migrate.Step{migrate.Preflight, migrate.Upsert, migrate.Finalize, migrate.Rollback}

// shares returns into how many parts the group is split, if it may have at most
// so many. A person should not have to find an addon among several manual jobs.
func (u *units) shares(most int) int {
	if len(u.all) > most && u.manual() {
		return 1
	}
	return min(len(u.all), most)
}

func (u *units) jobs(most int) int {
	switch {
	case u.role != migrating:
		return u.shares(most)
	case len(u.all) > most:
		return len(packedSteps)
	}
	return len(u.all) * len(migrate.Steps())
}

func countJobs(groups []*units, most int) (count int) {
	for _, u := range groups {
		count += u.jobs(most)
	}
	return count
}

// widest returns the most jobs that one group may have, for all to stay within the limit.
func widest(groups []*units, limit int) int {
	onShards := slices.DeleteFunc(slices.Clone(groups), func(u *units) bool { return u.environment == "" && u.role != tasking })
	return max(1, sort.Search(limit, func(most int) bool {
		return countJobs(groups, most+1) > limit || countJobs(onShards, most+1) > maxEnvironmentJobs
	}))
}

// pack gives each job a run of neighbouring units, of even length.
func pack(groups []*units, most int) []*Job {
	var jobs []*Job
	for _, u := range groups {
		shares := u.shares(most)
		for i := range shares {
			job := &Job{group: u.group, units: u.all[i*len(u.all)/shares : (i+1)*len(u.all)/shares], Manual: u.manual()}
			for _, unit := range job.units {
				job.Targets = append(job.Targets, unit.targets...)
			}
			if u.role == migrating {
				jobs = append(jobs, steps(job)...)
			} else {
				jobs = append(jobs, job)
			}
		}
	}
	return append(jobs, &Job{group: group{role: reporting}})
}

// steps splits a migration into a job per step.
func steps(whole *Job) []*Job {
	var jobs []*Job
	for _, step := range migrate.Steps() {
		targets := slices.DeleteFunc(slices.Clone(whole.Targets), func(t target.Target) bool { return t.Inputs.(target.MigrateInputs).Step != step })
		if whole.packed() && !slices.Contains(packedSteps, step) {
			// Jobs of their own could not know which addons the person has chosen.
			last := jobs[len(jobs)-1]
			last.Targets = append(last.Targets, targets...)
			continue
		}
		job := *whole
		job.step, job.Manual, job.Targets = step, step.Manual(), targets
		jobs = append(jobs, &job)
	}
	return slices.DeleteFunc(jobs, func(j *Job) bool { return len(j.Targets) == 0 })
}
