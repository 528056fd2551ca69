package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"scoper/internal/client/gitlab"
	"scoper/internal/fleet/rollout"
	"scoper/internal/graph"
)

// Job is one job of a Pipeline.
type Job struct {
	Name    string
	Targets []graph.Target
	// Manual jobs wait for a person.
	Manual bool
	// Late jobs come after the report: manual ones, and those that wait for one.
	Late bool
	// Guards is set for a job that has no Targets, and checks that those of another
	// are not superseded or held back, and prepares them. That one runs in an image without scoper.
	Guards *Job

	group *group
	units []unit
	// steps are those that the job takes, if its group has any: one, unless it is packed.
	steps []graph.Step
	// changesWorld reports whether any of the Targets does.
	changesWorld bool

	stage         string
	number        int
	prerequisites []*Job
	// holders are the prerequisites that may succeed and still hold back one of the Targets.
	holders []*Job
	// tipJob is the job that Guards this one, or nil.
	tipJob *Job
}

func newJob(g *group, units []unit, targets []graph.Target) *Job {
	return &Job{
		Targets:      targets,
		Manual:       g.manual,
		Late:         g.manual || g.late,
		group:        g,
		units:        units,
		changesWorld: slices.ContainsFunc(targets, graph.Target.ChangesWorld),
		stage:        g.stage(),
	}
}

// newTipJob returns the job that checks the tip for one that has its own image.
func newTipJob(guarded *Job) *Job {
	g := &group{
		groupKey: groupKey{action: checkTip, wave: guarded.group.wave},
		job:      graph.Job{Position: guarded.group.job.Position},
	}

	return &Job{
		Late:   guarded.Late,
		Guards: guarded,
		group:  g,
		stage:  guarded.stage + "-tip",
	}
}

// HowToStart says what a person must give a manual job to start it, or is "".
func (j *Job) HowToStart() string {
	switch {
	case !j.packed():
		return ""
	case j.group.action == removeAddons:
		return gitlab.HowToSetVariable("this job", AddonsVariable, "the id of one addon")
	case j.group.action == confirmTargets || j.step().Optional:
		return gitlab.HowToSetVariable("this job", AddonsVariable, "folder names, with commas between")
	default:
		return ""
	}
}

// Variable is one that a person gives a job.
type Variable struct {
	Name  string
	Value string
}

// ToConfirm returns the variables with which a step's job accepts what it has refused
// for some addons. A packed job that a person starts then leaves the others alone.
func (j *Job) ToConfirm(addons []string) []Variable {
	items := make([]string, len(addons))
	for i, addon := range addons {
		items[i] = listItem(addon)
	}
	list := strings.Join(items, ",")

	variables := []Variable{{Name: rollout.ConfirmVariable, Value: list}}
	if j.Manual && j.packed() {
		variables = append(variables, Variable{Name: AddonsVariable, Value: list})
	}

	return variables
}

// typicalTarget returns the first of the job's targets. A removal has none, and
// gets one that has only its kind and environment.
func (j *Job) typicalTarget() graph.Target {
	if kind := j.group.remover; kind != nil {
		return graph.Target{Kind: kind, Environment: j.group.environment}
	}

	return j.Targets[0]
}

// checksTip reports whether an older pipeline could undo the job's work, but for that check.
func (j *Job) checksTip() bool {
	if j.group.remover != nil {
		return j.typicalTarget().ChecksTip()
	}

	return slices.ContainsFunc(j.Targets, graph.Target.ChecksTip)
}

// packed reports whether the job does the work of several.
func (j *Job) packed() bool { return len(j.units) > 1 }

// step returns the first step that the job takes, or the zero value.
func (j *Job) step() graph.Step {
	if len(j.steps) == 0 {
		return graph.Step{}
	}

	return j.steps[0]
}

// stepIndex returns the place of the job's step among those of its group, or -1.
func (j *Job) stepIndex() int { return slices.Index(j.group.job.Steps, j.step()) }

// isLateStep reports whether the job is a step that may run weeks after the pipeline began.
func (j *Job) isLateStep() bool { return len(j.steps) > 0 && j.Late }

// independent reports whether the job should run even when its prerequisites have failed.
func (j *Job) independent() bool { return j.group.job.Independent && !j.changesWorld }

// hasOwnImage reports whether the job runs where scoper is not installed.
func (j *Job) hasOwnImage() bool { return j.group.job.Image != "" }

// statusWriter returns the job whose statuses say which of this one's targets are unfinished.
func (j *Job) statusWriter() *Job { return cmp.Or(j.tipJob, j) }

// readsStatuses reports whether the job decides for itself, target by target, what
// its prerequisites allow. GitLab would hold back a whole packed job for one
// addon's failure, and lets everything through after a manual job that failed.
func (j *Job) readsStatuses() bool {
	if len(j.prerequisites) == 0 || j.isLateStep() || j.Guards != nil {
		return false
	}

	// Only scoper reads and writes statuses.
	if j.hasOwnImage() || slices.ContainsFunc(j.prerequisites, (*Job).hasOwnImage) {
		return false
	}

	involvesPackedJob := j.packed() || slices.ContainsFunc(j.prerequisites, (*Job).packed)

	return involvesPackedJob || j.Late || len(j.prerequisites) > maxNeeds
}
