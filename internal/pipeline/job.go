package pipeline

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"scoper/internal/affected"
	"scoper/internal/affected/base"
	"scoper/internal/config"
	"scoper/internal/fleet/migrate"
	"scoper/internal/run"
	"scoper/internal/target"
)

// jobSpec is a job in GitLab's keywords. A pointer tells an empty list from none.
type jobSpec struct {
	Extends       []string       `yaml:"extends,omitempty,flow"`
	Stage         string         `yaml:"stage"`
	Image         string         `yaml:"image,omitempty"`
	Tags          []string       `yaml:"tags,omitempty,flow"`
	Needs         *[]any         `yaml:"needs,omitempty"` // of names and needs
	When          string         `yaml:"when,omitempty"`
	AllowFailure  *bool          `yaml:"allow_failure,omitempty"`
	Interruptible bool           `yaml:"interruptible,omitempty"`
	Timeout       string         `yaml:"timeout,omitempty"`
	Environment   *environment   `yaml:"environment,omitempty"`
	ResourceGroup string         `yaml:"resource_group,omitempty"`
	Variables     map[string]any `yaml:"variables,omitempty"` // of strings and literals
	Script        []string       `yaml:"script"`
	AfterScript   *[]string      `yaml:"after_script,omitempty"`
	Artifacts     *artifacts     `yaml:"artifacts,omitempty"`
}

type need struct {
	Job       string `yaml:"job"`
	Artifacts bool   `yaml:"artifacts"`
}

// literal is a variable in which $ is just a character.
type literal struct {
	Value  string `yaml:"value"`
	Expand bool   `yaml:"expand"`
}

type environment struct {
	Name   string `yaml:"name"`
	Action string `yaml:"action,omitempty"`
}

type artifacts struct {
	When     string            `yaml:"when"`
	ExpireIn string            `yaml:"expire_in"`
	Paths    []string          `yaml:"paths,flow"`
	Exclude  []string          `yaml:"exclude,omitempty"`
	Reports  map[string]string `yaml:"reports,omitempty"`
}

func (p *Pipeline) spec(job *Job) jobSpec {
	spec := jobSpec{Stage: job.stage, Interruptible: p.plan.Origin.Purpose == affected.Review, Variables: map[string]any{}, Artifacts: artifactsOf(job)}
	p.addExtras(job, &spec)
	p.order(job, &spec)
	place(job, &spec)
	spec.Timeout = timeout(job)
	if job.ownImage() != "" {
		p.shellTask(job, &spec)
		return spec
	}
	spec.Script = p.script(job)
	if p.options.AfterScripts && job.Late && (job.role == deploying || job.role == confirming) {
		spec.AfterScript = &[]string{p.reportCommand()}
	}
	return spec
}

func (p *Pipeline) addExtras(job *Job, spec *jobSpec) {
	settings := p.plan.Tree.Config.Pipeline
	kinds := settings.Jobs
	own := map[role]config.JobExtras{
		checking: kinds.Check, building: kinds.Index, tasking: kinds.Task, promoting: kinds.Promote, migrating: kinds.Migrate, reporting: kinds.Report,
		deploying: kinds.Deploy, confirming: kinds.Deploy, removing: kinds.Deploy, refreshing: kinds.Deploy,
	}[job.role]
	spec.Extends = slices.Concat(settings.Extends, own.Extends)
	if len(own.Tags) > 0 {
		spec.Tags = p.tags(own.Tags)
	}
	for _, variables := range []map[string]string{settings.Variables, own.Variables} {
		for name, value := range variables {
			spec.Variables[name] = value
		}
	}
}

