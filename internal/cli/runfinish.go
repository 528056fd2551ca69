package cli

import (
	"errors"
	"path"
	"slices"

	"scoper/internal/graph"
	"scoper/internal/output/explain"
	"scoper/internal/output/report"
	"scoper/internal/run"
	"scoper/internal/run/artifact"
)

// finishRun writes the files of a job, prints the verdict, and fails if a result does.
// The output then ends with the cause and the next step.
func (a *app) finishRun(o runOptions, work runWork, output *run.Output, results []run.Result, verdict string) error {
	// The verdict is printed even if the job's files cannot be written.
	var jobErr error
	if o.job > 0 {
		jobErr = finishJob(output, o.job, results, work.leftOut)
	}

	place := explain.Run{InPipeline: a.job.InCI && o.job > 0, Command: a.commandLine}
	if o.head != "" && !place.InPipeline {
		// A confirmation is for what this run has shown, which the working tree may not hold.
		place.Command = func(args ...string) string { return a.commandLine(append(args, "--head", o.head)...) }
	}
	printErr := a.print(verdict + a.style().Failures(place.Failures(work.targets, results)))

	if err := errors.Join(jobErr, printErr); err != nil {
		return err
	}
	if run.AnyFailsRun(results) {
		return errFailed
	}

	return nil
}

// finishJob writes what a job of a child pipeline leaves behind: reports for
// GitLab, and statuses for the jobs that come after it.
func finishJob(output *run.Output, job int, results []run.Result, leftOut []graph.Target) error {
	if err := writeJobReports(output, artifact.JobDir(job), results); err != nil {
		return err
	}

	// A target that was left out counts as blocked. If it had no status, a later job
	// would take it for something that it need not wait for.
	statuses := slices.Clone(results)
	for _, t := range leftOut {
		statuses = append(statuses, run.NewResult(t, run.Blocked))
	}

	return output.FinishJob(job, statuses)
}

// writeJobReports writes the JUnit and Code Quality reports to a folder of the output.
func writeJobReports(output *run.Output, dir string, results []run.Result) error {
	junit, err := report.JUnit(results)
	if err != nil {
		return err
	}
	if err := output.WriteFile(path.Join(dir, artifact.JUnitFile), junit); err != nil {
		return err
	}

	codeQuality, err := report.CodeQuality(results)
	if err != nil {
		return err
	}

	return output.WriteFile(path.Join(dir, artifact.CodeQualityFile), codeQuality)
}
