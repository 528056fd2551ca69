package pipeline

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"

	"scoper/internal/graph"
	"scoper/internal/run/artifact"
)

// maxNameLength leaves room for a number within GitLab's 255 characters.
const maxNameLength = 240

// numberAndName numbers the jobs in their order, and gives each a name of its own.
func numberAndName(jobs []*Job) {
	taken := map[string]bool{}

	for i, job := range jobs {
		job.number = i + 1

		job.Name = nameOf(job)
		if taken[job.Name] {
			job.Name += fmt.Sprintf(" (job %d)", job.number)
		}
		taken[job.Name] = true
	}
}

// nameOf returns a name such as "deploy: ember stage hive-a". It is never one that
// GitLab reserves or hides, since it starts with a word and a colon.
func nameOf(job *Job) string {
	g := job.group
	if g.action == writeReport {
		return artifact.ReportJob
	}

	if job.Guards != nil {
		_, guarded, _ := strings.Cut(nameOf(job.Guards), ": ")

		if job.Guards.group.job.Prepare != nil {
			return "prepare: " + guarded
		}

		return "tip: " + guarded
	}

	steps := job.step().Name
	if len(job.steps) > 1 {
		steps += " to " + job.steps[len(job.steps)-1].Name
	}

	parts := []string{g.job.Variant, subjectOf(job), slug(g.environment), g.shard, steps}
	if g.action == resumeTargets {
		parts = append(parts, "after", confirmedSubject(job))
	}

	withoutEmptyParts := strings.Fields(strings.Join(parts, " "))
	name := g.job.Name + ": " + strings.Join(withoutEmptyParts, " ")

	return name[:min(len(name), maxNameLength)]
}

// ConfirmJobNames returns the name of the job that confirms a target, and the form of
// its name where one job serves many addons.
func ConfirmJobNames(t graph.Target) (own, shared string) {
	name := func(subject string) string { return t.Job().ConfirmJob + ": " + subject + " " + slug(t.Environment) }

	return name(slug(t.Addon)), name("N addons")
}

// subjectOf says which addons a job is for.
func subjectOf(job *Job) string {
	first := slug(job.units[0].addon)

	switch {
	case job.group.action == resumeTargets && job.Targets[0].Addon == "":
		return ""

	case job.packed() && job.group.action == resumeTargets:
		return fmt.Sprintf("%d addons %s", len(job.units), slug(job.Targets[0].Environment))

	case job.packed() && (job.Manual || len(job.steps) > 0):
		return fmt.Sprintf("%d addons", len(job.units))

	case job.packed():
		last := slug(job.units[len(job.units)-1].addon)

		return cmp.Or(first, "repository") + " to " + cmp.Or(last, "repository")

	case job.group.job.PerTarget && job.group.environment == "":
		return first + " " + slug(job.Targets[0].Environment)

	case first == "" && len(job.Targets) > 0:
		return slug(strings.ReplaceAll(string(job.Targets[0].ID), "/", "-"))

	default:
		return first
	}
}

// confirmedSubject says which confirm job a resuming one follows, where its name does not yet.
func confirmedSubject(job *Job) string {
	target := job.Targets[0]
	parts := []string{"confirm"}

	if target.Addon == "" && !job.packed() {
		parts = append(parts, slug(job.units[0].addon))
	}
	if target.Environment != job.group.confirmedEnvironment {
		parts = append(parts, slug(job.group.confirmedEnvironment))
	}

	return strings.Join(parts, " ")
}

// slug makes a name fit for a job, an environment and a resource group. One that
// had to change ends in a hash, so that it stays distinct.
func slug(name string) string {
	const longest = 63

	safe := strings.Map(safeRune, name)
	if safe == name && len(name) <= longest {
		return name
	}

	hash := fmt.Sprintf("-%.3x", sha256.Sum256([]byte(name)))

	return safe[:min(len(safe), longest-len(hash))] + hash
}

func safeRune(r rune) rune {
	isAllowed := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_.", r)
	if isAllowed && r < unicode.MaxASCII {
		return r
	}

	return '-'
}