func (p *Pipeline) tags(more []string) []string {
	var tags []string
	for _, tag := range slices.Concat(p.options.Tags, p.plan.Tree.Config.Pipeline.Tags, more) {
		if !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}

// readsStatuses reports whether a job judges for itself, target by target, what
// its prerequisites allow. GitLab would hold back a whole packed job for one
// addon's failure, and lets everything through after a manual job that failed.
func (j *Job) readsStatuses() bool {
	if len(j.prerequisites) == 0 || j.ownImage() != "" || j.role == migrating && j.Late {
		return false
	}
	coarse := j.packed() || j.Late || len(j.prerequisites) > maxNeeds
	for _, earlier := range j.prerequisites {
		if earlier.ownImage() != "" {
			return false
		}
		coarse = coarse || earlier.packed()
	}
	return coarse
}

// order sets needs and when. Without needs, a job waits for all earlier stages.
func (p *Pipeline) order(job *Job, spec *jobSpec) {
	if job.role == reporting {
		spec.When = "always"
		return
	}
	needs := []any{}
	if job.Late && job.role != migrating {
		// The report job passes on the results of all the automatic ones.
		needs = append(needs, base.ReportJob)
	}
	for _, earlier := range job.prerequisites {
		switch {
		case job.role == migrating && job.Late:
			// Weeks may pass, and GitLab fails a job whose artifacts have expired.
			needs = append(needs, need{Job: earlier.Name})
		case !job.Late || earlier.Late || !job.readsStatuses():
			needs = append(needs, earlier.Name)
		}
	}
	fits := len(needs) <= maxNeeds && (!p.byStage || job.Late || len(needs) <= 2)
	if fits {
		spec.Needs = &needs
	}
	switch {
	case job.Manual || job.Late && !fits:
		// A stage does not wait for manual jobs, so a person must say when they are done.
		spec.When, spec.AllowFailure = "manual", new(true)
	// An index that fails must not hide the findings of its addon's check.
	case job.readsStatuses() && !job.Late, job.role == checking && len(job.prerequisites) > 0:
		spec.When = "always"
	}
}

// publishes reports whether a job runs a task that is for the default branch alone.
func (j *Job) publishes() bool {
	return j.role == tasking && j.Targets[0].Inputs.(target.TaskInputs).Task.When == config.DefaultBranch
}

// place names the job's environment, for protection and scoped variables, and
// keeps jobs for one addon and shard apart.
func place(job *Job, spec *jobSpec) {
	if job.role == promoting {
		spec.ResourceGroup = "scoper/promote"
	}
	if job.publishes() {
		// As a deployment, an older pipeline's job cannot undo a newer one's.
		name := "task/" + job.task
		if t := job.Targets[0]; !job.packed() {
			name = path.Join(name, slug(t.Addon), slug(t.Environment))
			spec.Environment = &environment{Name: name}
		}
		spec.ResourceGroup = "scoper/" + name
	}
	if job.environment == "" {
		return
	}
	addon := "all"
	if !job.packed() {
		addon = cmp.Or(slug(job.units[0].addon), addon)
	}
	name := strings.Join([]string{slug(job.environment), cmp.Or(job.shard, "all"), addon}, "/")
	// Only a plain deploy is a deployment. GitLab refuses to start one that a newer
	// has overtaken, which would lock a migration out after each release.
	spec.Environment = &environment{Name: name, Action: "access"}
	if job.role == deploying && !job.Manual && !job.packed() {
		spec.Environment.Action = ""
	}
	// A rollback must not queue behind the step that it is meant to undo.
	if !job.packed() && job.step != migrate.Rollback {
		spec.ResourceGroup = "scoper/" + name
	}
}

// timeout outlasts what the job's targets may wait for, so that scoper names the
// stragglers before GitLab ends the job. It is "" where the usual hour is enough.
func timeout(job *Job) string {
	const margin, longest = 10 * time.Minute, 24 * time.Hour
	var lease, work time.Duration
	for _, t := range job.Targets {
		waits, ok := t.Inputs.(target.Waiting)
		if !ok {
			return ""
		}
		// Targets of one addon follow each other; addons run side by side.
		if forLease, forWork := waits.Waits(); t.Addon == job.Targets[0].Addon {
			lease, work = forLease, work+forWork
		}
	}
	rounds := (len(job.units) + run.WaitingAtOnce - 1) / run.WaitingAtOnce
	if total := min(lease+work*time.Duration(rounds)+margin, longest); total > time.Hour {
		return fmt.Sprintf("%d minutes", total/time.Minute)
	}
	return ""
}

func artifactsOf(job *Job) *artifacts {
	if job.role == refreshing || job.role == removing {
		return nil
	}
	a := &artifacts{When: "always", ExpireIn: "30 days", Paths: []string{base.OutDir + "/"}}
	if job.role == building {
		for _, bulky := range []string{"image", "package-image", "catalog"} {
			a.Exclude = append(a.Exclude, path.Join(base.OutDir, "*", "*", "**", bulky, "**", "*"))
		}
	}
	if job.role != reporting && job.ownImage() == "" {
		dir := path.Join(base.OutDir, run.JobDir(job.number))
		a.Reports = map[string]string{"junit": path.Join(dir, run.JUnitFile), "codequality": path.Join(dir, run.CodeQualityFile)}
	}
	return a
}
