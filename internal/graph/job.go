package graph

import "cmp"

// ReportPosition is the Position of the job that ends a pipeline's automatic work.
const ReportPosition = 100

// Job declares the pipeline job that performs a target. The zero value is valid.
//
// An addon's targets share a job when their Name and Variant are equal, even if
// they are of different kinds. Those kinds must then use one function to declare
// it. Package pipeline also keeps apart shards, manual targets from automatic ones,
// and the environments of targets that change the world.
type Job struct {
	// Name is the first word of the job's name, and its key under pipeline.jobs in
	// the configuration. It defaults to the kind's name.
	Name string
	// Variant tells apart jobs of one Name, and is the second word of theirs.
	Variant string
	// Stage defaults to the Name and Variant. The pipeline adds the wave or step.
	Stage string
	// Position orders the stages that do not wait for each other, lowest first.
	Position int
	// Pipelines says which pipelines have the job.
	Pipelines Pipelines

	// PerTarget gives each target a job, where an addon's targets would share one.
	PerTarget bool
	// AcrossEnvironments says that what the targets change is not part of their
	// environment. The job then serves them all, and gets none of their variables.
	AcrossEnvironments bool
	// Steps splits the work into one job for each, in this order. Each target names its Step.
	// A person confirms a step by running its job again with a variable.
	Steps []Step
	// ConfirmJob, if set, names a manual job that performs the targets again with
	// --confirm. They read that in Work.Confirm, and ask for it through Kind.FollowUp.
	// The automatic work that waits for them gets a second job, after that one.
	ConfirmJob string

	// Independent says that the targets do not use what their prerequisites
	// produce, so that the job runs even when those have failed. It has no effect
	// on a job with a target that changes the world.
	Independent bool
	// Deployment makes the job a deployment to GitLab even outside an environment, so
	// that approvals apply. Inside one, it takes the plain name ENV/SHARD/ADDON.
	Deployment bool
	// OneAtATime keeps all jobs of this Name, in all pipelines, from running at once.
	OneAtATime bool

	// PassesApply puts --apply on the command line on the default branch, as a
	// target that changes the world does anyway. The other targets still do not see it.
	PassesApply bool
	// AppliesOnlyOnline keeps --apply off the command line in an offline pipeline, where
	// it would fail the job.
	AppliesOnlyOnline bool
	// NamesEnforced puts --gate on the command line. See Kind.Enforceable.
	NamesEnforced bool
	// LargeFolders names the folders of a target's output that are kept out of the artifacts.
	LargeFolders []string

	// Image runs the job there, and not in scoper's image. Script must then be set.
	// If its targets check the tip, may be held back or must be prepared, a job in scoper's
	// image sees to that just before it.
	Image string
	// Script returns what performs the targets in an Image, where scoper is not installed.
	Script func(targets []Target, dirs ScriptDirs) Script
	// Prepare returns the files, by name, that the Script needs for a target and that only
	// scoper can make. They travel as artifacts, so they must hold no secret.
	Prepare func(t Target, affected []string) map[string][]byte
}

// ScriptDirs is where the job before a Script has left something for it. Each holds a
// folder for a target under the path of its id, and is "" if there can be none.
type ScriptDirs struct {
	// Held marks the targets that the Script must leave alone.
	Held string
	// Prepared holds the files of Job.Prepare.
	Prepared string
}

// Pipelines says in which pipelines a target gets a job.
type Pipelines int

// A job that names none is for the default branch only if its target changes the
// world or is about a shard, and otherwise for every pipeline.
const (
	EveryPipeline Pipelines = iota + 1
	DefaultBranchOnly
	// AllButDefaultBranch is merge requests, other branches, tags and schedules.
	AllButDefaultBranch
)

// Step is one of several jobs that an addon goes through on a shard. Weeks may
// pass between two, so each step must check for itself that the earlier ones are done.
type Step struct {
	Name string
	// Manual steps wait for a person. The steps after one follow it by themselves.
	Manual bool
	// Optional steps may never be taken. The comment does not wait for them, and a
	// job for many addons takes them only for the addons that a person names.
	Optional bool
	// Undoes marks a way back. Its job does not queue behind those of the other steps.
	Undoes bool
}

// Script is the shell's part of a job. It must write each target's result.
type Script struct {
	Commands []string
	// Variables are expanded by GitLab, and Literals are not.
	Variables map[string]string
	Literals  map[string]string
}

// Job returns the job that the target's kind declares, with its defaults filled in.
func (t Target) Job() Job {
	var job Job
	if t.Kind.Job != nil {
		job = t.Kind.Job(t)
	}

	job.Name = cmp.Or(job.Name, t.Kind.Name)

	if job.Stage == "" {
		job.Stage = job.Name
		if job.Variant != "" {
			job.Stage += "-" + job.Variant
		}
	}

	if job.Pipelines == 0 {
		job.Pipelines = EveryPipeline
		if t.ChangesWorld() || t.Shard != "" {
			job.Pipelines = DefaultBranchOnly
		}
	}

	return job
}
