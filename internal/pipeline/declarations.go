package pipeline

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"scoper/internal/graph"
)

// checkDeclarations refuses the mistakes in a kind's graph.Job that would lose work,
// or change the job of another kind. They are bugs in scoper, and not in the repository.
func checkDeclarations(work []graph.Target) error {
	type jobName struct{ name, variant string }

	type declaration struct {
		by  graph.ID
		job graph.Job
	}

	first := map[jobName]declaration{}

	for _, t := range work {
		job := t.Job()
		if err := checkJob(job, t.Step); err != nil {
			return fmt.Errorf("the job of %s is declared wrongly: %w", t.ID, err)
		}

		name := jobName{name: job.Name, variant: job.Variant}
		earlier, isShared := first[name]

		switch {
		case !isShared:
			first[name] = declaration{by: t.ID, job: job}
		case !sameJob(earlier.job, job):
			return fmt.Errorf("%s and %s declare the job %q differently; let both use one function", earlier.by, t.ID, job.Name)
		}
	}

	return nil
}

// checkJob checks the job of a target that takes the given step, or none.
func checkJob(job graph.Job, step graph.Step) error {
	hasSteps := len(job.Steps) > 0 || step != graph.Step{}

	switch {
	case hasSteps && !slices.Contains(job.Steps, step):
		return errors.New("the target's Step is not one of its Steps")
	case job.Image != "" && job.Script == nil:
		return errors.New("it has an Image, and no Script")
	case job.Stage == reportJob.Stage:
		return errors.New("the report would not wait for a job of its own stage")
	default:
		return nil
	}
}

// sameJob compares all that the targets of one job must agree on.
func sameJob(a, b graph.Job) bool {
	// Pipelines decides for each target by itself, and functions cannot be compared.
	a.Pipelines = b.Pipelines
	a.Script = nil
	b.Script = nil
	a.Prepare = nil
	b.Prepare = nil

	return reflect.DeepEqual(a, b)
}
