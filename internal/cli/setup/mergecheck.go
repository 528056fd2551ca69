package setup

// This file holds the concerns about which pipelines run, and which jobs are in them.

import (
	"cmp"
	"fmt"
	"slices"

	"scoper/internal/cli/setup/ciconfig"
	"scoper/internal/format/yamlfile"
	"scoper/internal/run/artifact"
)

// onePipelineWorkflow gives a branch with a merge request only that request's pipeline.
const onePipelineWorkflow = `workflow:
  rules:
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_PIPELINE_SOURCE == "push"
      when: never
    - when: always
`

const mergeRequestRule = `- if: $CI_PIPELINE_SOURCE == "merge_request_event"` + "\n"

// joinMergeRequests is the fix that ends in mergeRequestRule.
const joinMergeRequests = "For each that must pass before a merge, add `merge_requests` to the refs of its `only` " +
	"(`branches` and `tags`, if it names none), or this to its `rules`:"

// defaultBranches returns the names that the default branch may have.
func (r reviewer) defaultBranches() []string {
	if r.DefaultBranch != "" {
		return []string{r.DefaultBranch}
	}

	return []string{"main", "master"}
}

// admits says whether the workflow lets a kind of pipeline run.
func (r reviewer) admits(pipelineOf func(defaultBranch string) ciconfig.Pipeline) ciconfig.Answer {
	answer := ciconfig.No
	for _, branch := range r.defaultBranches() {
		answer = max(answer, r.config.Admits(pipelineOf(branch)))
	}

	return answer
}

// workflow looks at whether scoper's pipelines run, and at whose rules decide that.
func (r reviewer) workflow() Concern {
	if concern, replaces := r.replacedWorkflow(); replaces {
		return concern
	}

	mergeRequests := r.admits(ciconfig.MergeRequest)
	defaultBranch := r.admits(ciconfig.Push)

	var lines string
	if mergeRequests != ciconfig.Yes {
		lines += mergeRequestRule
	}
	if defaultBranch != ciconfig.Yes {
		lines += "- if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH\n"
	}

	switch min(mergeRequests, defaultBranch) {
	case ciconfig.No:
		return Concern{
			Verdict: Broken,
			Message: "workflow:rules must let merge requests and the default branch run, and they do not.",
			Fix:     "Add this at their top:",
			Lines:   lines,
		}
	case ciconfig.Maybe:
		return Concern{
			Verdict: Unsure,
			Message: "workflow:rules must let merge requests and the default branch run, and depend on what only GitLab knows.",
			Fix:     "If they do not, add this at their top:",
			Lines:   lines,
		}
	}

	if unread := r.unreadWorkflows(); len(unread) > 0 {
		return unseen("Which pipelines run may be decided by workflow:rules in %s.", unread)
	}

	return fine("Merge requests and the default branch get pipelines.")
}

// unreadWorkflows returns the unread includes that can change the workflow rules that were read.
func (r reviewer) unreadWorkflows() []string {
	files := r.workflowFiles()
	if len(files) == 0 || ciconfig.IsPartial(r.config.Get("workflow", "rules")) {
		return r.foreign(r.config.Unread)
	}

	overridden := files[len(files)-1].Overrides

	return r.foreign(r.config.Unread[len(overridden):])
}

// workflowFiles returns the files that have workflow:rules. Only the last one's count.
func (r reviewer) workflowFiles() []ciconfig.File {
	lacksRules := func(file ciconfig.File) bool { return yamlfile.Get(file.Body, "workflow", "rules") == nil }

	return slices.DeleteFunc(slices.Clone(r.config.Files), lacksRules)
}

// usesTemplateWorkflow reports whether the rules that count are those of scoper's template.
func (r reviewer) usesTemplateWorkflow() bool {
	files := r.workflowFiles()

	return len(files) > 0 && yamlfile.Get(files[len(files)-1].Body, ".scoper-rules") != nil
}

// replacedWorkflow looks for rules of an earlier include that the template's replace.
func (r reviewer) replacedWorkflow() (Concern, bool) {
	const fix = "Make scoper's include the first one."

	if !r.usesTemplateWorkflow() {
		return Concern{}, false
	}

	files := r.workflowFiles()
	template := files[len(files)-1]

	switch {
	case len(files) > 1:
		message := fmt.Sprintf("%s replaces the workflow:rules of %s.", template.Path, files[len(files)-2].Path)

		return Concern{Verdict: Broken, Message: message, Fix: fix}, true

	case len(template.Overrides) > 0:
		message := fmt.Sprintf("%s replaces any workflow:rules of %s.", template.Path, list(template.Overrides))

		return Concern{Verdict: Unsure, Message: message, Fix: fix}, true

	default:
		return Concern{}, false
	}
}

// requiredJobs returns the project's own jobs whose failure would fail a pipeline.
func (r reviewer) requiredJobs() []string {
	return slices.DeleteFunc(r.config.Jobs(), func(job string) bool {
		isScopers := job == artifact.PlanJob || job == artifact.TriggerJob
		isManual := slices.Contains(ciconfig.Texts(r.config.Get(job, "when")), "manual")
		mayFail := slices.Contains(ciconfig.Texts(r.config.Get(job, "allow_failure")), "true")

		return isScopers || isManual || mayFail
	})
}

