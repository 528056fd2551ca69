package pipeline

// This file holds the flags that differ from one `scoper run` job to the next.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"scoper/internal/fleet/rollout"
	"scoper/internal/format/shell"
	"scoper/internal/graph"
)

// applyFlags allow changes on the default branch, and only to a job that declares a use for that.
func (p *Pipeline) applyFlags(job *Job) []string {
	if p.plan.Offline && job.group.job.AppliesOnlyOnline {
		return nil
	}

	if p.isRelease() && (job.changesWorld || job.group.job.PassesApply) {
		return []string{"--apply"}
	}

	return nil
}

// afterFlags name the jobs whose statuses the job reads. The first to have a target's counts.
func afterFlags(job *Job) []string {
	read := job.holders
	if job.readsStatuses() {
		read = job.prerequisites
	}
	if len(read) == 0 {
		return nil
	}

	numbers := make([]string, len(read))
	for i, earlier := range repeatersFirst(read) {
		numbers[i] = strconv.Itoa(earlier.statusWriter().number)
	}

	return []string{"--after", strings.Join(numbers, ",")}
}

// enforcedFlags name the targets that may fail the job.
func (p *Pipeline) enforcedFlags(job *Job) []string {
	if !job.group.job.NamesEnforced {
		return nil
	}

	enforced := p.plan.Enforced(job.Targets)
	if p.Ranged && len(enforced) > maxListed {
		enforced = []string{graph.EnforceNewest}
	}

	var flags []string
	for _, id := range p.plan.Existing(enforced) {
		flags = append(flags, "--existing", shell.Quote(id))
	}
	for _, word := range enforced {
		flags = append(flags, "--gate", shell.Quote(word))
	}

	return flags
}

// maxAffectedSize is how many bytes the affected addons may take in a job of a Ranged pipeline.
const maxAffectedSize = 50_000

// affectedFlags name the affected addons, for a job whose targets are given them. Without
// any such flag, they are given all addons.
func (p *Pipeline) affectedFlags(job *Job) []string {
	if !slices.ContainsFunc(job.Targets, func(t graph.Target) bool { return t.ReadsAffected }) {
		return nil
	}
	if len(p.plan.Affected) == 0 {
		return []string{"--affected", "''"}
	}

	// A flag for each keeps every argument short, and any name whole.
	var flags []string
	for _, folder := range p.plan.Affected {
		flags = append(flags, "--affected", shell.Quote(folder))
	}

	if p.Ranged && len(commandLine(flags)) > maxAffectedSize {
		return nil
	}

	return flags
}

// addonFlags say for which addons a manual job is started. In a packed job a person
// may choose, and has to where one start would be too much to do to them all.
func addonFlags(job *Job) []string {
	confirms := job.group.action == confirmTargets
	required := requiredAddons(job)

	switch {
	case confirms && job.packed():
		return []string{"--confirm", required, "--addon-name", required}
	case confirms:
		return []string{"--confirm", shell.Quote(job.units[0].addon)}
	case !job.Manual || !job.packed():
		return nil
	case job.step().Optional:
		return []string{"--addon-name", required}
	default:
		return []string{"--addon-name", `"${` + AddonsVariable + `:-}"`}
	}
}

// requiredAddons expands to AddonsVariable, and ends the job if that is not set.
func requiredAddons(job *Job) string {
	return fmt.Sprintf(`"${%s:?%s}"`, AddonsVariable, job.HowToStart())
}

// confirmFlags let a person accept what a job has refused, and named in its log.
func confirmFlags(job *Job) []string {
	g := job.group
	isConfirmableRemoval := g.remover != nil && g.remover.Removal.TakesConfirm

	if g.action == confirmTargets || isConfirmableRemoval || len(job.steps) > 0 {
		return []string{"--confirm", `"${` + rollout.ConfirmVariable + `:-}"`}
	}

	return nil
}
