package setup

// This file holds the concern about what a project changes in scoper's own two jobs.

import (
	"fmt"
	"slices"

	"scoper/internal/cli/setup/ciconfig"
	"scoper/internal/run/artifact"
)

// overrides looks for changes that keep scoper's jobs from running, or from failing the pipeline.
func (r reviewer) overrides() Concern {
	var faults, doubtful []string

	for _, job := range []string{artifact.PlanJob, artifact.TriggerJob} {
		fault, holds := r.faultOf(job)

		switch holds {
		case ciconfig.Yes:
			faults = append(faults, job+" "+fault)
		case ciconfig.Maybe:
			doubtful = append(doubtful, job)
		}
	}

	const need = "scoper's jobs must run by themselves for merge requests and the default branch, and decide the result"

	switch {
	case len(faults) > 0:
		return Concern{
			Verdict: Broken,
			Message: fmt.Sprintf("%s, but %s.", need, list(faults)),
			Fix:     "Remove that from your own definition of the job.",
		}

	case len(doubtful) > 0:
		return Concern{
			Verdict: Unsure,
			Message: fmt.Sprintf("%s, and the rules of %s depend on what only GitLab knows.", need, list(doubtful)),
		}

	default:
		return fine("scoper's jobs run for merge requests and the default branch, and can fail the pipeline.")
	}
}

// faultOf returns the surest fault of one of scoper's jobs, and whether that holds.
func (r reviewer) faultOf(job string) (string, ciconfig.Answer) {
	c := r.config
	hasPolicy := c.Has(job, "only") || c.Has(job, "except")

	switch {
	case hasPolicy && c.Has(job, "rules"):
		return "has `only` or `except`, which GitLab refuses beside its `rules`", ciconfig.Yes
	case slices.Contains(ciconfig.Texts(c.Get(job, "when")), "manual"):
		// Even where a rule starts the job, GitLab then lets it fail.
		return "is manual", ciconfig.Yes
	case c.Has(job, "allow_failure", "exit_codes"):
		return "has `allow_failure`", ciconfig.Yes
	case ciconfig.IsPartial(c.Get(job, "rules")):
		return "", ciconfig.Maybe
	}

	// A fault holds only if it does whatever the default branch is called.
	var mildest string
	holds := ciconfig.Yes
	for _, branch := range r.defaultBranches() {
		fault, answer := r.faultInRules(job, branch)
		if answer <= holds {
			mildest = fault
			holds = answer
		}
	}

	return mildest, holds
}

// faultInRules is faultOf for what depends on the pipeline.
func (r reviewer) faultInRules(job, defaultBranch string) (string, ciconfig.Answer) {
	kinds := []struct {
		name     string
		pipeline ciconfig.Pipeline
	}{
		{"merge requests", ciconfig.MergeRequest(defaultBranch)},
		{"the default branch", ciconfig.Push(defaultBranch)},
	}

	holds := ciconfig.No
	for _, kind := range kinds {
		isAbsent := r.config.Runs(job, kind.pipeline).Not()
		isManual := r.config.RunsWith(job, kind.pipeline, "when", "manual")
		mayFail := r.config.RunsWith(job, kind.pipeline, "allow_failure", "true")

		switch {
		case isAbsent == ciconfig.Yes:
			return "does not run for " + kind.name, ciconfig.Yes
		case isManual == ciconfig.Yes:
			return "is manual for " + kind.name, ciconfig.Yes
		case mayFail == ciconfig.Yes:
			return "has `allow_failure` for " + kind.name, ciconfig.Yes
		}

		holds = max(holds, isAbsent, isManual, mayFail)
	}

	return "", holds
}
