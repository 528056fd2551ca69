package pipeline

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"unicode/utf8"

	"scoper/internal/affected"
	"scoper/internal/config"
	"scoper/internal/fleet/rollout"
	"scoper/internal/format/shell"
	"scoper/internal/graph"
	"scoper/internal/run/artifact"
)

// spec returns a job in GitLab's keywords.
func (p *Pipeline) spec(job *Job) jobSpec {
	extras := p.extrasOf(job)
	needs := p.needsOf(job)

	spec := jobSpec{
		Extends:       slices.Concat(p.settings().Extends, extras.Extends),
		Stage:         job.stage,
		Needs:         needs,
		When:          whenOf(job, needs != nil),
		Interruptible: p.plan.Origin.Purpose == affected.Review,
		Timeout:       timeoutOf(job),
		Environment:   p.environmentOf(job),
		ResourceGroup: p.resourceGroupOf(job),
		Variables:     map[string]variable{},
		Artifacts:     p.artifactsOf(job),
	}

	// A job's tags replace the default ones, so it has to repeat them.
	if len(extras.Tags) > 0 {
		spec.Tags = p.tagsWith(extras.Tags)
	}
	if spec.When == whenManual {
		spec.AllowFailure = new(true) // or it would block the pipeline
	}

	maps.Copy(spec.Variables, expanded(p.settings().Variables))
	maps.Copy(spec.Variables, expanded(extras.Variables))

	if job.hasOwnImage() {
		return p.withOwnScript(spec, job)
	}

	spec.Script = p.commands(job)

	// The report has long ended when a person starts a deploy or confirms one. A
	// packed job that resumes work would report the addons that were not confirmed as held back.
	deploysLate := job.Late && (job.group.job.ConfirmJob != "" || job.group.action == confirmTargets)
	resumesOne := job.group.action == resumeTargets && !job.packed()
	if (deploysLate || resumesOne) && p.options.AfterScripts {
		spec.AfterScript = &[]string{p.reportCommand()}
	}

	// A late step reports only to ask for a confirmation, or to take that request back.
	if job.isLateStep() && p.options.AfterScripts {
		hasNews := `[ "$CI_JOB_STATUS" != success ] || [ -n "${` + rollout.ConfirmVariable + `:-}" ]`
		spec.AfterScript = &[]string{"if " + hasNews + "; then " + p.reportCommand() + "; fi"}
	}

	return spec
}

// withOwnScript completes the spec of a job whose image does not have scoper.
func (p *Pipeline) withOwnScript(spec jobSpec, job *Job) jobSpec {
	var dirs graph.ScriptDirs
	if len(job.holders) > 0 {
		dirs.Held = path.Join(artifact.Dir, artifact.HeldDir(job.tipJob.number))
	}
	if job.group.job.Prepare != nil {
		dirs.Prepared = path.Join(artifact.Dir, artifact.PreparedDir(job.tipJob.number))
	}

	script := job.group.job.Script(job.Targets, dirs)

	// The Docker executor keeps an image's entrypoint, which may be no shell.
	spec.Image = &image{Name: job.group.job.Image, Entrypoint: []string{""}}
	spec.AfterScript = &[]string{} // the default one calls scoper

	spec.Variables["SCOPER_APPLY"] = variable{value: strconv.FormatBool(p.isRelease() && job.changesWorld)}
	spec.Variables["SCOPER_OFFLINE"] = variable{value: strconv.FormatBool(p.plan.Offline)}
	maps.Copy(spec.Variables, expanded(script.Variables))

	// GitLab holds variables as UTF-8, so the shell has to set one with other bytes.
	var exports []string
	for _, name := range slices.Sorted(maps.Keys(script.Literals)) {
		value := script.Literals[name]
		if utf8.ValidString(value) {
			spec.Variables[name] = variable{value: value, literal: true}
		} else {
			exports = append(exports, name+"="+shell.Quote(value)+"; export "+name)
		}
	}

	spec.Script = slices.Concat(statusGuards(job), exports, script.Commands)

	return spec
}

