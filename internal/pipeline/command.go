package pipeline

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/format/shell"
	"scoper/internal/run/artifact"
)

// The variables of the child and of its manual jobs.
const (
	originVariable = "SCOPER_ORIGIN"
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
	case checkTip:
		return []string{p.tipCommand(job)}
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
		[]string{"scoper", "status", "--refresh", "--environment", shell.Quote(listItem(job.group.environment))},
		p.workFlags(),
	)
}

// listItem returns a name as one item of a flag that takes a list, which is read as CSV.
func listItem(name string) string {
	if !strings.ContainsAny(name, `,"`) {
		return name
	}

	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

func (p *Pipeline) tipCommand(job *Job) string {
	return commandLine(
		[]string{"scoper", "run", "--check-tip"},
		p.workFlags(),
		[]string{"--job", strconv.Itoa(job.number)},
		afterFlags(job.Guards),
		p.affectedFlags(job.Guards),
		p.targetNames(job.Guards),
	)
}

// removeCommands removes the job's addon. A packed job lists its addons, and
// removes only the one that a person names.
func (p *Pipeline) removeCommands(job *Job) []string {
	remove := commandLine(
		[]string{"scoper", job.group.remover.Removal.Command, "--apply"},
		p.workFlags(),
		confirmFlags(job),
		[]string{"--environment", shell.Quote(job.group.environment), "--"},
	)

	if !job.packed() {
		return []string{remove + " " + shell.Quote(job.units[0].addon)}
	}

	units := job.units
	if p.Ranged {
		units = units[:min(len(units), maxListed)]
	}

	list := []string{"printf", `'Removed from git: %s\n'`}
	for _, u := range units {
		list = append(list, shell.Quote(finding.Printable(u.addon)))
	}

	return []string{commandLine(list), remove + " " + requiredAddons(job)}
}

func (p *Pipeline) runCommand(job *Job) string {
	return commandLine(
		[]string{"scoper", "run"},
		p.workFlags(),
		[]string{"--job", strconv.Itoa(job.number)},
		p.applyFlags(job),
		afterFlags(job),
		p.enforcedFlags(job),
		p.affectedFlags(job),
		addonFlags(job),
		confirmFlags(job),
		p.targetNames(job),
	)
}

// statusGuards do in the shell what --after does in scoper. To GitLab, a manual
// job that has failed is one that has succeeded. And without the files of its tip
// job, a script would not see what is held back.
func statusGuards(job *Job) []string {
	var guards []string

	for _, earlier := range job.prerequisites {
		// A late job with many prerequisites becomes manual, and so does its tip job.
		mayBeManual := earlier.Manual || (earlier.Guards != nil && earlier.Late)
		marksHeld := earlier == job.tipJob && len(job.holders) > 0
		if !mayBeManual && !marksHeld {
			continue
		}

		statuses := path.Join(artifact.Dir, artifact.JobDir(earlier.number), artifact.StatusesFile)
		guards = append(guards, fmt.Sprintf(
			`if ! test -f %s || grep -qE '"status": "(failed|blocked)"' %[1]s; then echo %s; exit 1; fi`,
			statuses, shell.Quote(earlier.Name+" did not pass. The end of its log says what to do.")))
	}

	return guards
}
