package pipeline

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"scoper/internal/affected/base"
	"scoper/internal/fleet/migrate"
	"scoper/internal/graph"
	"scoper/internal/target"
)

// link gives the jobs their prerequisites, stages, order, numbers and names.
func (p *Pipeline) link() error {
	p.byID = map[target.ID]*Job{}
	for _, job := range p.Jobs {
		job.Late = job.Manual || job.late || job.role == migrating && job.step != migrate.Preflight
		job.stage = stageOf(job)
		for _, t := range job.Targets {
			if job.role != confirming {
				p.byID[t.ID] = job
			}
		}
	}
	roles := []role{building, checking, tasking, promoting, deploying, refreshing, reporting, confirming, removing, migrating}
	slices.SortStableFunc(p.Jobs, func(a, b *Job) int {
		return cmp.Or(cmp.Compare(slices.Index(roles, a.role), slices.Index(roles, b.role)), cmp.Compare(a.wave, b.wave),
			cmp.Compare(slices.Index(migrate.Steps(), a.step), slices.Index(migrate.Steps(), b.step)))
	})
	var stages graph.Graph[string]
	for _, job := range p.Jobs {
		p.findPrerequisites(job)
		if !job.Late {
			stages.Add(job.stage)
		}
	}
	for _, job := range p.Jobs {
		if job.Late {
			stages.Add(job.stage, string(reporting))
		} else {
			stages.Add(string(reporting), job.stage)
		}
		for _, earlier := range job.prerequisites {
			stages.Add(job.stage, earlier.stage)
		}
	}
	var err error
	if p.stages, err = stages.Order(); err != nil {
		return fmt.Errorf("ordering the stages: %w", err)
	}
	slices.SortStableFunc(p.Jobs, func(a, b *Job) int {
		return cmp.Compare(slices.Index(p.stages, a.stage), slices.Index(p.stages, b.stage))
	})
	taken := map[string]bool{}
	for i, job := range p.Jobs {
		if job.number, job.Name = i+1, nameOf(job); taken[job.Name] {
			job.Name += fmt.Sprintf(" (job %d)", job.number)
		}
		taken[job.Name] = true
	}
	for _, job := range p.Jobs {
		slices.SortFunc(job.prerequisites, func(a, b *Job) int { return cmp.Compare(a.number, b.number) })
	}
	return nil
}

func (p *Pipeline) findPrerequisites(job *Job) {
	own, seen := map[target.ID]bool{}, map[*Job]bool{nil: true}
	for _, t := range job.Targets {
		own[t.ID] = true
	}
	for _, t := range job.Targets {
		for _, id := range slices.Concat(t.Needs, t.After) {
			if earlier := p.byID[id]; !own[id] && !seen[earlier] && waits(job, earlier) {
				seen[earlier], job.prerequisites = true, append(job.prerequisites, earlier)
			}
		}
	}
}

// waits leaves out the edges that would cost more than they give.
func waits(job, earlier *Job) bool {
	switch job.role {
	case checking:
		// A render needs only the tag of its index, and a deploy waits for both.
		return !job.packed() && !earlier.packed()
	case migrating:
		// Each step checks its preconditions on the shards, so a job only spares a refusal.
		return earlier.shard == job.shard && !job.packed() && !earlier.packed() && (job.Late || !earlier.Late) ||
			job.step == migrate.Preflight && !earlier.Late
	}
	return true
}

func stageOf(job *Job) string {
	switch {
	case job.role == tasking && job.late:
		return "then-" + job.task
	case job.role == tasking:
		return "task-" + job.task
	case job.role == deploying && job.Manual:
		return "deploy-by-hand"
	case job.role == deploying:
		return fmt.Sprint("deploy-wave-", job.wave)
	case job.role == migrating:
		return "migrate-" + string(job.step)
	}
	return string(job.role)
}

// nameOf never gives a name that GitLab reserves or hides, since each starts with its role.
func nameOf(job *Job) string {
	if job.role == reporting {
		return base.ReportJob
	}
	subject := slug(job.units[0].addon)
	switch last := job.units[len(job.units)-1]; {
	case job.packed() && (job.role == migrating || job.Manual):
		subject = fmt.Sprintf("%d addons", len(job.units))
	case job.packed():
		subject = cmp.Or(subject, "repository") + " to " + cmp.Or(slug(last.addon), "repository")
	case job.role == tasking:
		subject += " " + slug(job.Targets[0].Environment)
	case job.role == checking && subject == "":
		subject = slug(strings.ReplaceAll(string(job.Targets[0].ID), "/", "-"))
	}
	step := string(job.step)
	if job.packed() && job.step == migrate.Upsert {
		step += " to " + string(migrate.Verify)
	}
	words := strings.Fields(strings.Join([]string{job.task, subject, slug(job.environment), job.shard, step}, " "))
	name := string(job.role) + ": " + strings.Join(words, " ")
	return name[:min(len(name), 240)]
}

// slug makes a name fit for a job, an environment and a resource group. One that
// had to change ends in a hash, so that it stays distinct.
func slug(name string) string {
	const longest = 63
	safe := strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_.", r)) {
			return r
		}
		return '-'
	}, name)
	if safe == name && len(name) <= longest {
		return name
	}
	return fmt.Sprintf("%s-%.3x", safe[:min(len(safe), longest-7)], sha256.Sum256([]byte(name)))
}