func (p *Pipeline) settings() config.Pipeline { return p.plan.Tree.Config.Pipeline }

// extrasOf returns what the configuration adds to one sort of job.
func (p *Pipeline) extrasOf(job *Job) config.JobExtras {
	jobs := p.settings().Jobs

	switch job.group.action {
	case writeReport, checkTip:
		return jobs.Report // a task's settings may be meant for its own image
	case refreshStatus:
		return jobs.Deploy // it needs the same access to the shards
	default:
		return jobs.Named(job.group.name)
	}
}

// tagsWith returns the tags of all jobs and some more, each once.
func (p *Pipeline) tagsWith(more []string) []string {
	var tags []string
	for _, tag := range slices.Concat(p.options.Tags, p.settings().Tags, more) {
		if !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}

	return tags
}

// needsOf returns the jobs that GitLab is to wait for. It returns nil where the job
// waits for all earlier stages instead.
func (p *Pipeline) needsOf(job *Job) *[]need {
	if job.group.action == writeReport {
		return nil
	}

	needs := []need{}

	// The report job passes on the results of all the automatic jobs.
	followsReport := job.Late && !job.isLateStep()
	readsReport := followsReport && job.readsStatuses()

	// Weeks may pass before a person starts a job, and GitLab fails one whose artifacts have expired.
	needsNoFiles := job.isLateStep() || (job.Manual && len(job.prerequisites) == 0)
	if followsReport {
		needs = append(needs, need{job: artifact.ReportJob, withoutArtifacts: needsNoFiles})
	}

	for _, earlier := range job.prerequisites {
		if readsReport && !earlier.Late {
			continue
		}

		needs = append(needs, need{job: earlier.Name, withoutArtifacts: needsNoFiles})
	}

	// Stages cannot order two jobs of one stage.
	sharesStage := func(earlier *Job) bool { return earlier.stage == job.stage }
	stagesAreEnough := !job.Late && !slices.ContainsFunc(job.prerequisites, sharesStage)

	const few = 2
	savesRoom := p.byStage && stagesAreEnough && len(needs) > few
	if len(needs) > maxNeeds || savesRoom {
		return nil
	}

	return &needs
}

// whenOf returns the job's `when`, or "" for GitLab's default.
func whenOf(job *Job, hasNeeds bool) string {
	switch {
	case job.group.action == writeReport:
		return whenAlways
	case job.Manual:
		return whenManual
	case job.Late && !hasNeeds:
		// A stage does not wait for manual jobs, so a person must say when they are done.
		return whenManual
	case job.readsStatuses() && !job.Late:
		return whenAlways
	case job.independent() && len(job.prerequisites) > 0:
		return whenAlways
	default:
		return ""
	}
}

// artifactsOf returns what a job keeps, or nil for one that writes nothing.
func (p *Pipeline) artifactsOf(job *Job) *artifacts {
	action := job.group.action
	if action == refreshStatus || action == removeAddons {
		return nil
	}

	kept := &artifacts{
		When:     whenAlways,
		ExpireIn: "30 days",
		Paths:    []string{artifact.Dir + "/"},
	}

	// Without the record, a later pipeline would repeat all that this one may have handed over.
	if action == writeReport && p.isRelease() && len(p.handovers.mayBeUnderWay) > 0 {
		kept.ExpireIn = "1 year" // like the plan
	}

	for _, folder := range job.group.job.LargeFolders {
		kept.Exclude = append(kept.Exclude, path.Join(artifact.Dir, "*", "*", "**", folder, "**", "*"))
	}

	if action != writeReport && !job.hasOwnImage() {
		dir := path.Join(artifact.Dir, artifact.JobDir(job.number))
		kept.Reports = &reports{
			CodeQuality: path.Join(dir, artifact.CodeQualityFile),
			JUnit:       path.Join(dir, artifact.JUnitFile),
		}
	}

	return kept
}
