package pipeline

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"scoper/internal/format/shell"
	"scoper/internal/graph"
	"scoper/internal/run/artifact"
)

// The variables of the child and of its manual jobs.
const (
	originVariable  = "SCOPER_ORIGIN"
	confirmVariable = "SCOPER_CONFIRM"
	// AddonsVariable names addons, for a whole pipeline or for one manual job.
	AddonsVariable = "SCOPER_ADDONS"
)

// maxListed is how many names a command of a Ranged pipeline may list.
const maxListed = 50

// commands returns the script of a job that runs scoper.
func (p *Pipeline) commands(job *Job) []string {
	switch job.group.action {
	case writeReport:
		return []string{p.reportCommand()}
	case refreshStatus:
		return []string{p.statusCommand(job)}
	case removeAddons:
		return p.removeCommands(job)
	default:
		return []string{p.runCommand(job)}
	}
}

// commandLine joins words that are already quoted.
func commandLine(words ...[]string) string { return strings.Join(slices.Concat(words...), " ") }

// headFlags make a command read what the plan has read.
func (p *Pipeline) headFlags() []string {
	var flags []string

	if !p.plan.Uncommitted {
		// Artifacts and caches in the checkout must not pass for changes.
		flags = append(flags, "--head", "HEAD")
	}
	if dir := p.plan.Origin.AddonsDir; dir != "" {
		flags = append(flags, "--addons-dir", shell.Quote(dir))
	}

	return flags
}

// workFlags are the headFlags, and --offline if the plan is.
func (p *Pipeline) workFlags() []string {
	flags := p.headFlags()
	if p.plan.Offline {
		flags = append(flags, "--offline")
	}

	return flags
}

func (p *Pipeline) reportCommand() string {
	return commandLine(
		[]string{"scoper", "report", "--final"},
		p.headFlags(),
		[]string{"--origin", `"$` + originVariable + `"`},
	)
}

func (p *Pipeline) statusCommand(job *Job) string {
	return commandLine(
		[]string{"scoper", "status", "--refresh", "--environment", shell.Quote(job.group.environment)},
		p.workFlags(),
	)
}

// removeCommands removes the job's addon. A packed job lists its addons, and
// removes only the one that a person names.
func (p *Pipeline) removeCommands(job *Job) []string {
	remove := commandLine(
		[]string{"scoper", "remove", "--apply"},
		p.workFlags(),
		[]string{"--environment", shell.Quote(job.group.environment), "--"},
	)

	if !job.packed() {
		return []string{remove + " " + shell.Quote(job.units[0].addon)}
	}

	units := job.units
	if p.Ranged {
		units = units[:min(len(units), maxListed)]
	}

	list := []string{"echo", "Removed from git:"}
	for _, u := range units {
		list = append(list, shell.Quote(u.addon))
	}

	return []string{commandLine(list), remove + " " + requiredAddons("the id of one addon")}
}

func (p *Pipeline) runCommand(job *Job) string {
	return commandLine(
		[]string{"scoper", "run"},
		p.workFlags(),
		[]string{"--job", strconv.Itoa(job.number)},
		p.applyFlags(job),
		afterFlags(job),
		p.gateFlags(job),
		addonFlags(job),
		confirmFlags(job),
		p.targetNames(job),
	)
}

// applyFlags allow changes on the default branch, and only to a job that declares a use for that.
func (p *Pipeline) applyFlags(job *Job) []string {
	if p.isRelease() && (job.changesWorld || job.group.job.PassesApply) {
		return []string{"--apply"}
	}

	return nil
}

// afterFlags name the jobs whose statuses the job reads.
func afterFlags(job *Job) []string {
	if !job.readsStatuses() {
		return nil
	}

	numbers := make([]string, len(job.prerequisites))
	for i, earlier := range job.prerequisites {
		numbers[i] = strconv.Itoa(earlier.number)
	}

	return []string{"--after", strings.Join(numbers, ",")}
}

// gateFlags name the targets that may fail the job.
func (p *Pipeline) gateFlags(job *Job) []string {
	if !job.group.job.PassesGate {
		return nil
	}

	gate := p.plan.Gate(job.Targets)
	if p.Ranged && len(gate) > maxListed {
		gate = []string{graph.GateNewest}
	}

	var flags []string
	for _, word := range gate {
		flags = append(flags, "--gate", shell.Quote(word))
	}

	return flags
}

// addonFlags say for which addons a manual job is started. In a packed job a person
// may choose, and has to where one start would be too much to do to them all.
func addonFlags(job *Job) []string {
	confirms := job.group.action == confirmTargets
	required := requiredAddons("folder names, with commas between")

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
func requiredAddons(what string) string {
	return fmt.Sprintf(`"${%s:?start this job with the variable %[1]s set to %s}"`, AddonsVariable, what)
}

// confirmFlags let a person accept what a job has refused, and named in its log.
func confirmFlags(job *Job) []string {
	if job.group.action == confirmTargets || job.step().Undoes {
		return []string{"--confirm", `"${` + confirmVariable + `:-}"`}
	}

	return nil
}

// manualJobGuards do in the shell what --after does in scoper. To GitLab, a manual
// job that has failed is one that has succeeded.
func manualJobGuards(job *Job) []string {
	var guards []string

	for _, earlier := range job.prerequisites {
		if !earlier.Manual {
			continue
		}

		statuses := path.Join(artifact.Dir, artifact.JobDir(earlier.number), artifact.StatusesFile)
		guards = append(guards, fmt.Sprintf(
			`if ! test -f %s || grep -qE '"status": "(failed|blocked)"' %[1]s; then echo %s; exit 1; fi`,
			statuses, shell.Quote(earlier.Name+" did not pass")))
	}

	return guards
}
