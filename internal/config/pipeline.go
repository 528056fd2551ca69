package config

// Pipeline is what users add to the generated child pipeline.
type Pipeline struct {
	Include []string `json:"include" doc:"Files of this repository that the child includes, to define what extends names."`
	MaxJobs int      `json:"maxJobs" min:"1" doc:"Addons share jobs to stay within this many. Default: 200."`
	JobExtras
	Jobs JobExtrasByKind `json:"jobs" doc:"Additions to one kind of job, on top of those for all."`
}

// JobExtras are GitLab keywords for generated jobs.
type JobExtras struct {
	Extends   []string          `json:"extends" doc:"Hidden jobs to extend."`
	Tags      []string          `json:"tags" doc:"Runner tags."`
	Variables map[string]string `json:"variables" doc:"CI variables. Never put a secret here."`
}

// JobExtrasByKind holds the additions for each kind of job.
type JobExtrasByKind struct {
	Check   JobExtras `json:"check" doc:"Jobs that check and render."`
	Index   JobExtras `json:"index" doc:"Jobs that build bundles and indexes."`
	Task    JobExtras `json:"task"`
	Promote JobExtras `json:"promote"`
	Publish JobExtras `json:"publish" doc:"Jobs that publish to OCM, confirm that, or disable an addon there."`
	Deploy  JobExtras `json:"deploy" doc:"Jobs that deploy, confirm, remove or refresh."`
	Migrate JobExtras `json:"migrate"`
	Report  JobExtras `json:"report"`
}

// Named returns the extras under one key of pipeline.jobs, such as "check". It
// returns the zero value for a name that is not a key.
func (j JobExtrasByKind) Named(job string) JobExtras {
	switch job {
	case "check":
		return j.Check
	case "index":
		return j.Index
	case "task":
		return j.Task
	case "promote":
		return j.Promote
	case "publish":
		return j.Publish
	case "deploy":
		return j.Deploy
	case "migrate":
		return j.Migrate
	case "report":
		return j.Report
	default:
		return JobExtras{}
	}
}