// mergeCheck looks at which of the project's jobs are in a merge request's pipeline.
func (r reviewer) mergeCheck() Concern {
	leftOut := r.leftOutJobs()

	drawnIn := r.drawnInJobs()
	if len(drawnIn) == 0 {
		return leftOut
	}

	concern := Concern{
		Verdict: Broken,
		Message: "With the template's workflow:rules, these jobs run in every merge request, " +
			"though they do not run for its branch: " + list(drawnIn) + ".",
		Fix: "Give each `only: [tags]` if it is for tags, and otherwise `only: [branches, tags]`.",
	}
	if leftOut.Verdict != Fine {
		concern.Message += " " + leftOut.Message
		concern.Fix += " Then see to the jobs that are left out. " + leftOut.Fix
		concern.Lines = leftOut.Lines
	}

	return concern
}

// drawnInJobs returns the jobs that ran for neither a topic branch nor its merge request
// until the template's workflow rules took away their default `only`. Manual jobs and
// those that may fail count too, since either can publish what is not merged.
func (r reviewer) drawnInJobs() []string {
	hadNoWorkflow := r.usesTemplateWorkflow() && len(r.workflowFiles()) == 1
	if !hadNoWorkflow {
		return nil
	}

	defaultBranch := cmp.Or(r.DefaultBranch, "main")
	topic := ciconfig.TopicPush(defaultBranch)
	mergeRequest := ciconfig.MergeRequest(defaultBranch)
	before := r.config.WithoutWorkflow()

	var jobs []string
	for _, job := range r.config.Jobs() {
		ranBefore := max(before.Runs(job, topic), before.Runs(job, mergeRequest)) != ciconfig.No
		runsNow := r.config.Runs(job, mergeRequest) != ciconfig.No
		if runsNow && !ranBefore {
			jobs = append(jobs, job)
		}
	}

	return jobs
}

// leftOutJobs looks for jobs that run for a branch and not for its merge request. Once
// that has a pipeline, GitLab merges on its word alone.
func (r reviewer) leftOutJobs() Concern {
	defaultBranch := cmp.Or(r.DefaultBranch, "main")
	jobs := r.requiredJobs()

	// plain holds those of the missing jobs that workflow rules would bring in.
	var missing, plain, byName []string
	hasMergeRequestJobs := false

	for _, job := range jobs {
		hasConditions := r.config.Has(job, "rules") || r.config.Has(job, "only")
		onBranch := r.config.Runs(job, ciconfig.TopicPush(defaultBranch))
		inMergeRequest := r.config.Runs(job, ciconfig.MergeRequest(defaultBranch))

		switch {
		case inMergeRequest != ciconfig.No:
			hasMergeRequestJobs = hasMergeRequestJobs || (hasConditions && onBranch == ciconfig.No)
		case onBranch == ciconfig.No:
			if r.isLeftOutByBranchName(job, defaultBranch) {
				byName = append(byName, job)
			}
		case !hasConditions && !r.config.HasWorkflow():
			plain = append(plain, job)
		default:
			missing = append(missing, job)
		}
	}

	unread := r.foreign(r.config.Unread)

	const consequence = "GitLab merges on the word of the merge request pipeline alone, and these jobs are not in it: %s."

	switch {
	case len(plain) > 0:
		return Concern{
			Verdict: Broken,
			Message: fmt.Sprintf(consequence, list(slices.Concat(plain, missing))),
			Fix:     "Add this to " + r.pipelineFile() + ":",
			Lines:   onePipelineWorkflow,
		}

	case len(missing) > 0:
		concern := Concern{
			Verdict: Broken,
			Message: fmt.Sprintf(consequence, list(missing)),
			Fix:     joinMergeRequests,
			Lines:   mergeRequestRule,
		}
		if hasMergeRequestJobs {
			concern.Verdict = Unsure // the project has such pipelines without scoper, and may mean it
		}

		return concern

	case len(byName) > 0:
		return Concern{
			Verdict: Unsure,
			Message: fmt.Sprintf("These jobs run for some branches, and not for their merge requests: %s.", list(byName)),
			Fix:     joinMergeRequests,
			Lines:   mergeRequestRule,
		}

	case len(unread) > 0:
		return unseen("Jobs in %s may be left out of merge request pipelines, or brought into them.", unread)

	case len(jobs) > 0 && r.usesTemplateWorkflow():
		return Concern{
			Verdict: Fine,
			Message: "The project's own jobs run in merge request pipelines too, so they still decide on a merge.",
			Fix:     "To keep them from also running in the branch's pipeline, add this to " + r.pipelineFile() + ":",
			Lines:   onePipelineWorkflow,
		}

	default:
		return fine("No job of this repository runs for a branch and not for its merge request.")
	}
}

// isLeftOutByBranchName reports whether a job may run for a branch with the right name,
// and not for its merge request. Only the project knows if such branches are merged.
func (r reviewer) isLeftOutByBranchName(job, defaultBranch string) bool {
	onBranch := r.config.Runs(job, ciconfig.TopicPush(defaultBranch).OnUnknownBranch())
	inMergeRequest := r.config.Runs(job, ciconfig.MergeRequest(defaultBranch).OnUnknownBranch())

	return onBranch != ciconfig.No && inMergeRequest == ciconfig.No
}
