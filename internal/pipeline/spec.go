package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"scoper/internal/affected"
	"scoper/internal/config"
	"scoper/internal/run"
	"scoper/internal/run/artifact"
)

// spec returns a job in GitLab's keywords.
func (p *Pipeline) spec(job *Job) jobSpec {
	extras := p.extrasOf(job)
	needs := p.needsOf(job)

	spec := jobSpec{
		Extends:       slices.Concat(p.settings().Extends, extras.Extends),
		Stage:         job.stage,
		Image:         job.group.job.Image,
		Needs:         needs,
		When:          whenOf(job, needs != nil),
		Interruptible: p.plan.Origin.Purpose == affected.Review,
		Timeout:       timeoutOf(job),
		Environment:   environmentOf(job),
		ResourceGroup: resourceGroupOf(job),
		Variables:     map[string]variable{},
		Artifacts:     artifactsOf(job),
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

	// The report has long ended when a person starts a deploy or confirms one.
	updatesComment := job.Late && (job.group.job.ConfirmJob != "" || job.group.action == confirmTargets)
	if updatesComment && p.options.AfterScripts {
		spec.AfterScript = &[]string{p.reportCommand()}
	}

	return spec
}

// withOwnScript completes the spec of a job whose image does not have scoper.
func (p *Pipeline) withOwnScript(spec jobSpec, job *Job) jobSpec {
	script := job.group.job.Script(job.Targets)

	spec.Script = slices.Concat(manualJobGuards(job), script.Commands)
	spec.AfterScript = &[]string{} // the default one calls scoper

	spec.Variables["SCOPER_APPLY"] = variable{value: strconv.FormatBool(p.isRelease() && job.changesWorld)}
	spec.Variables["SCOPER_OFFLINE"] = variable{value: strconv.FormatBool(p.plan.Offline)}
	maps.Copy(spec.Variables, expanded(script.Variables))
	for name, value := range script.Literals {
		spec.Variables[name] = variable{value: value, literal: true}
	}

	return spec
}

func (p *Pipeline) settings() config.Pipeline { return p.plan.Tree.Config.Pipeline }

// extrasOf returns what the configuration adds to one sort of job.
func (p *Pipeline) extrasOf(job *Job) config.JobExtras {
	jobs := p.settings().Jobs

	switch job.group.action {
	case writeReport:
		return jobs.Report
	case removeAddons, refreshStatus:
		return jobs.Deploy // they need the same access to the shards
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
	if followsReport {
		needs = append(needs, need{job: artifact.ReportJob})
	}

	readsReport := followsReport && job.readsStatuses()
	for _, earlier := range job.prerequisites {
		if readsReport && !earlier.Late {
			continue
		}

		// Weeks may pass before a late step, and GitLab fails a job whose artifacts have expired.
		needs = append(needs, need{job: earlier.Name, withoutArtifacts: job.isLateStep()})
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

// environmentOf returns the job's GitLab environment, or nil. It gives protection
// and scoped variables.
func environmentOf(job *Job) *environment {
	isDeployment := job.group.job.Deployment && !job.Manual && !job.packed()

	switch {
	case isDeployment:
		return &environment{Name: placeOf(job)}
	case job.group.environment != "":
		// GitLab refuses to start a deployment that a newer one has overtaken. That
		// would lock a manual job out after each release.
		return &environment{Name: placeOf(job), Action: "access"}
	default:
		return nil
	}
}

// resourceGroupOf keeps the jobs of one place from running at once. It may return "".
func resourceGroupOf(job *Job) string {
	g := job.group

	switch {
	case g.job.OneAtATime:
		return "scoper/" + g.job.Name
	case g.environment != "" && (job.packed() || job.step().Undoes):
		// One would queue behind every addon, and the other behind the step that it undoes.
		return ""
	case g.environment != "" || g.job.Deployment:
		return "scoper/" + placeOf(job)
	default:
		return ""
	}
}

// placeOf names what a job changes: ENV/SHARD/ADDON for work in an environment, with
// "all" for a part that has several, and otherwise JOB/VARIANT/ADDON/ENV.
func placeOf(job *Job) string {
	const all = "all"

	g := job.group

	if g.environment == "" {
		place := path.Join(g.job.Name, g.job.Variant)
		if job.packed() {
			return place
		}

		return path.Join(place, slug(job.Targets[0].Addon), slug(job.Targets[0].Environment))
	}

	addon := all
	if !job.packed() {
		addon = cmp.Or(slug(job.units[0].addon), all)
	}

	return strings.Join([]string{slug(g.environment), cmp.Or(g.shard, all), addon}, "/")
}

// timeoutOf outlasts what the job's targets may wait for, so that scoper names the
// lagging clusters before GitLab ends the job. It is "" where the usual hour is enough.
func timeoutOf(job *Job) string {
	const (
		usual   = time.Hour
		margin  = 10 * time.Minute
		longest = 24 * time.Hour
	)

	// The targets of one addon follow each other. Addons run side by side, in rounds.
	var lease, work time.Duration
	for _, t := range job.Targets {
		if t.Addon == job.Targets[0].Addon {
			lease = t.Timeouts.Lease
			work += t.Timeouts.Work
		}
	}
	rounds := (len(job.units) + run.MaxWaitingOnShards - 1) / run.MaxWaitingOnShards

	total := min(lease+work*time.Duration(rounds)+margin, longest)
	if total <= usual {
		return ""
	}

	return fmt.Sprintf("%d minutes", total/time.Minute)
}

// artifactsOf returns what a job keeps, or nil for one that writes nothing.
func artifactsOf(job *Job) *artifacts {
	action := job.group.action
	if action == refreshStatus || action == removeAddons {
		return nil
	}

	kept := &artifacts{
		When:     whenAlways,
		ExpireIn: "30 days",
		Paths:    []string{artifact.Dir + "/"},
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
